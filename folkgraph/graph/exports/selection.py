"""The part of the graph that an export holds."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

from folkgraph.schema.graph import NODES, RELATIONSHIPS, TABLES

# From the chosen claims outwards: each table's rows are those linked to rows already chosen.
_REACHED = {
    "Statement": "SELECT source FROM SUPPORTS WHERE target IN (FROM chosen_Claim)",
    "Post": "SELECT target FROM FOUND_IN WHERE source IN (FROM chosen_Statement)",
    "Predicate": "SELECT target FROM HAS_PREDICATE WHERE source IN (FROM chosen_Claim)",
    "Concept": "SELECT target FROM HAS_OBJECT WHERE source IN (FROM chosen_Claim)",
    "Rating": "SELECT source FROM RATES WHERE target IN (FROM chosen_Claim)",
    "Hypothesis": "SELECT source FROM DERIVED_FROM WHERE target IN (FROM chosen_Claim)",
    "Topic": "SELECT target FROM ON_TOPIC WHERE source IN (FROM chosen_Hypothesis)",
    "Entity": """SELECT target FROM (FROM ABOUT UNION ALL FROM MENTIONS) WHERE source IN (FROM chosen_Claim)
        UNION SELECT target FROM (FROM TARGETS UNION ALL FROM CONTRASTS)
        WHERE source IN (FROM chosen_Hypothesis)""",
    # Associations are counted over all of an entity's statements, so they are no part of a selection.
    "Term": "SELECT id FROM Term WHERE false",
}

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
    for table, ids in _REACHED.items():
        db.execute(f"CREATE TABLE chosen_{table} AS {ids}")
    kept = {node.name: f"id IN (FROM chosen_{node.name})" for node in NODES} | {
        link.name: f"source IN (FROM chosen_{link.source}) AND target IN (FROM chosen_{link.target})"
        for link in RELATIONSHIPS
    }
    for table, condition in kept.items():
        rows = db.read_parquet(str(folder / f"{table}.parquet"), file_row_number=True)
        rows.filter(condition).order("file_row_number").select("* EXCLUDE file_row_number").create_view(table)
