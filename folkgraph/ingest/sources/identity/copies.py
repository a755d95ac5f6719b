"""Finding the copies of each post among the stored records."""

from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path

import duckdb
import pyarrow as pa

from folkgraph.ingest.sources.identity.likeness import MARKS, Marks, link
from folkgraph.workspace.engine import literal


def find_copies(db: duckdb.DuckDBPyConnection, pattern: str = "") -> None:
    """From the view `remembered`, make `copies`, which gives each record its `post`, and `judged_posts`."""
    db.execute(sql("copies.sql").replace("{pattern}", literal(pattern)))
    alike = db.execute(f"""
        SELECT block, token, files, {MARKS} FROM (
            SELECT *, list(file) OVER (PARTITION BY token) AS files FROM alike
            WHERE block IN (SELECT block FROM alike GROUP BY block HAVING min(token) <> max(token))
        )
        QUALIFY row_number() OVER (PARTITION BY token ORDER BY block, marks) = 1 ORDER BY block, token
    """)
    rows = chain.from_iterable(iter(lambda: alike.fetchmany(10_000), []))
    links = [
        pair
        for _, block in groupby(rows, itemgetter(0))
        for pair in link((token, files, Marks(*marks)) for _, token, files, *marks in block)
    ]
    tokens, joins = (pa.array([pair[side] for pair in links], pa.uint64()) for side in (0, 1))
    db.register("joined_tokens", pa.table({"token": tokens, "joins": joins}))
    db.execute(sql("posts.sql"))


def sql(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
