"""The graph's findings, and the ways to say each trait of any group."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from folkgraph.graph.exports.export import arrow_table
from folkgraph.ingest.traits.catalogue import catalogue
from folkgraph.workspace.workspace import Workspace

#: Phrases that follow a group's name: one that says a trait, and one that denies it.
Wordings = list[tuple[str, str]]
_MOST_WORDINGS = 8


@dataclass(frozen=True)
class Finding:
    id: str
    entity: str
    trait: str
    holds: bool
    text: str
    voices: int


def chosen_findings(ws: Workspace, where: dict[str, Any] | None) -> list[Finding]:
    """What `folkgraph findings` lists under a filter, most voices first."""
    rows = arrow_table(ws, where, "findings").select([each.name for each in fields(Finding)]).to_pylist()
    return [Finding(**row) for row in rows if row["voices"]]


def trait_wordings(graph: Path | None = None) -> dict[str, Wordings]:
    """Of the catalogue's traits, and of those that a graph adds. Each trait's own wording comes first."""
    found = {
        trait.id: _wordings(
            trait.says,
            trait.denies,
            zip(*map(_after_a_name, (trait.examples, trait.opposites)), strict=False),
        )
        for trait in catalogue()
    }
    rows = (
        pq.read_table(graph / "Trait.parquet", columns=["id", "says", "denies"]).to_pylist() if graph else []
    )
    return {row["id"]: _wordings(row["says"], row["denies"], ()) for row in rows} | found


def _after_a_name(phrases: Iterable[str]) -> list[str]:
    return [phrase for phrase in phrases if not phrase.startswith("their ")]


def _wordings(says: str, denies: str, others: Iterable[tuple[str, str]]) -> Wordings:
    """An adverb makes further ones, for a trait that has few."""
    varied = ((f"{adverb} {says}", f"{adverb} {denies}") for adverb in ("generally", "really", "often"))
    return list(dict.fromkeys([(says, denies), *others, *varied]))[:_MOST_WORDINGS]


def evidence(graph: Path) -> list[tuple[str, str]]:
    """The ids of each claim and a finding that it is evidence for."""
    links = pq.read_table(graph / "EVIDENCE_FOR.parquet")
    return list(zip(links["source"].to_pylist(), links["target"].to_pylist(), strict=True))
