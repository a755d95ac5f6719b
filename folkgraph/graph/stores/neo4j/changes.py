"""What differs between the graph that a database holds and the next one, worked out in DuckDB.

Only keys and fingerprints are compared. Whole rows are read a slice of a file at a time, as they are sent.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import duckdb

from folkgraph.graph.stores.neo4j import statements
from folkgraph.graph.stores.neo4j.connection import Connection
from folkgraph.graph.stores.neo4j.marker import row_counts
from folkgraph.schema.graph import NODES, RELATIONSHIPS, TABLES, columns
from folkgraph.schema.progress import Progress
from folkgraph.schema.tables import Node, Relationship
from folkgraph.workspace.engine import literal

Table = Node | Relationship

PAGE_NODES = 20_000
SLICE_ROWS = 122_880  # a row group of DuckDB's


@dataclass(frozen=True)
class Change:
    """The rows of a table that are in one state, and the Cypher that deals with them."""

    cypher: str
    table: Table
    state: str  # new, returning, changed or gone

    def count(self, db: duckdb.DuckDBPyConnection) -> int:
        return int(db.execute(f"SELECT count(*) FROM ({self._keys()})").fetchall()[0][0])

    def batches(self, db: duckdb.DuckDBPyConnection, size: int) -> Iterator[list[Any]]:
        for query in [self._keys()] if self.state == "gone" else self._slices(db):
            result = db.execute(query)
            while rows := result.fetchmany(size):
                yield rows

    def _keys(self) -> str:
        table = self.table
        keys = f"SELECT {_key(table)}, place FROM differing_{table.name} WHERE state = '{self.state}'"
        if isinstance(table, Relationship) and table.required:
            # The others come or go with their source.
            keys += (
                f" AND source NOT IN (SELECT id FROM differing_{table.source} WHERE state = '{self.state}')"
            )
        return keys

    def _slices(self, db: duckdb.DuckDBPyConnection) -> Iterator[str]:
        table = self.table
        created = isinstance(table, Node) and self.state == "new"
        links = [link.name for link in statements.essential_links(table.name)] if created else []
        targets = "".join(f", next_{link}.target AS {link}" for link in links)
        joins = "".join(f" LEFT JOIN next_{link} ON next_{link}.source = id" for link in links)
        db.execute(
            f"CREATE OR REPLACE TABLE chosen AS SELECT keys.place{targets} FROM ({self._keys()}) keys{joins}"
        )
        values = [
            f"replace({name}::STRING, ' ', 'T')" if type == "TIMESTAMP" else f'"{name}"'
            for name, type in columns(table.name).items()
        ]
        for (number,) in db.execute(
            f"SELECT DISTINCT place // {SLICE_ROWS} FROM chosen ORDER BY 1"
        ).fetchall():
            within = f"WHERE place >= {number * SLICE_ROWS} AND place < {(number + 1) * SLICE_ROWS}"
            # In the order of the file, which keeps an entity's claims on neighbouring pages.
            yield f"""SELECT {", ".join([*values, "fingerprint", *links])}
                FROM (FROM next_{table.name} {within}) JOIN (FROM chosen {within}) USING (place)
                ORDER BY place"""


def hold_folder(db: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """Define `held_<table>`, keys and fingerprints, from the tables that the database was last given."""
    for table in TABLES.values():
        db.execute(f"CREATE VIEW held_{table.name} AS {_fingerprinted(table, folder)}")


def hold_database(db: duckdb.DuckDBPyConnection, connection: Connection, progress: Progress) -> None:
    """Define `held_<table>` by asking the database, whatever state it was left in."""
    for done, (table, count) in enumerate(zip(TABLES.values(), row_counts(connection), strict=True), start=1):
        keys = _key(table).split(", ")
        db.execute(f"CREATE TABLE held_{table.name} ({' STRING, '.join(keys)} STRING, fingerprint INT64)")
        values = ", ".join(f"row[{place}]" for place in range(1, len(keys) + 2))
        insert = f"INSERT INTO held_{table.name} SELECT {values} FROM unnest(?::JSON::STRING[][]) AS _(row)"
        last = "" if count else None
        while last is not None:
            page = {"after": last, "size": PAGE_NODES}
            last, rows = connection.read(statements.read_fingerprints(table), page)[0]
            if rows:
                db.execute(insert, [json.dumps(rows)])
        progress("Reading what Neo4j holds", done, len(TABLES))


def compare(db: duckdb.DuckDBPyConnection, folder: Path, withdrawn: list[list[str]]) -> None:
    """Define `next_<table>`, the rows in `folder`, and `differing_<table>`, the keys that need a write.

    `withdrawn` has the label and id of each node that was kept for the user's sake, and may now return.
    """
    pairs = "SELECT row[1] AS label, row[2] AS id FROM unnest(?::JSON::STRING[][]) AS _(row)"
    db.execute(f"CREATE TABLE withdrawn AS {pairs}", [json.dumps(withdrawn)])
    for name, table in TABLES.items():
        known = (
            f"id IN (SELECT id FROM withdrawn WHERE label = '{name}')" if isinstance(table, Node) else "false"
        )
        db.execute(f"""
            CREATE VIEW next_{name} AS {_fingerprinted(table, folder)};
            CREATE TABLE differing_{name} AS
            SELECT {_key(table)}, next.place, CASE
                WHEN next.fingerprint IS NULL THEN 'gone' WHEN held.fingerprint IS NOT NULL THEN 'changed'
                WHEN {known} THEN 'returning' ELSE 'new'
            END AS state
            FROM next_{name} AS next FULL JOIN held_{name} AS held USING ({_key(table)})
            WHERE next.fingerprint IS DISTINCT FROM held.fingerprint
        """)


def changes() -> Iterator[Change]:
    """In an order that removes nothing until all that is new is there."""
    # Nodes come after those that their essential links lead to, and go before them.
    needs = {node.name: [link.target for link in statements.essential_links(node.name)] for node in NODES}
    order = list(TopologicalSorter(needs).static_order())
    nodes = sorted(NODES, key=lambda node: order.index(node.name))
    for node in nodes:
        yield Change(statements.create_nodes(node), node, "new")
        yield Change(statements.restore_nodes(node), node, "returning")
        yield Change(statements.update_nodes(node), node, "changed")
    for link in RELATIONSHIPS:
        yield Change(statements.create_links(link), link, "new")
        yield Change(statements.update_links(link), link, "changed")
    for link in RELATIONSHIPS:
        yield Change(statements.remove_links(link), link, "gone")
    for node in reversed(nodes):
        yield Change(statements.remove_nodes(node), node, "gone")


def sizes(db: duckdb.DuckDBPyConnection) -> list[int]:
    return [db.execute(f"SELECT count(*) FROM next_{table}").fetchall()[0][0] for table in TABLES]


def _key(table: Table) -> str:
    return "id" if isinstance(table, Node) else "source, target"


def _fingerprinted(table: Table, folder: Path) -> str:
    # Neo4j keeps an integer of 35 bits in the same eight bytes as its name.
    values = ", ".join(f'"{property.name}"' for property in table.properties)
    fingerprint = f"hash({values}) >> 29" if values else "0"
    rows = f"read_parquet({literal(folder / f'{table.name}.parquet')})"
    return f"SELECT *, ({fingerprint})::INT64 AS fingerprint, file_row_number AS place FROM {rows}"
