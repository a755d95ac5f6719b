"""The stored tables of many parts, as one."""

from collections.abc import Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from folkgraph.ingest.sources.stored import TABLES
from folkgraph.workspace.engine import literal

_ALIASES = """
    -- One file may give an author's name and another their number. A record that gives both ties them
    -- together, and so do two copies of one post.
    CREATE OR REPLACE TABLE aliases AS
    WITH known AS (
        SELECT key, nullif(author, account) AS author, account FROM stored_posts WHERE id_kind = 'native'
        UNION ALL SELECT key, nullif(author, account), account FROM stored_dropped WHERE id_kind = 'native'
    )
    FROM stored_accounts SELECT author, account
    UNION
    SELECT min(author), min(account) FROM known WHERE key IN (SELECT key FROM known WHERE author IS NULL)
    GROUP BY key HAVING min(author) = max(author) AND min(account) = max(account);

    -- People may share a name that they show. It then stands for none of their numbers.
    CREATE OR REPLACE VIEW numbers AS
    SELECT author, min(account) AS number FROM aliases GROUP BY author HAVING count(*) = 1;
    CREATE OR REPLACE VIEW signed_posts AS SELECT *, coalesce(account, number, author) AS person
    FROM stored_posts LEFT JOIN numbers USING (author);
"""


def open_parts(db: duckdb.DuckDBPyConnection, folders: Sequence[Path], posts: pa.Table | None = None) -> None:
    """Define `stored_<table>` for each table, `aliases`, and `signed_posts` with one `person` an author.

    `posts` are more rows, which are not stored.
    """
    for name, schema in TABLES.items():
        db.register(f"unstored_{name}", posts if name == "posts" and posts else schema.empty_table())
        rows = f"SELECT *, 0::UBIGINT AS part, 0 AS place FROM unstored_{name}"
        if files := [literal(file) for folder in folders for file in folder.glob(f"{name}.parquet")]:
            rows += f"""
                UNION ALL BY NAME SELECT *, file_index AS part, file_row_number AS place
                FROM read_parquet([{", ".join(files)}], union_by_name = true)"""
        db.execute(f"CREATE OR REPLACE VIEW stored_{name} AS {rows}")
    db.execute(_ALIASES)
