"""The distinct triples that posts assert, as sentences."""

import pyarrow as pa

from folkgraph.english.verbalize import verbalize
from folkgraph.ingest.rows import TRIPLE, triples_in
from folkgraph.ingest.stage import Run
from folkgraph.ingest.stages.analyses import to_analyse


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
