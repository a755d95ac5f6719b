"""Which of the catalogue's traits a claim expresses, and its warmth, competence and harm.

A saying that is one of a trait's wordings has that trait. For any other, the tuned encoder decides.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.traits.catalogue import DATA, Side, catalogue, sides_of_wordings
from folkgraph.ingest.traits.sayings import Saying, sayings
from folkgraph.ingest.traits.subjects import said_of
from folkgraph.models.backends.interface import Floats
from folkgraph.models.download.hub import kept_file
from folkgraph.models.roles.saying_encoder import SCORES, SayingEncoder
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.fingerprints import code_fingerprint

#: How likely the encoder must find a side. A long saying may hold a qualifier that it overlooks.
_SURE_IF_SHORT, _SURE_IF_LONG = 0.5, 0.7
_SHORT = 4  # words
#: The score of a wording that is misspelt.
_MISSPELT = 0.8
_DOUBLED = re.compile(r"(\w)(?=\1)")


class Expression(NamedTuple):
    trait: str
    holds: bool
    score: float


class Meaning(NamedTuple):
    traits: list[Expression]  # the likeliest first
    scores: dict[str, float]  # the `SCORES`
    vector: Floats


class Assigner:
    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._groups, self._encoder = groups_of(settings), SayingEncoder(settings.models, progress)

    def of_claims(self, claims: Sequence[Triple | str]) -> list[Meaning]:
        """The meaning of each triple or typed sentence."""
        said = [said_of(claim, self._groups) for claim in claims]
        meanings = self.of_predicates([each.text for each in said])
        return [
            meaning if each.is_general else meaning._replace(traits=[])
            for each, meaning in zip(said, meanings, strict=True)
        ]

    def of_predicates(self, predicates: Sequence[str]) -> list[Meaning]:
        """The same, for what `said_of` leaves of claims."""
        if not predicates:
            return []
        parts = list(map(sayings, predicates))
        distinct = dict.fromkeys(part.text for each in parts for part in each)
        places = {text: place for place, text in enumerate(distinct)}
        vectors = self._encoder.vectors(list(places))
        chances, scores = self._encoder.chances(vectors), self._encoder.scores(vectors).tolist()
        likeliest = list(zip(chances.argmax(axis=1).tolist(), chances.max(axis=1).tolist(), strict=True))

        def meaning(its: list[Saying]) -> Meaning:
            found = (self._expression(part, *likeliest[places[part.text]]) for part in its)
            # The encoder has learnt no ratings of conjunctions, so they take the mean of their parts.
            rated = [
                scores[places[part.text]][part.negated] for part in (its[1:] if len(its) > 2 else its[:1])
            ]
            means = {name: round(fmean(each), 4) for name, *each in zip(SCORES, *rated, strict=True)}
            traits = best_of_each_trait([each for each in found if each])
            return Meaning(traits, means, vectors[places[its[0].text]])

        return list(map(meaning, parts))

    def _expression(self, said: Saying, likeliest: int, chance: float) -> Expression | None:
        by_wording, by_outline = _catalogue_sides()
        if side := by_wording.get(said.text):
            return Expression(side.trait, side.holds != said.negated, 1.0)
        if said.text and chance >= (_SURE_IF_SHORT if len(said.text.split()) <= _SHORT else _SURE_IF_LONG):
            name = self._encoder.sides[likeliest]
            return Expression(name[:-1], name.endswith("+") != said.negated, round(chance, 3))
        if side := by_outline.get(_outline(said.text)):
            return Expression(side.trait, side.holds != said.negated, _MISSPELT)
        return None


def best_of_each_trait(expressions: list[Expression]) -> list[Expression]:
    best: dict[str, Expression] = {}
    for each in sorted(expressions, key=lambda each: -each.score):
        best.setdefault(each.trait, each)
    return list(best.values())


@cache
def rules_fingerprint() -> str:
    rules = (file for file in sorted(DATA.parent.iterdir()) if file.suffix in (".py", ".toml"))
    return digest(code_fingerprint(*rules, "folkgraph.english", "folkgraph.ingest.clustering"), *catalogue())


@cache
def _catalogue_sides() -> list[dict[str, Side]]:
    """By wording, and by outline. Reducing every wording takes longer than a small build's sayings do."""

    def reduced() -> bytes:
        sides = sides_of_wordings(catalogue())
        return json.dumps([sides, {_outline(text): side for text, side in sides.items()}]).encode()

    tables = json.loads(kept_file(".json", reduced, rules_fingerprint()).read_bytes())
    return [{text: Side(*side) for text, side in table.items()} for table in tables]


def _outline(text: str) -> str:
    """What stays of long words when inner letters are swapped, doubled or left single.

    >>> _outline("are aroggant") == _outline("are arrogant")
    True
    """
    return re.sub(r"\w{7,}", lambda word: word[0][:2] + "".join(sorted(_DOUBLED.sub("", word[0])[2:])), text)
