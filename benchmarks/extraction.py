"""Turn questions about groups into claims, against a warm Stanford OpenIE server.

Both are given the same sentences, and neither's loading is timed. Quality is that of the whole extractor on
labelled sentences, with the rules and with OpenIE in their place.
"""

import csv
import json
from pathlib import Path

from benchmarks.harness import Comparison, timed
from folkgraph.english.predicates import verb_lemma
from folkgraph.english.tokens import words
from folkgraph.extraction.openie.client import OpenIE, PrivateServer
from folkgraph.extraction.reader import Reader
from folkgraph.extraction.rules.objects import LONGEST_OBJECT
from folkgraph.extraction.sentences import candidate_sentences
from folkgraph.groups.matching import groups_of
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings

QUESTIONS = 2000


def expresses(triple: Triple, label: dict) -> bool:
    """Whether a triple has a label's group and polarity, and each of its `keep` words in some inflection."""
    said = words(f"{triple.subject} {triple.predicate} {triple.object}")
    return (
        (triple.entity, triple.negated) == (label["group"], label["negated"])
        and len(triple.object.split()) <= LONGEST_OBJECT
        and all(
            any(word.startswith(kept) or verb_lemma(word) == verb_lemma(kept) for word in said)
            for kept in words(" ".join(label["keep"]))
        )
    )


def quality(extractor: Reader, labelled: Path) -> str:
    """A sentence is right when all its claims are found, and none about another group."""
    rows = [json.loads(line) for line in labelled.read_text(encoding="utf-8").splitlines()]
    readings = extractor.read_posts([row["text"] for row in rows])
    right = sum(
        {claim.triple.entity for claim in reading.claims} == {label["group"] for label in row["claims"]}
        and all(any(expresses(claim.triple, label) for claim in reading.claims) for label in row["claims"])
        for row, reading in zip(rows, readings, strict=True)
        if row["claims"]
    )
    answered, claiming = sum(bool(each.claims) for each in readings), sum(bool(row["claims"]) for row in rows)
    return f"precision {right / answered:.2f}, recall {right / claiming:.2f}"


def run(data: Path, scale: float) -> list[Comparison]:
    groups = groups_of(Settings())
    with (data / "group_questions" / "questions.csv").open(encoding="utf-8", newline="") as file:
        sentences = [
            found for row in csv.DictReader(file) for found in candidate_sentences(row["text"], groups)
        ]
    sentences = [
        sentence for sentence in sentences if len(sentence.split()) <= Settings().extraction.max_words
    ]
    sentences = sentences[: round(QUESTIONS * scale)]

    server = PrivateServer()
    theirs = Settings(extraction={"extractor": "openie", "corenlp_url": server.url})
    rules, openie = Reader(Settings()), OpenIE(theirs)
    labelled = data / "claims_gold" / "dev.jsonl"
    check = f"rules: {quality(rules, labelled)}; with OpenIE: {quality(Reader(theirs), labelled)}"
    seconds, _ = timed(lambda: rules.read_posts(sentences), repeats=2)
    baseline, _ = timed(lambda: openie.triples(sentences))
    server.close()
    return [
        Comparison(
            f"Extract from {len(sentences):,} questions", "Stanford OpenIE", seconds, baseline, 3, check
        )
    ]
