"""Turning labelled posts into segments, a bounded number of bytes at a time."""

import tempfile
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

import duckdb
import numpy as np

from folkgraph.ingest.sources.query import define_macros
from folkgraph.schema.identifiers import digest
from folkgraph.splits.context import Context
from folkgraph.splits.index.segment import POSTS_FILE, write_segment
from folkgraph.splits.index.store import Origin, Split, index_folder
from folkgraph.workspace.engine import engine, literal
from folkgraph.workspace.files import atomically
from folkgraph.workspace.workspace import Workspace

#: The text in one segment. Indexing it takes about twenty times as much memory.
SEGMENT_BYTES = 48_000_000

_BYTES_FOR_EACH_POST = 40  # so that very short posts do not overfill a segment

_OF_ONE_SOURCE = """SELECT id, author, text FROM shard WHERE id IS NULL
    UNION ALL SELECT DISTINCT id, author, text FROM shard WHERE id IS NOT NULL"""
_OF_SEVERAL_SOURCES = Path(__file__).with_name("distinct.sql").read_text(encoding="utf-8")


def index_splits(
    context: Context,
    db: duckdb.DuckDBPyConnection,
    posts: str,
    origin: Origin,
    scratch: Path,
    folder: Path | None = None,
) -> list[Split]:
    """Index a view of `demographic`, `topic`, `id`, `author`, `text` and `source`, into `folder` if given.

    A post that several sources hold is kept once, even if some of them lack its id or its author.
    """
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE plan AS
        SELECT demographic, topic, row_number() OVER (ORDER BY demographic, topic) AS split,
               1 + sum(strlen(text) + {_BYTES_FOR_EACH_POST})::UBIGINT // {SEGMENT_BYTES} AS segments,
               min(source) < max(source) AS merging
        FROM {posts} GROUP BY demographic, topic
    """)
    plan = {
        row[0]: row[1:]
        for row in db.execute("SELECT split, demographic, topic, merging FROM plan").fetchall()
    }
    if not plan:
        return []
    shards = Path(tempfile.mkdtemp(dir=scratch))
    define_macros(db)
    # Equal wordings meet in one shard, so that each shard can drop its repeats alone.
    db.execute(f"""
        SET preserve_insertion_order = false;
        COPY (SELECT split, id, author, text, source,
                     if(merging, wording(text), hash(text)) AS wording,
                     wording % segments AS shard
              FROM {posts} JOIN plan USING (demographic, topic))
        TO {literal(shards)} (FORMAT parquet, PARTITION_BY (split, shard), ROW_GROUP_SIZE_BYTES '4MB');
        RESET preserve_insertion_order
    """)
    folder = folder or index_folder(context.ws)
    jobs = [(split, shard) for split in sorted(plan) for shard in sorted(shards.glob(f"split={split}/*"))]
    tasks = [partial(_index_shard, shard, folder, plan[split][-1]) for split, shard in jobs]
    # Starting a process takes as long as indexing a few small splits.
    small = sum(file.stat().st_size for file in shards.rglob("*.parquet")) < SEGMENT_BYTES
    made = context.run("Indexing", tasks, parallel=not small)

    splits = []
    for split, results in groupby(zip(jobs, made, strict=True), key=lambda each: each[0][0]):
        names = tuple(name for _, name in results)
        files = [folder / name / "authors.npy" for name in names]
        authors = np.concatenate([np.load(file) for file in files])
        demographic, topic, _ = plan[split]
        splits.append(
            Split(demographic, topic, origin, len(authors), len(set(authors.tolist()) - {0}), names)
        )
    return splits


def stored_posts(ws: Workspace, splits: Sequence[Split]) -> str:
    """A query for the posts of one split or more, with the columns that `index_splits` takes."""
    segments = [(split, index_folder(ws) / name / POSTS_FILE) for split in splits for name in split.segments]
    files = ", ".join(literal(file) for _, file in segments)
    labels = ", ".join(
        f"({number}, {literal(split.demographic)}, {literal(split.topic)})"
        for number, (split, _) in enumerate(segments)
    )
    return f"""SELECT demographic, topic, id, author, text, 0 AS source
               FROM (SELECT *, file_index AS file FROM read_parquet([{files}], hive_partitioning = false))
               JOIN (VALUES {labels}) labels(file, demographic, topic) USING (file)"""


def _index_shard(shard: Path, folder: Path, merging: bool) -> str:
    """Write one segment, named by its posts, unless it is there already."""
    with engine(shard.parent) as db:
        files = literal(shard / "*.parquet")
        db.execute(f"CREATE VIEW shard AS FROM read_parquet({files}, hive_partitioning = false)")
        posts = db.sql(f"""
            WITH posts AS (
                SELECT *, row_number() OVER (PARTITION BY id, author, text) AS copy
                FROM ({_OF_SEVERAL_SOURCES if merging else _OF_ONE_SOURCE}))
            SELECT id, author, text, coalesce(('0x' || author)::UBIGINT, 0) AS author_number,
                   md5_number(text) & 1 = 1 AS coin, md5(concat_ws(' ', id, author, copy, text)) AS key
            FROM posts ORDER BY key
        """).to_arrow_table()
    name = digest(*posts["key"].to_pylist())
    if not (folder / name).exists():
        with atomically(folder / name) as draft:
            write_segment(draft, posts.drop_columns("key"))
    return name
