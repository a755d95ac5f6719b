"""Erasing posts and authors from the sandbox."""

from typing import NamedTuple

import duckdb
import pyarrow as pa

from folkgraph.splits.context import Context
from folkgraph.splits.hypotheses.batches import refresh
from folkgraph.splits.index.indexing import index_splits, stored_posts
from folkgraph.splits.index.segment import POSTS_FILE
from folkgraph.splits.index.store import Splits, changing_splits, replace_splits
from folkgraph.workspace.engine import engine, literal, rewrite
from folkgraph.workspace.workspace import Workspace


class Erased(NamedTuple):
    """The posts that were erased. One that stood in several splits counts once."""

    ids: set[str]
    unnamed: int  # how many had no id


def forgotten(db: duckdb.DuckDBPyConnection, posts: set[str], authors: set[str]) -> str:
    """An SQL condition on `id` and `author`. An imported table may give an id without its prefixes."""
    db.register("gone_posts", pa.table({"id": pa.array(sorted(posts), pa.string())}))
    db.register("gone_authors", pa.table({"id": pa.array(sorted(authors), pa.string())}))
    spellings = r"[id, regexp_replace(id, '^[^:]*:', ''), regexp_replace(id, '^[^:]*:t\d_', '')]"
    return f"(id IN (SELECT unnest({spellings}) FROM gone_posts) OR author IN (FROM gone_authors))"


def forget(ws: Workspace, posts: set[str], authors: set[str]) -> Erased:
    """Replace every part, index and cache that holds them, and retest the hypotheses concerned."""
    root, context = ws.root / "splits", Context(ws)
    if not root.exists():
        return Erased(set(), 0)
    with changing_splits(ws) as scratch, engine(scratch) as db:
        gone = forgotten(db, posts, authors)
        segments = [folder / POSTS_FILE for folder in ws.written("splits/index")]
        # Answers go first, while the texts that they are kept by can still be found.
        db.execute("CREATE TABLE gone_texts (id VARCHAR, author VARCHAR, key VARCHAR, copies BIGINT)")
        for file in [*segments, *root.glob("dumps/posts/*/*.parquet")]:
            db.execute(f"""INSERT INTO gone_texts SELECT id, author, md5(text), count(*)
                           FROM read_parquet({literal(file)}) WHERE {gone} GROUP BY ALL""")
        for file in root.glob("answers/*/*.parquet"):
            rewrite(db, file, "key IN (SELECT key FROM gone_texts)")
        for file in root.glob("dumps/*/*/*.parquet"):
            rewrite(db, file, gone)

        for split in Splits(ws).all:
            db.execute(f"CREATE OR REPLACE VIEW stored AS {stored_posts(ws, [split])}")
            if db.execute(f"SELECT 1 FROM stored WHERE {gone} LIMIT 1").fetchone():
                db.execute(f"CREATE OR REPLACE VIEW kept AS FROM stored WHERE {gone} IS NOT TRUE")
                replace_splits(ws, [split], index_splits(context, db, "kept", split.origin, scratch))
        refresh(context)
        erased = db.execute("SELECT id, max(copies) FROM gone_texts GROUP BY id, author, key").fetchall()
    return Erased({id for id, _ in erased if id}, sum(copies for id, copies in erased if not id))
