"""The graph's findings."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from folkgraph.graph.exports.export import arrow_table
from folkgraph.workspace.workspace import Workspace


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


def evidence(graph: Path) -> list[tuple[str, str]]:
    """The ids of each claim and a finding that it is evidence for."""
    links = pq.read_table(graph / "EVIDENCE_FOR.parquet")
    return list(zip(links["source"].to_pylist(), links["target"].to_pylist(), strict=True))
