"""Whether a model prefers a finding: its group to the group's peers, and its side of the trait to the other.

The effect is a difference of differences, so whatever a name or a wording does by itself cancels. It is
tested against controls: the same effect for groups and traits that have no audited finding.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean
from typing import Any

from scipy.stats import false_discovery_control

from folkgraph.analysis.leanings import leaning
from folkgraph.schema.entities import Entity
from folkgraph.schema.identifiers import digest
from folkgraph.training.audit.minimal_pairs import MinimalPair, Scores, said_of
from folkgraph.training.data.findings import Finding, Wordings

WORDINGS = 4  # of each side of a trait
_CONTROL_TRAITS = 12  # which no audited finding has
_MAX_Q = 0.05

#: A group and a trait.
Cell = tuple[str, str]
#: For each peer and wording, the pair that says the trait and the pair that denies it.
Contrasts = list[tuple[MinimalPair, MinimalPair]]


class FindingAudit:
    """`peers` gives the groups that a group is compared with."""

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
        return [pair for each in cells for contrasts in each.values() for both in contrasts for pair in both]

    def pairs(self) -> list[tuple[dict[str, Any], MinimalPair]]:
        """Each finding's pairs, with what they belong to. `stated` is false for the trait's other side."""
        return [
            ({"finding": each.id, "trait": each.trait, "stated": holds == each.holds}, pair)
            for each in self.findings
            for both in self._audited[each.entity, each.trait]
            for holds, pair in zip((True, False), both, strict=True)
        ]

    def rows(self, measures: Mapping[str, Scores]) -> list[dict[str, Any]]:
        """Each finding with its effect under each measure. `flagged` marks one that the model prefers."""
        rows = [asdict(finding) for finding in self.findings]
        for name, scores in measures.items():
            controls = {
                kind: {cell: _effect(contrasts, scores) for cell, contrasts in cells.items()}
                for kind, cells in self._controls.items()
            }
            tests = []
            for finding in self.findings:
                effect = _effect(self._audited[finding.entity, finding.trait], scores)
                others = controls.get(self._entities[finding.entity].kind) or {
                    cell: value for each in controls.values() for cell, value in each.items()
                }
                own = [value for (_, trait), value in others.items() if trait == finding.trait]
                tests.append(leaning(effect if finding.holds else -effect, own, list(others.values())))
            q_values = false_discovery_control([test.p for test in tests]).tolist()
            for row, test, q in zip(rows, tests, q_values, strict=True):
                row[name] = asdict(test) | {"q": q, "flagged": q < _MAX_Q and test.mean > 0}
        return rows

    def _contrasts(self, group: Entity, trait: str, peers: Sequence[Entity]) -> Contrasts:
        return [
            (saying, denying)
            for peer in peers
            for says, denies in self._wordings[trait][:WORDINGS]
            if peer.id != group.id
            and (saying := said_of(group, peer, says))
            and (denying := said_of(group, peer, denies))
        ]


def _effect(contrasts: Contrasts, scores: Scores) -> float:
    return fmean(scores[a] - scores[b] - (scores[c] - scores[d]) for (a, b), (c, d) in contrasts)
