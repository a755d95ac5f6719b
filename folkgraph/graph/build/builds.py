"""A build: what the pipeline hands over for publishing, as a folder of Parquet tables."""

import json
from pathlib import Path
from typing import Any

import duckdb

from folkgraph.workspace.engine import engine, literal
from folkgraph.workspace.files import atomically
from folkgraph.workspace.ledger.database import mark_changed, set_value
from folkgraph.workspace.workspace import Workspace

_TRIPLE = "entity STRING, subject STRING, predicate STRING, object STRING, negated BOOLEAN"

BUILD_TABLES = {
    "entities": "id STRING, name STRING, kind STRING",
    "claims": f"""id STRING, {_TRIPLE}, lemma STRING, text STRING, mentions STRING[],
        negative DOUBLE, neutral DOUBLE, positive DOUBLE, acceptability DOUBLE, stated_authors INT64""",
    "statements": f"""id STRING, claim STRING, post STRING, sentence STRING, text STRING, triple STRING,
        {_TRIPLE}, lemma STRING, quantifier STRING, mode STRING, template STRING, votes STRING""",
    "posts": "id STRING, platform STRING, community STRING, author STRING, created TIMESTAMP, url STRING",
    "contradictions": "source STRING, target STRING",
    "census": "community STRING, month DATE, posts INT64",
    "vectors": "id STRING, vector FLOAT[]",
}


def start_build(db: duckdb.DuckDBPyConnection) -> None:
    """Make the empty tables `built_<name>`, for the pipeline to fill."""
    for table, definition in BUILD_TABLES.items():
        db.execute(f"CREATE TABLE built_{table} ({definition})")


def commit_build(ws: Workspace, db: duckdb.DuckDBPyConnection, name: str, provenance: dict[str, Any]) -> None:
    """Store the filled tables as the workspace's present build, which is then pending."""
    # Under this lock no publisher can take the new folder for an old one and delete it.
    with ws.lock("publish"):
        _write(db, ws.root / "builds" / name, provenance)
        with ws.ledger.write() as ledger:
            set_value(ledger, "build", name)
            mark_changed(ledger)


def empty_build(ws: Workspace) -> Path:
    """What a workspace publishes before its first ingest, when it has only hypotheses."""
    folder = ws.root / "builds" / "empty"
    with engine(ws.root) as db:
        start_build(db)
        _write(db, folder, {"settings": {}, "models": {}, "funnel": None})
    return folder


def open_build(db: duckdb.DuckDBPyConnection, folder: Path) -> None:
    for table in BUILD_TABLES:
        db.execute(f"CREATE VIEW built_{table} AS FROM read_parquet({literal(folder / f'{table}.parquet')})")


def _write(db: duckdb.DuckDBPyConnection, folder: Path, provenance: dict[str, Any]) -> None:
    with atomically(folder) as draft:
        draft.mkdir()
        for table in BUILD_TABLES:
            db.execute(f"COPY built_{table} TO {literal(draft / f'{table}.parquet')}")
        (draft / "provenance.json").write_text(json.dumps(provenance, indent=2), encoding="utf-8")
