"""The distinct triples that posts assert, as sentences and as vectors."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from folkgraph.english.verbalize import verbalize
from folkgraph.ingest.clustering.neighbours import Indices
from folkgraph.ingest.rows import TRIPLE, triples_in
from folkgraph.ingest.stage import Run
from folkgraph.ingest.stages.analyses import analysed, to_analyse
from folkgraph.models.backends.interface import Floats
from folkgraph.workspace.engine import literal
from folkgraph.workspace.executor import overlapping

T = TypeVar("T")

#: About so many triples are read at once, and worked on at once. An entity is never divided.
_READ_AT_ONCE, _AT_ONCE = 100_000, 12_000


def word(run: Run) -> None:
    """Each triple in its commonest spelling. Its `weight` is the number of posts that assert it."""
    rows = run.db.sql(f"""
        WITH asserted AS (FROM found WHERE stance = 'asserts'), spellings AS (
            SELECT triple AS id, {TRIPLE}, count(*) AS uses FROM asserted GROUP BY ALL
        ), weights AS (
            SELECT triple AS id, count(DISTINCT post) AS weight, bool_or(complete) AS complete
            FROM asserted GROUP BY triple
        )
        SELECT * EXCLUDE (uses) FROM spellings JOIN weights USING (id)
        QUALIFY row_number() OVER (PARTITION BY id ORDER BY uses DESC, {TRIPLE}) = 1
    """).to_arrow_table()
    run.define("worded", with_wordings(rows))
    run.db.execute(f"""
        CREATE VIEW triples AS SELECT * RENAME (wording AS text), md5(wording) AS key FROM worded;
        CREATE VIEW spelt AS {to_analyse("triples")};
    """)


def with_wordings(rows: pa.Table) -> pa.Table:
    return rows.append_column("wording", pa.array(map(verbalize, triples_in(rows)), pa.string()))


def by_entity(run: Run, table: str, title: str, work: Callable[[pa.Table, Floats], T]) -> Iterator[T]:
    """What `work` makes of each few entities' triples in a table, with their analyses and embeddings."""
    counted = f"SELECT entity, count(*) AS size FROM {table} GROUP BY entity"
    # A query for each entity is slow, and one for all may not fit in memory.
    batches = run.db.execute(f"""
        SELECT list(entity ORDER BY entity), list(size ORDER BY entity)
        FROM (SELECT *, sum(size) OVER (ORDER BY entity) - size AS start FROM ({counted}))
        GROUP BY start // {_READ_AT_ONCE} ORDER BY min(start)
    """).fetchall()
    done, total = 0, sum(sum(sizes) for _, sizes in batches)
    for entities, sizes in batches:
        its = f"FROM {table} WHERE entity BETWEEN {literal(entities[0])} AND {literal(entities[-1])}"
        rows = run.db.sql(f"FROM {analysed(f'({its})')} ORDER BY entity, id").to_arrow_table()
        found = run.db.sql(f"FROM embeddings SEMI JOIN ({its}) USING (key)").to_arrow_table()
        vectors = np.asarray(found["vector"].combine_chunks().flatten()).reshape(len(found), -1)
        places = pc.index_in(rows["key"], found["key"]).to_numpy()
        spans = list(_spans(sizes))
        with closing(overlapping(partial(_on_span, work, rows, vectors, places), spans)) as results:
            for span, result in zip(spans, results, strict=True):
                yield result
                run.progress(title, done := done + span.stop - span.start, total)


def _spans(sizes: list[int]) -> Iterator[slice]:
    """
    >>> [(span.start, span.stop) for span in _spans([5_000, 9_000, 30_000, 2])]
    [(0, 14000), (14000, 44000), (44000, 44002)]
    """
    start, total = 0, sum(sizes)
    for end in accumulate(sizes):
        if end - start >= _AT_ONCE or end == total:
            yield slice(start, end)
            start = end


def _on_span(
    work: Callable[[pa.Table, Floats], T], rows: pa.Table, vectors: Floats, places: Indices, span: slice
) -> T:
    return work(rows[span], vectors[places[span]])
