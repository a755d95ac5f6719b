"""The part of the graph that an export holds."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import duckdb

from folkgraph.schema.graph import NODES, RELATIONSHIPS, TABLES

_BATCH_ROWS = 2048


@dataclass(frozen=True)
class Selection:
    """The tables in `folder` as views of `db`, cut down to the claims that `where` chose."""

    db: duckdb.DuckDBPyConnection
    folder: Path
    where: dict[str, Any] | None

    @property
    def hash(self) -> str:
        """Of the whole graph's content."""
        return self.folder.name

    @property
    def claim_count(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM Claim").fetchall()[0][0])

    @property
    def provenance(self) -> dict[str, Any]:
        """The settings, models and funnel of the graph's build."""
        return dict(json.loads((self.folder / "provenance.json").read_bytes()))

    def batches(self, sql: str) -> Iterator[list[tuple[Any, ...]]]:
        result = self.db.execute(sql)
        while rows := result.fetchmany(_BATCH_ROWS):
            yield rows


def define_tables(db: duckdb.DuckDBPyConnection, folder: Path, claims: list[str] | None) -> None:
    """A view for each table: all of it, or what belongs to the claims with these ids."""
    for table in TABLES:
        db.read_parquet(str(folder / f"{table}.parquet")).create_view(table)
    if claims is None:
        return
    # One JSON string, since DuckDB converts a long list of parameters slowly.
    db.execute(
        """CREATE TABLE chosen_Claim AS SELECT unnest(from_json(?, '["STRING"]'))""", [json.dumps(claims)]
    )
    _choose_linked(db)
    kept = {node.name: f"id IN (FROM chosen_{node.name})" for node in NODES} | {
        link.name: f"source IN (FROM chosen_{link.source}) AND target IN (FROM chosen_{link.target})"
        for link in RELATIONSHIPS
    }
    for table, condition in kept.items():
        rows = db.read_parquet(str(folder / f"{table}.parquet"), file_row_number=True)
        rows.filter(condition).order("file_row_number").select("* EXCLUDE file_row_number").create_view(table)


def _choose_linked(db: duckdb.DuckDBPyConnection) -> None:
    """Choose the nodes that point to a chosen claim, and whatever a chosen node points to."""
    ways: dict[str, dict[str, list[str]]] = {node.name: {} for node in NODES if node.name != "Claim"}
    # Associations are counted over all of an entity's statements, so they are no part of a selection.
    for link in (link for link in RELATIONSHIPS if link.source != link.target and not link.properties):
        ends = [(link.source, "source"), (link.target, "target")]
        (known, near), (reached, far) = reversed(ends) if link.target == "Claim" else ends
        ids = f"SELECT {far} FROM {link.name} WHERE {near} IN (FROM chosen_{known})"
        ways[reached].setdefault(known, []).append(ids)
    for table in filter(ways.__contains__, TopologicalSorter(ways).static_order()):
        reached = " UNION ".join(ids for lists in ways[table].values() for ids in lists)
        db.execute(f"CREATE TABLE chosen_{table} AS {reached or 'SELECT NULL::STRING WHERE false'}")
