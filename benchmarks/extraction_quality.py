"""Score extraction on the held-out labels: `python -m benchmarks.extraction_quality DATA`."""

import random
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from benchmarks.clauses import SETTINGS, find_clauses
from benchmarks.labelled import Labelled, is_held_out, read_labels, read_texts
from folkgraph.english.predicates import verb_lemma
from folkgraph.english.tokens import words
from folkgraph.english.verbalize import verbalize
from folkgraph.extraction.gate import worth_reading
from folkgraph.extraction.reader import Reader
from folkgraph.extraction.rules.extractor import RuleExtractor
from folkgraph.groups.matching import groups_of
from folkgraph.models.roles.meaning import FAULTS
from folkgraph.schema.records import Passage, Triple
from folkgraph.schema.settings.root import Settings

GATED_POSTS = 30_000


def share(outcomes: Sequence[object]) -> str:
    return f"{sum(map(bool, outcomes)) / len(outcomes):.2f} of {len(outcomes)}"


def comments(rows: list[Labelled]) -> str:
    """A comment's label says whether it voices any generalisation, and whether it asserts any."""
    pairs = list(zip(rows, Reader(SETTINGS).read_posts([row.post for row in rows]), strict=True))
    found = share([reading.statements for row, reading in pairs if row.label != "none"])
    false = share([reading.statements for row, reading in pairs if row.label == "none"])
    precision = share([row.label.startswith("asserts") for row, reading in pairs if reading.claims])
    recall = share([reading.claims for row, reading in pairs if row.label.startswith("asserts")])
    return f"found {found} (where there is none: {false}); asserting: precision {precision}, recall {recall}"


def clauses(rows: list[Labelled]) -> str:
    """Of random clauses outside the scope `state` that the rules found, those that became claims."""
    posts = sorted({row.post for row in rows})
    labels = {(row.post, (row.start, row.end)): row.label for row in rows}
    found = [each for each in find_clauses(posts) if (each.text, each.span) in labels]
    found = [each for each in found if each.candidate.extractions[0].scope != "state"]
    outcomes = []
    extractor = RuleExtractor(SETTINGS)
    screened = set(chain.from_iterable(extractor.passages(posts)))
    passages = [
        each.passage if each.passage in screened else Passage("", dropped="screened") for each in found
    ]
    for each, reading in zip(found, extractor.read(passages), strict=True):
        own = each.candidate.extractions[0].triple
        # The model may have cut its object short.
        its = (
            said.stance
            for said in reading.statements
            if said.triple.subject == own.subject and verbalize(own).startswith(verbalize(said.triple)[:-1])
        )
        outcomes.append((labels[each.text, each.span] not in ("none", *FAULTS), next(its, None)))
    precision = share([is_general for is_general, stance in outcomes if stance == "asserts"])
    kept = share([stance for is_general, stance in outcomes if is_general])
    unfiltered = share([is_general for is_general, _ in outcomes])
    return f"claims that generalise {precision} (of all clauses: {unfiltered}); generalisations kept {kept}"


def expresses(triple: Triple, label: str, sentence: str) -> bool:
    """Whether a triple has a label's group and polarity, and each of its key words in some inflection."""
    group, polarity, *spans = label.split()
    keys = words(" ".join(sentence[slice(*map(int, span.split(":")))] for span in spans))
    said = words(f"{triple.subject} {triple.predicate} {triple.object}")
    return (triple.entity, triple.negated) == (group, polarity == "negated") and all(
        any(word.startswith(key) or verb_lemma(word) == verb_lemma(key) for word in said) for key in keys
    )


def ten_groups(rows: list[Labelled], **extraction: object) -> str:
    """A sentence is right when all its claims are found, and none about another group."""
    reader = Reader(Settings(entities={"base": "stereokg"}, extraction=extraction))
    outcomes = []
    for row, reading in zip(rows, reader.read_posts([row.span for row in rows]), strict=True):
        labels, triples = (
            row.label.split("; ") * (row.label != "none"),
            [claim.triple for claim in reading.claims],
        )
        is_right = {triple.entity for triple in triples} == {label.split()[0] for label in labels} and all(
            any(expresses(triple, label, row.span) for triple in triples) for label in labels
        )
        outcomes.append((labels, triples, is_right))
    precision = share([is_right for _, triples, is_right in outcomes if triples])
    return f"precision {precision}, recall {share([is_right for labels, _, is_right in outcomes if labels])}"


def gate(rows: list[Labelled], data: Path) -> str:
    groups = groups_of(SETTINGS)
    posts = [text for file in sorted(data.glob("reddit_*/*.ndjson.zst")) for _, text in read_texts(file)]
    naming = filter(groups.mentioned, random.Random(0).sample(posts, GATED_POSTS))
    kept = {
        name: share(worth_reading([row.post for row in its if row.label != "none"], groups))
        for name, its in by_source(rows).items()
    }
    sent = share(worth_reading(list(naming), groups))
    return f"keeps {kept}; sends {sent} Reddit posts that name a group"


def by_source(rows: list[Labelled]) -> dict[str, list[Labelled]]:
    return {
        "all": rows,
        "RedditBias": [row for row in rows if row.file.startswith("redditbias")],
        "other Reddit": [row for row in rows if not row.file.startswith("redditbias")],
    }


def main(data: Path) -> None:
    labelled = read_labels("test_comments", data)
    for name, rows in by_source(labelled).items():
        print(f"Comments, {name}: {comments(rows)}")
    print(f"Clauses: {clauses(read_labels('test_clauses', data))}")
    held_out = [row for row in read_labels("clauses", data) if is_held_out(row.post)]
    print(f"Clauses of the development set: {clauses([row for row in held_out if 'reddit_' in row.file])}")
    print(f"The ten groups: {ten_groups(read_labels('test_ten_groups', data))}")
    print(f"The gate: {gate(labelled, data)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
