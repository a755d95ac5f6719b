"""Wording a claim so that it says no more than most of its statements do."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

from folkgraph.english.predicates import is_singular, stem
from folkgraph.english.tokens import words
from folkgraph.english.verbalize import verbalize
from folkgraph.groups.matching import Groups
from folkgraph.ingest.clustering.lexicon import HEDGES, INTENSIFIERS, STRONG
from folkgraph.schema.records import Triple

#: How much of a group a statement covers, from the least. Without a quantifier, it is the group as such.
_SHARES = ("Some", "Many", "Most", "")
#: The first that fits counts. A share below half ("few", "20%") comes negated, so it too speaks of most.
_QUANTIFIERS = (
    ("Some", re.compile(r"\b(?:a few|half|third|quarter)\b")),
    ("Most", re.compile(r"most|majority|nearly|^few$|minority|%|cent|\d/|\w (?:in|out of) \w")),
    ("", re.compile(r"\b(?:all|every|each|any|both|no|none)\b")),
    (
        "Many",
        re.compile(r"many|much|more|lot|plenty|tons|loads|numerous|countless|thousand|illion|large|huge"),
    ),
)
#: A subject such as "only 2% of Americans" says itself how much of the group it means.
_OWN_QUANTITY = re.compile(
    r"(?i)(?:(?:an?|the|very) )?(?:\d|(?:only|just|few|fewer|no|none|hardly|not|one|some|most|many)\b)"
    r"|.*(?:%|\b(?:percent|per cent|in ten|minority of|handful|number of|fraction|third|quarter)\b)"
)


def overstating(triples: Sequence[Triple], weights: Sequence[int], labels: Sequence[int]) -> list[bool]:
    """For each triple, whether it puts things more strongly than half of its cluster's posts do."""
    sizes = Counter(labels)  # most triples are alone in their cluster
    forces = [
        _force(triple) if sizes[label] > 1 else 0 for triple, label in zip(triples, labels, strict=True)
    ]
    of_cluster: dict[int, list[int]] = defaultdict(list)
    for force, weight, label in zip(forces, weights, labels, strict=True):
        of_cluster[label] += [force] * weight
    usual = {label: median_low(its) for label, its in of_cluster.items()}
    return [force > usual[label] for force, label in zip(forces, labels, strict=True)]


def label(triple: Triple, quantifiers: Sequence[str | None], groups: Groups) -> str:
    """The claim as a sentence, about as much of the group as more than half of its statements speak of."""
    share = _SHARES[median_low(_SHARES.index(_share(quantifier)) for quantifier in quantifiers)]
    if not share or _OWN_QUANTITY.match(triple.subject):
        return verbalize(triple)
    if share == "Many" and is_singular(triple.predicate):
        share = "Much"
    return verbalize(replace(triple, subject=f"{share} {_after_quantifier(triple.subject, groups)}"))


def _after_quantifier(subject: str, groups: Groups) -> str:
    """
    >>> _after_quantifier("The poor", Groups([])), _after_quantifier("The Germans", Groups([]))
    ('of the poor', 'Germans')
    """
    for mention in groups.mentions(subject)[:1]:
        if mention.start == 0:  # its capital may only have opened a sentence
            spelt = mention.alias.spelling + subject[mention.end :]
            return f"of {spelt}" if spelt.startswith("the ") else spelt
    return re.sub("(?i)^the ", "", subject)


def _force(triple: Triple) -> int:
    said = list(map(stem, words(f"{triple.predicate} {triple.object}")))
    return sum((word in INTENSIFIERS or word in STRONG) - (word in HEDGES or word == "tend") for word in said)


def _share(quantifier: str | None) -> str:
    if not quantifier:
        return ""
    return next((share for share, pattern in _QUANTIFIERS if pattern.search(quantifier.lower())), "Some")
