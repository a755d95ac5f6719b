"""Knowing a forgotten post again, however its file has been saved since.

Beside its id, a forgotten post leaves a trace among the tombstones: the hash of its wording, and its marks.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import reduce
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from folkgraph.ingest.sources.identity.copies import find_copies
from folkgraph.ingest.sources.identity.likeness import (
    MARKS,
    Marks,
    have_a_mark_in_common,
    may_be_one,
    together,
)
from folkgraph.ingest.sources.identity.parts import open_parts
from folkgraph.ingest.sources.stored import POSTS
from folkgraph.workspace.engine import rewrite

#: The ids and traces of forgotten posts, and the pseudonyms of forgotten authors.
Tombstones = tuple[set[str], set[str]]

_TRACE = "trace:"
_COPY = "hash(id, wording, author, created, nth)"  # stands for one stored row
_BY_AUTHOR = "author IN (FROM gone_authors) OR account IN (FROM gone_authors)"
#: An id without a trace was forgotten before its post was seen, or by version 0.1, whose ids may differ.
_IS_FORGOTTEN = rf"""
    id IN (FROM gone_ids) OR {_COPY} IN (FROM traced_copies) OR {_BY_AUTHOR}
    OR content IN (SELECT right(id, 16) FROM untraced WHERE starts_with(id, 'file:'))
    OR (id_kind <> 'native' OR platform <> 'reddit')
        AND row_id IN (
            SELECT regexp_extract(id, '^(?:x:|reddit:t1_)(\d{{10,}}|\D\w{{3,}})$', 1) FROM untraced
        )
    OR id_kind = 'native' AND row_id IN (SELECT regexp_extract(id, '^file:(.{{10,}})~', 1) FROM untraced)
"""


@dataclass(frozen=True)
class Meant:
    """What forgetting some posts and authors comes to."""

    posts: set[str]  # the ids that the stored posts have in the graph
    copies: set[str]  # the ids that they are stored under
    tombstones: Tombstones


def with_copies(
    db: duckdb.DuckDBPyConnection, parts: Sequence[Path], ids: set[str], authors: set[str]
) -> Meant:
    """The posts of these ids and authors, with every copy of them and every name of their authors."""
    open_parts(db, parts)
    _define_gone(db, ids, authors)
    db.execute("CREATE OR REPLACE VIEW remembered AS FROM signed_posts")
    find_copies(db)
    rows = db.execute(f"""
        WITH named AS (
            SELECT * EXCLUDE (copies), coalesce(new_id, winner) AS name FROM copies
            JOIN (SELECT post, id AS winner, copies FROM winners) USING (post) LEFT JOIN renamed USING (post)
            WHERE is_kept
        ),
        meant AS (
            SELECT post FROM named WHERE {_BY_AUTHOR} OR name IN (FROM gone_ids)
                OR id IN (FROM gone_ids EXCEPT SELECT id FROM named WHERE {_BY_AUTHOR})
        )
        SELECT name, wording, id, id IN (SELECT id FROM named ANTI JOIN meant USING (post)), nth, {MARKS}
        FROM named SEMI JOIN meant USING (post) ORDER BY ALL
    """).fetchall()
    posts, stored = {row[0] for row in rows}, {row[2] for row in rows}
    shared = {row[2] for row in rows if row[3]}  # with a post that stays, so only a trace can stand for them
    traces = {trace for _, copies in groupby(rows, itemgetter(0, 1)) for trace in _traces(list(copies))}
    everyone = {author for (author,) in db.execute("FROM gone_authors").fetchall()}
    return Meant(posts, stored, ((ids | posts | stored | traces) - shared, everyone))


def _traces(copies: list[tuple[Any, ...]]) -> Iterator[str]:
    """Each copy's trace has what the others know too, and the place of the copy that knows least."""
    marks = [Marks(*copy[5:]) for copy in copies]
    nth = min(zip(marks, copies, strict=True), key=lambda each: sum(map(bool, each[0])))[1][4]
    known = reduce(together, marks)
    for (_, wording, id, *_), own in zip(copies, marks, strict=True):
        yield _TRACE + json.dumps([id, wording, nth, *together(own, known)], default=str)


def define_remembered(db: duckdb.DuckDBPyConnection, tombstones: Tombstones) -> None:
    """The view `remembered`: the `signed_posts` that are not forgotten."""
    condition = _forgotten(db, tombstones) if any(tombstones) else "false"
    db.execute(f"CREATE OR REPLACE VIEW remembered AS FROM signed_posts WHERE ({condition}) IS NOT true")


def erase(db: duckdb.DuckDBPyConnection, part: Path, tombstones: Tombstones) -> None:
    """Rewrite a part without what is forgotten."""
    if (part / "posts.parquet").exists():
        open_parts(db, [part])
        rewrite(db, part / "posts.parquet", _forgotten(db, tombstones))
        for file in part.glob("dropped.parquet"):
            rewrite(db, file, _BY_AUTHOR)


def untraced(posts: set[str]) -> set[str]:
    """The forgotten ids that have no trace."""
    traces = {each for each in posts if each.startswith(_TRACE)}
    return posts - traces - {json.loads(trace.removeprefix(_TRACE))[0] for trace in traces}


def are_forgotten(db: duckdb.DuckDBPyConnection, posts: pa.Table, tombstones: Tombstones) -> pa.ChunkedArray:
    """For each post that has just been read, whether it is a copy of a forgotten one."""
    open_parts(db, [], posts.select(POSTS.names).append_column("position", pa.arange(0, len(posts))))
    condition = _forgotten(db, tombstones)
    return db.sql(f"SELECT ({condition}) IS true FROM stored_posts ORDER BY position").to_arrow_table()[0]


def _forgotten(db: duckdb.DuckDBPyConnection, tombstones: Tombstones) -> str:
    """An SQL condition that the stored rows of forgotten posts meet."""
    ids = {id for id in tombstones[0] if not id.startswith(_TRACE)}
    _define_gone(db, ids, tombstones[1])
    traces: dict[int, list[tuple[int | None, Marks]]] = defaultdict(list)
    for trace in tombstones[0] - ids:
        _, wording, nth, *fields = json.loads(trace.removeprefix(_TRACE))
        marks = Marks(*fields)
        traces[wording].append(
            (nth, marks._replace(created=fields[-1] and datetime.fromisoformat(fields[-1])))
        )
    _define(db, "untraced", untraced(tombstones[0]), pa.string())
    _define(db, "traced_wordings", traces, pa.uint64())
    worded_alike = db.execute(
        f"SELECT {_COPY}, wording, nth, {MARKS} FROM signed_posts WHERE wording IN (FROM traced_wordings)"
    )
    copies = [
        copy
        for copy, wording, nth, *fields in worded_alike.fetchall()
        if any(_is_traced(Marks(*fields), nth, *trace) for trace in traces[wording])
    ]
    _define(db, "traced_copies", copies, pa.uint64())
    return _IS_FORGOTTEN


def _is_traced(marks: Marks, nth: int | None, traced_nth: int | None, traced: Marks) -> bool:
    """Of equal rows that nothing else tells apart, only the one in the same place is the forgotten one."""
    return may_be_one(marks, traced) and (
        have_a_mark_in_common(marks, traced) or (nth or 1) == (traced_nth or 1)
    )


def _define_gone(db: duckdb.DuckDBPyConnection, ids: set[str], authors: set[str]) -> None:
    _define(db, "gone_ids", ids, pa.string())
    _define(db, "named_authors", authors, pa.string())
    db.execute("""
        CREATE OR REPLACE TABLE gone_authors AS
        WITH known AS (
            FROM named_authors UNION SELECT account FROM aliases WHERE author IN (FROM named_authors)
        )
        FROM known UNION SELECT author FROM aliases WHERE account IN (FROM known)
    """)


def _define(db: duckdb.DuckDBPyConnection, name: str, values: Iterable[object], type: pa.DataType) -> None:
    db.register(name, pa.table({"id": pa.array(list(values), type)}))
