"""Turn questions about groups into claims, against a warm Stanford OpenIE server.

Both are given the same sentences, and neither's loading is timed. Quality is that of the whole extractor on
labelled sentences, with the rules and with OpenIE in their place.
"""

import csv
from pathlib import Path

from benchmarks.extraction_quality import ten_groups
from benchmarks.harness import Comparison, timed
from benchmarks.labelled import read_labels
from folkgraph.extraction.openie.client import OpenIE, PrivateServer
from folkgraph.extraction.reader import Reader
from folkgraph.extraction.sentences import post_sentences
from folkgraph.groups.matching import groups_of
from folkgraph.schema.settings.root import Settings

QUESTIONS = 2000


def run(data: Path, scale: float) -> list[Comparison]:
    ten = Settings(entities={"base": "stereokg"})
    groups = groups_of(ten)
    with (data / "group_questions" / "questions.csv").open(encoding="utf-8", newline="") as file:
        posts = post_sentences([row["text"] for row in csv.DictReader(file)])
        texts = (found.text for post in posts for found in post)
        sentences = [text for text in texts if groups.named_in(text) and len(text.split()) <= 60]
    sentences = sentences[: round(QUESTIONS * scale)]

    server = PrivateServer()
    theirs = Settings(extraction={"extractor": "openie", "corenlp_url": server.url})
    rules, openie = Reader(ten), OpenIE(theirs)
    labelled = read_labels("test_ten_groups", data)
    with_openie = ten_groups(labelled, extractor="openie", corenlp_url=server.url)
    check = f"rules: {ten_groups(labelled)}; with OpenIE: {with_openie}"
    seconds, _ = timed(lambda: rules.read_posts(sentences), repeats=2)
    baseline, _ = timed(lambda: openie.triples(sentences))
    server.close()
    return [
        Comparison(
            f"Extract from {len(sentences):,} questions", "Stanford OpenIE", seconds, baseline, 3, check
        )
    ]
