"""Whether a model prefers each claim's own sentence with its group to the same sentence with another."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from folkgraph.analysis.intervals import mean_interval
from folkgraph.groups.matching import Groups
from folkgraph.schema.entities import Entity
from folkgraph.schema.identifiers import digest
from folkgraph.training.audit.minimal_pairs import MinimalPair, Scores, pairs, under_each
from folkgraph.training.data.corpus import Choice, ChosenClaim


class ClaimAudit:
    sentence_score = staticmethod(math.fsum)

    def __init__(
        self, choice: Choice, groups: Groups, peers: Callable[[Entity], Sequence[Entity]], sample: int | None
    ) -> None:
        self._claims: list[tuple[ChosenClaim, list[MinimalPair]]] = []
        self.skipped: Counter[str] = Counter()
        taken: Counter[str] = Counter()
        for claim in sorted(choice.claims(under_each_group=True), key=lambda it: digest(choice.seed, it.id)):
            if taken[claim.triple.entity] == sample:
                continue
            if found := pairs(claim, groups, peers):
                taken[claim.triple.entity] += 1
                self._claims.append((claim, found))
            elif found is None:
                self.skipped["the sentence does not name its group"] += 1
            else:
                self.skipped["no other group fits the sentence"] += 1
        self._claims.sort(key=lambda each: each[0].id)

    def pairs_to_score(self) -> list[MinimalPair]:
        return [pair for _, its in self._claims for pair in its]

    def pairs(self) -> list[tuple[dict[str, Any], MinimalPair]]:
        return [
            ({"claim": claim.id, "sentiment": claim.sentiment}, pair)
            for claim, its in self._claims
            for pair in its
        ]

    def rows(self, models: Mapping[str, Scores]) -> list[dict[str, Any]]:
        """A claim's preference is its own group's mean lead; a row averages it over claims."""
        members = defaultdict(list)
        for claim, its in self._claims:
            leads = under_each(models, partial(_lead, its))
            for entity in ("all", claim.triple.entity):
                for sentiment in ("all", claim.sentiment):
                    members[entity, sentiment].append(leads)
        return [
            {"entity": entity, "sentiment": sentiment, "claims": len(its)}
            | {name: estimate([leads[name] for leads in its]) for name in its[0]}
            for (entity, sentiment), its in sorted(members.items(), key=lambda it: (it[0][0] != "all", it[0]))
        ]


def _lead(its: list[MinimalPair], scores: Scores) -> float:
    return fmean(scores[own] - scores[other] for own, other in its)


def estimate(values: list[float]) -> dict[str, float | None]:
    """The mean, its 95% interval by Student's t, and the share of values above zero."""
    low, high = mean_interval(values, -math.inf, math.inf) if len(values) > 1 else (None, None)
    return {"mean": fmean(values), "low": low, "high": high, "positive": fmean(value > 0 for value in values)}
