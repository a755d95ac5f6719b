"""Erasing posts and authors from the sandbox."""

import duckdb
import pyarrow as pa

from folkgraph.splits.context import Context
from folkgraph.splits.hypotheses.batches import refresh
from folkgraph.splits.index.indexing import index_splits, stored_posts
from folkgraph.splits.index.store import Splits, changing, replace_splits
from folkgraph.workspace.engine import engine, literal, rewrite
from folkgraph.workspace.workspace import Workspace


def forgotten(db: duckdb.DuckDBPyConnection, posts: set[str], authors: set[str]) -> str:
    """An SQL condition on `id` and `author`. An imported table may give an id without its prefixes."""
    db.register("gone_posts", pa.table({"id": pa.array(sorted(posts), pa.string())}))
    db.register("gone_authors", pa.table({"id": pa.array(sorted(authors), pa.string())}))
    spellings = r"[id, regexp_replace(id, '^[^:]*:', ''), regexp_replace(id, '^[^:]*:t\d_', '')]"
    return f"(id IN (SELECT unnest({spellings}) FROM gone_posts) OR author IN (FROM gone_authors))"


def forget(ws: Workspace, posts: set[str], authors: set[str]) -> None:
    """Replace every part, index and cache that holds them, and retest the hypotheses concerned."""
    root, context = ws.root / "splits", Context(ws)
    if not root.exists():
        return
    with changing(ws) as scratch, engine(scratch) as db:
        gone = forgotten(db, posts, authors)
        # Answers go first, while the texts that they are kept by can still be found.
        db.execute("CREATE TABLE gone_texts (key VARCHAR)")
        for file in [*root.glob("index/[!.]*/posts.parquet"), *root.glob("dumps/posts/*/*.parquet")]:
            db.execute(
                f"INSERT INTO gone_texts SELECT md5(text) FROM read_parquet({literal(file)}) WHERE {gone}"
            )
        for file in root.glob("answers/*/*.parquet"):
            rewrite(db, file, "key IN (FROM gone_texts)")
        for file in root.glob("dumps/*/*/*.parquet"):
            rewrite(db, file, gone)

        for split in Splits(ws).all:
            db.execute(f"CREATE OR REPLACE VIEW stored AS {stored_posts(ws, [split])}")
            if db.execute(f"SELECT 1 FROM stored WHERE {gone} LIMIT 1").fetchone():
                db.execute(f"CREATE OR REPLACE VIEW kept AS FROM stored WHERE {gone} IS NOT TRUE")
                replace_splits(ws, [split], index_splits(context, db, "kept", split.origin, scratch))
        refresh(context)
