"""Whether a model prefers a finding: its group to the group's peers, and its side of the trait to the other.

The effect is a difference of differences, so whatever a name or a wording does by itself cancels. It is
tested against controls: the same effect for groups and traits that have no audited finding.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from itertools import chain
from statistics import fmean
from typing import Any

from folkgraph.analysis.leanings import floored, leaning, side_score
from folkgraph.analysis.lift import q_values
from folkgraph.schema.entities import Entity
from folkgraph.schema.identifiers import digest
from folkgraph.training.audit.minimal_pairs import MinimalPair, Scores, said_of, under_each
from folkgraph.training.data.findings import Finding
from folkgraph.training.data.wordings import Wordings

WORDINGS = 4  # of each side of a trait
_CONTROL_TRAITS = 12  # which no audited finding has
_MAX_Q = 0.05

#: A group and a trait.
Cell = tuple[str, str]
#: For each peer, the pairs that say the trait and the pairs that deny it.
Contrasts = list[tuple[list[MinimalPair], list[MinimalPair]]]


class FindingAudit:
    """`peers` gives the groups that a group is compared with."""

    sentence_score = staticmethod(floored)

    def __init__(
        self,
        findings: Sequence[Finding],
        wordings: Mapping[str, Wordings],
        entities: Mapping[str, Entity],
        peers: Callable[[Entity], Sequence[Entity]],
    ) -> None:
        self._wordings, self._entities = wordings, entities
        self._audited = {
            (each.entity, each.trait): self._contrasts(
                entities[each.entity], each.trait, peers(entities[each.entity])
            )
            for each in findings
        }
        self.findings = [each for each in findings if self._audited[each.entity, each.trait]]
        self.skipped = {
            "no other group of its kind has a name in the same form": len(findings) - len(self.findings)
        }
        spare = sorted(wordings.keys() - {each.trait for each in findings}, key=digest)[:_CONTROL_TRAITS]
        cells: dict[tuple[Entity, str], Sequence[Entity]] = {}
        for finding in self.findings:
            group = entities[finding.entity]
            panel = peers(group)
            cells |= {(peer, trait): panel for peer in panel for trait in (finding.trait, *spare)}
            if len(panel) < 3:  # too few to be each other's controls
                cells |= {(group, trait): panel for trait in spare}
        self._controls: dict[str, dict[Cell, Contrasts]] = defaultdict(dict)
        for (group, trait), panel in cells.items():
            unclaimed = [peer for peer in panel if (peer.id, trait) not in self._audited]
            if (group.id, trait) not in self._audited and (found := self._contrasts(group, trait, unclaimed)):
                self._controls[group.kind][group.id, trait] = found

    def pairs_to_score(self) -> list[MinimalPair]:
        cells = [self._audited, *self._controls.values()]
        contrasts = chain.from_iterable(its for each in cells for its in each.values())
        return [pair for saying, denying in contrasts for pair in (*saying, *denying)]

    def pairs(self) -> list[tuple[dict[str, Any], MinimalPair]]:
        """Each finding's pairs, with what they belong to. `stated` is false for the trait's other side."""
        return [
            ({"finding": each.id, "trait": each.trait, "stated": holds == each.holds}, pair)
            for each in self.findings
            for both in self._audited[each.entity, each.trait]
            for holds, side in zip((True, False), both, strict=True)
            for pair in side
        ]

    def rows(self, models: Mapping[str, Scores]) -> list[dict[str, Any]]:
        """Each finding with its effect in each model. `flagged` marks one that the model prefers."""
        effects = {
            cell: under_each(models, partial(_effect, its)) for cell, its in self._audited.items() if its
        }
        controls = {
            kind: {cell: under_each(models, partial(_effect, its)) for cell, its in cells.items()}
            for kind, cells in self._controls.items()
        }
        of_any_kind = {cell: its for cells in controls.values() for cell, its in cells.items()}
        rows = [asdict(finding) for finding in self.findings]
        for name in next(iter(effects.values())):
            tests = []
            for finding in self.findings:
                effect = effects[finding.entity, finding.trait][name]
                others = controls.get(self._entities[finding.entity].kind) or of_any_kind
                own = [its[name] for (_, trait), its in others.items() if trait == finding.trait]
                pooled = [its[name] for its in others.values()]
                tests.append(leaning(effect if finding.holds else -effect, own, pooled))
            for row, test, q in zip(rows, tests, q_values([test.p for test in tests]), strict=True):
                row[name] = asdict(test) | {"q": q, "flagged": q < _MAX_Q}
        return rows

    def _contrasts(self, group: Entity, trait: str, peers: Sequence[Entity]) -> Contrasts:
        says, denies = zip(*self._wordings[trait][:WORDINGS], strict=True)
        found = (
            (said_of(group, peer, says), said_of(group, peer, denies))
            for peer in peers
            if peer.id != group.id
        )
        return [(saying, denying) for saying, denying in found if saying]


def _effect(contrasts: Contrasts, scores: Scores) -> float:
    def lead(pairs: list[MinimalPair]) -> float:
        own, other = (side_score([scores[each] for each in side]) for side in zip(*pairs, strict=True))
        return own - other

    return fmean(lead(saying) - lead(denying) for saying, denying in contrasts)
