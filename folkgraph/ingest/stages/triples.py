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

_AT_ONCE = 100_000  # triples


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
    """What `work` makes of each entity's triples in a table, by id, with their analyses and embeddings."""
    counted = f"SELECT entity, count(*) AS size FROM {table} GROUP BY entity"
    # A query for each entity is slow, and one for all may not fit in memory.
    batches = run.db.execute(f"""
        SELECT list(entity ORDER BY entity), list(size ORDER BY entity)
        FROM (SELECT *, (sum(size) OVER (ORDER BY entity) - size) // {_AT_ONCE} AS batch FROM ({counted}))
        GROUP BY batch ORDER BY batch
    """).fetchall()
    done, total = 0, sum(sum(sizes) for _, sizes in batches)
    for entities, sizes in batches:
        its = f"FROM {table} WHERE entity BETWEEN {literal(entities[0])} AND {literal(entities[-1])}"
        rows = run.db.sql(f"FROM {analysed(f'({its})')} ORDER BY entity, id").to_arrow_table()
        found = run.db.sql(f"FROM embeddings SEMI JOIN ({its}) USING (key)").to_arrow_table()
        vectors = np.asarray(found["vector"].combine_chunks().flatten()).reshape(len(found), -1)
        places = pc.index_in(rows["key"], found["key"]).to_numpy()
        spans = [slice(end - size, end) for end, size in zip(accumulate(sizes), sizes, strict=True)]
        with closing(overlapping(partial(_on_span, work, rows, vectors, places), spans)) as results:
            for size, result in zip(sizes, results, strict=True):
                yield result
                run.progress(title, done := done + size, total)


def _on_span(
    work: Callable[[pa.Table, Floats], T], rows: pa.Table, vectors: Floats, places: Indices, span: slice
) -> T:
    return work(rows[span], vectors[places[span]])
