"""From parts to posts: one copy of each."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import duckdb

from folkgraph.ingest.sources.identity.copies import find_copies, sql
from folkgraph.ingest.sources.identity.forgetting import Tombstones, define_remembered
from folkgraph.ingest.sources.identity.parts import open_parts


def gather_posts(
    db: duckdb.DuckDBPyConnection, parts: Sequence[Path], tombstones: Tombstones, pattern: str
) -> Counter[str]:
    """Make `posts`, `post_texts` and `census`, and count the `remembered` that are dropped, by reason."""
    open_parts(db, parts)
    define_remembered(db, tombstones)
    find_copies(db, pattern)
    db.execute(sql("census.sql"))
    counts = db.execute("""
        SELECT dropped, sum(copies) FROM judged_posts WHERE dropped IS NOT NULL GROUP BY ALL
        UNION ALL
        SELECT 'duplicate_post', coalesce(sum(copies - 1), 0) FROM judged_posts WHERE dropped IS NULL
    """)
    return Counter(dict(counts.fetchall()))
