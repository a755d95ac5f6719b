"""A build: what the pipeline hands over for publishing, as a folder of Parquet tables."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import duckdb

from folkgraph.graph.build.vectors import write_bare
from folkgraph.schema.graph import NODES
from folkgraph.workspace.engine import engine, literal
from folkgraph.workspace.files import atomically
from folkgraph.workspace.ledger.database import mark_changed, set_value
from folkgraph.workspace.workspace import Workspace

#: The columns of each table, with their types in DuckDB.
BUILD_TABLES: dict[str, dict[str, str]] = {
    node.plural: {part.name: part.type for part in node.properties if not part.computed} | node.built
    for node in NODES
    if node.plural and node.built is not None
} | {
    # `triple` is a claim's id, or the triple of a mention that has no claim.
    "expressions": {"triple": "STRING", "trait": "STRING", "holds": "BOOLEAN", "score": "DOUBLE"},
    "contradictions": {"source": "STRING", "target": "STRING"},
    "census": {"community": "STRING", "month": "DATE", "posts": "INT64"},
    "vectors": {"id": "STRING", "vector": "BLOB"},
}
#: Each of them by its name in SQL, with its file.
BUILT = {f"built_{table}": f"{table}.parquet" for table in BUILD_TABLES}
#: DuckDB holds a whole group of rows while it writes them, and reads each with one thread.
_ROWS_AT_ONCE = 8192


def start_build(db: duckdb.DuckDBPyConnection) -> None:
    """Make the empty tables `built_<name>`, for the pipeline to fill."""
    for table, columns in BUILD_TABLES.items():
        definition = ", ".join(f'"{name}" {type}' for name, type in columns.items())
        db.execute(f"CREATE TABLE built_{table} ({definition})")


def commit_build(
    ws: Workspace,
    db: duckdb.DuckDBPyConnection,
    name: str,
    provenance: dict[str, Any],
    more: Mapping[str, str] = {},
) -> None:
    """Store the filled tables as the workspace's present build, which is then pending."""
    # Under this lock no publisher can take the new folder for an old one and delete it.
    with ws.lock("publish"):
        write_build(db, ws.folder("builds") / name, provenance, more)
        with ws.ledger.write() as ledger:
            set_value(ledger, "build", name)
            mark_changed(ledger)


def empty_build(ws: Workspace) -> Path:
    """What a workspace publishes before its first ingest, when it has only hypotheses."""
    folder = ws.folder("builds") / "empty"
    with engine(ws.root) as db:
        start_build(db)
        write_build(db, folder, {"settings": {}, "models": {}, "funnel": None})
    return folder


def open_build(db: duckdb.DuckDBPyConnection, folder: Path) -> None:
    for table, file in BUILT.items():
        db.execute(f"CREATE VIEW {table} AS FROM read_parquet({literal(folder / file)})")


def write_build(
    db: duckdb.DuckDBPyConnection, folder: Path, provenance: dict[str, Any], more: Mapping[str, str] = {}
) -> None:
    """`more` are further files, each with the table that fills it."""
    with atomically(folder) as draft:
        for file, table in {**more, **{file: table for table, file in BUILT.items()}}.items():
            (draft / file).parent.mkdir(parents=True, exist_ok=True)
            db.execute(f"COPY (FROM {table}) TO {literal(draft / file)} (ROW_GROUP_SIZE {_ROWS_AT_ONCE})")
        write_bare(draft)
        (draft / "provenance.json").write_text(json.dumps(provenance, indent=2), encoding="utf-8")
