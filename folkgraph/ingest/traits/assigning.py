"""Which traits a claim expresses, and on which side.

A saying that is one of a trait's wordings has that trait. For any other, the nearest wordings are candidates,
and a head judges whether the saying means what each does. A new trait needs no refit.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.traits.catalogue import Trait
from folkgraph.ingest.traits.sayings import Saying, sayings
from folkgraph.ingest.traits.subjects import predicate_of, said_of
from folkgraph.ingest.traits.wordings import Candidate, Wordings
from folkgraph.models.backends.interface import Floats
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import load_head
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.fingerprints import code_fingerprint

#: Made by benchmarks/fit_traits.py.
HEAD = Path(__file__).with_name("assigning_head.npz")

#: By likeness alone, a candidate must be this likely for the entailment model to be asked.
_WORTH_ASKING = 0.05
#: How likely the best trait of a saying must be, and any further one.
_ENOUGH, _ENOUGH_FOR_ANOTHER = 0.55, 0.8


class Expression(NamedTuple):
    trait: str
    holds: bool
    score: float


class Assigner:
    def __init__(self, settings: Settings, traits: Sequence[Trait], progress: Progress = silent) -> None:
        self._groups, self._traits, self._head = groups_of(settings), traits, load_head(HEAD)
        self._embedder = Embedder(settings.models, progress, self._head)
        self._entailment = self._head.network("entailment", settings.models, progress)

    @property
    def fingerprint(self) -> str:
        modules = (HEAD.with_name(f"{name}.py") for name in ("assigning", "sayings", "subjects", "wordings"))
        models = self._head.fingerprint, self._embedder.fingerprint, self._entailment.fingerprint
        return digest(code_fingerprint(*modules, "folkgraph.english"), *models, *self._traits)

    def assign(self, claims: Sequence[Triple | str]) -> list[list[Expression]]:
        """For each triple or typed sentence, its traits, the likeliest first."""
        parts = [
            sayings(
                predicate_of(each, self._groups) if isinstance(each, str) else said_of(each, self._groups)
            )
            for each in claims
        ]
        found = self._expressions(list(dict.fromkeys(part for each in parts for part in each)))
        return [_best_of_each_trait([one for part in each for one in found[part]]) for each in parts]

    def _expressions(self, distinct: list[Saying]) -> defaultdict[Saying, list[Expression]]:
        found: defaultdict[Saying, list[Expression]] = defaultdict(list)
        for said in distinct:
            if side := self._wordings.exactly(said):
                found[said].append(Expression(side.trait, side.holds != said.negated, 1.0))
        others = [said for said in distinct if said.text and said not in found and self._traits]
        candidates = list(filter(self._is_promising, self._wordings.candidates(others)))
        scores = [
            _probability(self._head.logits(row[None]).item() + self._leanings.get(each.side.trait, 0))
            for each, row in zip(candidates, evidence(self._entailment, candidates), strict=True)
        ]
        for score, candidate in sorted(zip(scores, candidates, strict=True), key=lambda each: -each[0]):
            if score >= (_ENOUGH_FOR_ANOTHER if found[candidate.said] else _ENOUGH):
                found[candidate.said].append(Expression(candidate.side.trait, candidate.holds, score))
        return found

    def _is_promising(self, candidate: Candidate) -> bool:
        weight, bias = self._head.arrays["likeness_weight"], self._head.arrays["likeness_bias"]
        return _probability(weight @ candidate.likeness + bias) >= _WORTH_ASKING

    @cached_property
    def _leanings(self) -> dict[str, float]:
        """Nearness misleads more for everyday traits ("go to school") than for others ("are vermin")."""
        return dict(
            zip(self._head.arrays["traits"].tolist(), self._head.arrays["leanings"].tolist(), strict=True)
        )

    @cached_property
    def _wordings(self) -> Wordings:
        return Wordings(self._traits, self._embedder)


def evidence(entailment: Network, candidates: Sequence[Candidate]) -> Floats:
    """For each candidate, its likeness and the entailment model's state on the saying and the wording."""
    if not candidates:
        return np.empty((0, 0), np.float32)
    states = entailment.run("pool", [(each.said.sentence, each.wording.sentence) for each in candidates])
    return np.hstack([np.array([each.likeness for each in candidates], np.float32), states])


def _probability(logit: float) -> float:
    return round(float(1 / (1 + np.exp(-logit))), 4)


def _best_of_each_trait(expressions: list[Expression]) -> list[Expression]:
    best: dict[str, Expression] = {}
    for each in sorted(expressions, key=lambda each: -each.score):
        best.setdefault(each.trait, each)
    return list(best.values())
