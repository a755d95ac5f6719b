"""Format 2: posts gain their source and row, and statements their voice, stance, groups and extractor."""

import json
import shutil
import sqlite3
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.graph.build.builds import write_build
from folkgraph.graph.build.vectors import VECTORS, packed
from folkgraph.ingest.rows import IMPORTED
from folkgraph.ingest.sources.identity.upgrade import upgrade_part
from folkgraph.ingest.sources.stored import POSTS
from folkgraph.ingest.stages.assembly import fill_tables
from folkgraph.ingest.stages.voices import RULES as VOICES
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.engine import engine, literal
from folkgraph.workspace.files import atomically
from folkgraph.workspace.ledger.database import get_value, set_value
from folkgraph.workspace.workspace import Workspace

#: What was true of every statement of format 1. Its scope was not told.
_STATEMENT = "'asserts' AS stance, 'en' AS language, [entity] AS groups"


def step(ws: Workspace, ledger: sqlite3.Connection) -> None:
    # One by one, since `executescript` would commit.
    for statement in Path(__file__).with_suffix(".sql").read_text(encoding="utf-8").split(";\n"):
        ledger.execute(statement)
    with ws.scratch() as scratch, engine(scratch) as db:
        sources = ledger.execute("SELECT part, min(path) FROM sources GROUP BY part").fetchall()
        parts = [_upgrade_part(ws, db, ledger, *source) for source in sources]
        build = get_value(ledger, "build")
        if build and (old := ws.folder("builds") / build).exists():
            _upgrade_build(db, old, old.with_name(digest(build, 2)), parts)
            set_value(ledger, "build", digest(build, 2))


def _upgrade_part(
    ws: Workspace, db: duckdb.DuckDBPyConnection, ledger: sqlite3.Connection, part: str, path: str
) -> Path:
    old, new = ws.folder("parts") / part, ws.folder("parts") / digest(part, 2)
    with atomically(new) as draft:
        shutil.copytree(old, draft, copy_function=shutil.copyfile)
        if (old / "posts.parquet").exists():
            upgrade_part(db, draft, Path(path).name)
        if (old / "imported.parquet").exists():
            db.register("no_imported", IMPORTED.empty_table())
            added = f"{_STATEMENT}, 'imported' AS extractor, {literal(Path(path).name)} AS source"
            rows = f"SELECT *, {added} FROM {_read(old / 'imported.parquet')}"
            file = literal(draft / "imported.parquet")
            db.execute(f"COPY (FROM no_imported UNION ALL BY NAME {rows}) TO {file} (COMPRESSION zstd)")
    ledger.execute("UPDATE sources SET part = ? WHERE part = ?", [new.name, part])
    return new


def _upgrade_build(db: duckdb.DuckDBPyConnection, old: Path, new: Path, parts: list[Path]) -> None:
    """Its claims and statements stay as they are, until the next build."""
    provenance = json.loads((old / "provenance.json").read_bytes())
    extractor = literal(provenance["settings"]["extraction"]["extractor"])
    db.register("no_posts", POSTS.empty_table())
    stored = "".join(
        f" UNION ALL BY NAME FROM {_read(file)}" for part in parts for file in part.glob("posts.parquet")
    )
    db.execute(f"""
        CREATE VIEW statements AS
        SELECT *, {_STATEMENT}, if(mode = 'imported', mode, {extractor}) AS extractor,
            NULL::STRING AS voice, NULL::BOOLEAN AS is_copy
        FROM {_read(old / "statements.parquet")};
        CREATE VIEW built AS FROM {_read(old / "posts.parquet")};
        CREATE TABLE post_texts AS
        SELECT * REPLACE (md5(text) AS key) FROM (FROM no_posts {stored}) SEMI JOIN built USING (id)
        QUALIFY row_number() OVER (PARTITION BY id ORDER BY length(text) DESC, md5(text), source) = 1;
        CREATE VIEW origins AS SELECT built.* REPLACE (if(key IS NULL, built.url, stored.url) AS url),
            source, row_id, "columns", key
        FROM built LEFT JOIN post_texts stored USING (id);
        {VOICES.read_text(encoding="utf-8")}
    """)
    db.register("vectors", _packed_vectors(old / "vectors.parquet"))
    unchanged = {file.stem: f"FROM {_read(file)}" for file in old.glob("*.parquet")}
    changed = {"statements": "FROM voiced", "mentions": "FROM voiced LIMIT 0", "posts": "FROM origins"}
    changed["vectors"] = "FROM vectors"
    fill_tables(db, unchanged | changed | dict.fromkeys(("traits", "expressions"), "FROM range(0)"))
    write_build(db, new, provenance | {"funnel": provenance["funnel"] | {"mentions": 0}})


def _packed_vectors(file: Path) -> pa.Table:
    with pq.ParquetFile(file) as source:
        parts = [
            packed(batch["id"], np.asarray(batch["vector"].flatten()).reshape(len(batch), -1))
            for batch in source.iter_batches(8192)
        ]
    return pa.concat_tables([VECTORS.empty_table(), *parts])


def _read(file: Path) -> str:
    return f"read_parquet({literal(file)})"
