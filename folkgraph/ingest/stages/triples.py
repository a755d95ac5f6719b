"""The distinct triples that posts assert, as sentences and as vectors."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import pyarrow as pa

from folkgraph.english.verbalize import verbalize
from folkgraph.ingest.rows import TRIPLE, triples_in
from folkgraph.ingest.stage import Run
from folkgraph.models.backends.interface import Floats
from folkgraph.workspace.engine import literal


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
    run.db.execute(
        "CREATE VIEW triples AS SELECT * RENAME (wording AS text), md5(wording) AS key FROM worded"
    )


def with_wordings(rows: pa.Table) -> pa.Table:
    return rows.append_column("wording", pa.array(map(verbalize, triples_in(rows)), pa.string()))


def with_column(
    rows: pa.Table, name: str, type: pa.DataType, function: Callable[[str], object], source: str
) -> pa.Table:
    return rows.append_column(name, pa.array(map(cache(function), rows[source].to_pylist()), type))


def by_entity(run: Run, table: str, title: str) -> Iterator[tuple[pa.Table, Floats]]:
    """Each entity's rows of a table of triples, by id, with their embeddings. It also makes `vectors`."""
    # In this order, one entity's vectors can be read without the others'.
    run.db.execute(f"""
        CREATE TABLE vectors AS
        SELECT entity, id, vector FROM {table} JOIN embeddings USING (key) ORDER BY entity
    """)
    ordered = run.db.sql(f"FROM {table} ORDER BY entity, id").to_arrow_table()
    sizes = run.db.execute(f"SELECT entity, count(*) FROM {table} GROUP BY entity ORDER BY entity").fetchall()
    start = 0
    for entity, size in sizes:
        run.progress(title, start, len(ordered))
        vectors = run.db.sql(f"SELECT vector FROM vectors WHERE entity = {literal(entity)} ORDER BY id")
        flat = vectors.to_arrow_table()["vector"].combine_chunks().flatten()
        yield ordered.slice(start, size), np.array(flat).reshape(size, -1)
        start += size
    if start:
        run.progress(title, start, start)
