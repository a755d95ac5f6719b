"""A graph's tables as Parquet files, and the hash of their content."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import duckdb

from folkgraph.schema.graph import TABLES, columns
from folkgraph.schema.identifiers import digest
from folkgraph.schema.tables import Node
from folkgraph.workspace.engine import literal

#: Claims lie in the order most often asked for, and their evidence in theirs, so a query reads few pages.
_ORDERS = {
    "Claim": "ORDER BY entity, voices DESC, id",
    "Finding": "ORDER BY entity, voices DESC, id",
    "Statement": "LEFT JOIN (SELECT statement AS id, place FROM places) USING (id) ORDER BY place, id",
    "Post": """LEFT JOIN (SELECT post AS id, min(place) AS place FROM places GROUP BY post) USING (id)
        ORDER BY place, id""",
}
_PLACES = """
    CREATE TEMP TABLE IF NOT EXISTS places AS
    SELECT s.source AS statement, f.target AS post,
           row_number() OVER (ORDER BY c.entity, c.voices DESC, c.id, s.source) AS place
    FROM SUPPORTS s JOIN Claim c ON c.id = s.target JOIN FOUND_IN f ON f.source = s.source
"""


def write_tables(db: duckdb.DuckDBPyConnection, tables: Iterable[str], folder: Path) -> Iterator[Path]:
    """Each table's file, as soon as it is written."""
    folder.mkdir()
    for table in tables:
        key = "id" if isinstance(TABLES[table], Node) else "source, target"
        order, file = _ORDERS.get(table, f"ORDER BY {key}"), folder / f"{table}.parquet"
        if "places" in order:
            db.execute(_PLACES)
        db.execute(f"COPY ({_typed(table)} {order}) TO {literal(file)}")
        yield file


def content_hash(db: duckdb.DuckDBPyConnection) -> str:
    return digest(*db.execute(f"SELECT unnest([{', '.join(map(_checksum, TABLES))}])").fetchall())


def _checksum(table: str) -> str:
    """A sum of row hashes, which does not depend on the order of the rows."""
    cells = ", ".join(f'coalesce("{name}"::STRING, chr(30))' for name in columns(table))
    return f"(SELECT sum(md5_number_lower(concat_ws(chr(31), {cells}))) FROM ({_typed(table)}))"


def _typed(table: str) -> str:
    selected = ", ".join(f'"{name}"::{type} AS "{name}"' for name, type in columns(table).items())
    return f'SELECT {selected} FROM "{table}"'
