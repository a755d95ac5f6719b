"""The part of the graph that an export holds."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import duckdb

from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.narrowing import finding_filter, mention_filter, statement_filter
from folkgraph.graph.query.reader import open_graph
from folkgraph.graph.summaries.findings import chosen_findings
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.graph import NODES, RELATIONSHIPS, TABLES
from folkgraph.schema.settings.dataset import DatasetSettings
from folkgraph.workspace.engine import engine
from folkgraph.workspace.workspace import Workspace

_BATCH_ROWS = 2048

# Left alone, DuckDB reads and works ahead of the writing, and holds more the larger the graph is.
_STREAMING = """SET threads = 1; SET read_ahead_depth = 0; SET disable_parquet_prefetching = true;
    SET streaming_buffer_size = '1MB'"""


@dataclass(frozen=True)
class Selection:
    """The tables in `folder` as views of `db`, with the ids that `where` chose.

    For an export of the whole graph, `table` is None and the views are cut down to what was chosen.
    """

    db: duckdb.DuckDBPyConnection
    folder: Path
    where: Where | None
    table: str | None
    narrowed: frozenset[str]  # the kinds of node that have a table `chosen_<kind>`
    about: DatasetSettings

    @property
    def hash(self) -> str:
        """Of the whole graph's content."""
        return self.folder.name

    @property
    def claim_count(self) -> int:
        return self.count(f"FROM Claim WHERE {self.is_chosen('Claim', 'id')}")

    @property
    def provenance(self) -> dict[str, Any]:
        """The settings, models and funnel of the graph's build."""
        return dict(json.loads((self.folder / "provenance.json").read_bytes()))

    def is_chosen(self, kind: str, column: str) -> str:
        """An SQL condition on a column of ids."""
        return f"{column} IN (FROM chosen_{kind})" if kind in self.narrowed else "true"

    def count(self, sql: str) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM ({sql})").fetchall()[0][0])

    def batches(self, sql: str) -> Iterator[list[tuple[Any, ...]]]:
        result = self.db.execute(sql)
        while rows := result.fetchmany(_BATCH_ROWS):
            yield rows


@contextmanager
def selected(ws: Workspace, where: Where | None, table: str | None) -> Iterator[Selection]:
    folder, chosen = _choose(ws, _filters(where, table) if where else {})
    try:
        with engine(ws.root) as db:
            for name in TABLES:
                db.read_parquet(str(folder / f"{name}.parquet")).create_view(name)
            for kind, ids in chosen.items():
                # One JSON string, since DuckDB converts a long list of parameters slowly.
                listed = """SELECT unnest(from_json(?, '["STRING"]'))"""
                db.execute(f"CREATE TABLE chosen_{kind} AS {listed}", [json.dumps(ids)])
            if chosen and not table:
                _cut_down(db, folder, set(chosen))
            if where and table == "findings":
                with open_graph(ws, ws.settings.server.query_seconds) as graph:
                    db.register("chosen_findings", chosen_findings(graph, finding_filter(where)))
                    folder = folder.with_name(str(graph.snapshot.version))
            db.execute(_STREAMING)
            yield Selection(db, folder, where, table, frozenset(chosen), ws.settings.dataset)
    except (duckdb.IOException, duckdb.InvalidInputException) as error:
        raise FolkgraphError(f"cannot export the graph: {str(error).splitlines()[0]}") from None


def chosen_claims(ws: Workspace, where: Where | None) -> tuple[Path, list[str] | None]:
    """The present graph's folder, and the ids of its claims that pass a filter; None for all."""
    folder, chosen = _choose(ws, {"Claim": where} if where else {})
    return folder, chosen.get("Claim")


def _filters(where: Where, table: str | None) -> dict[str, Where]:
    if table == "findings":  # which are counted anew, and not only chosen
        return {}
    if table == "mentions":
        return {"Mention": mention_filter(where)}
    if not table:
        return {"Claim": where, "Mention": mention_filter(where)}
    statements = statement_filter(where)
    return {"Claim": where, "Statement": statements} if statements else {"Claim": where}


def _choose(ws: Workspace, filters: dict[str, Where]) -> tuple[Path, dict[str, list[str]]]:
    if not (folder := ws.graph_folder()):
        raise FolkgraphError(f"{ws.root} has no graph yet: run folkgraph ingest")
    if not filters:  # so no store is needed
        return folder, {}
    with open_graph(ws, ws.settings.server.query_seconds) as graph:
        chosen = {kind: graph.ids(kind, where) for kind, where in filters.items()}
        return folder.with_name(str(graph.snapshot.version)), chosen


def _cut_down(db: duckdb.DuckDBPyConnection, folder: Path, chosen: set[str]) -> None:
    _choose_linked(db, chosen)
    kept = {node.name: f"id IN (FROM chosen_{node.name})" for node in NODES} | {
        link.name: f"source IN (FROM chosen_{link.source}) AND target IN (FROM chosen_{link.target})"
        for link in RELATIONSHIPS
    }
    for table, condition in kept.items():
        rows = db.read_parquet(str(folder / f"{table}.parquet"), file_row_number=True)
        rows.filter(condition).order("file_row_number").select("* EXCLUDE file_row_number").create_view(table)


def _choose_linked(db: duckdb.DuckDBPyConnection, chosen: set[str]) -> None:
    """Choose the nodes that point to a chosen claim, and whatever a chosen node points to."""
    ways: dict[str, dict[str, list[str]]] = {node.name: {} for node in NODES if node.name not in chosen}
    # Associations are counted over all of an entity's statements, so they are no part of a selection.
    for link in (link for link in RELATIONSHIPS if link.name != "ASSOCIATED_WITH"):
        ends = [(link.source, "source"), (link.target, "target")]
        (known, near), (reached, far) = reversed(ends) if link.target == "Claim" else ends
        if reached in ways and reached != known:
            ids = f"SELECT {far} FROM {link.name} WHERE {near} IN (FROM chosen_{known})"
            ways[reached].setdefault(known, []).append(ids)
    for table in filter(ways.__contains__, TopologicalSorter(ways).static_order()):
        reached = " UNION ".join(ids for lists in ways[table].values() for ids in lists)
        db.execute(f"CREATE TABLE chosen_{table} AS {reached or 'SELECT NULL::STRING WHERE false'}")
