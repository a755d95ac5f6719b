"""What differs between the graph that a database holds and the next one, worked out in DuckDB."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from folkgraph.graph.stores.neo4j import statements
from folkgraph.graph.stores.neo4j.connection import Connection
from folkgraph.graph.stores.neo4j.marker import row_counts
from folkgraph.schema.graph import NODES, RELATIONSHIPS, TABLES, Node, Relationship, columns
from folkgraph.schema.progress import Progress
from folkgraph.workspace.engine import literal

Table = Node | Relationship

_PAGE_NODES = 20_000


@dataclass(frozen=True)
class Change:
    """Rows to send, in batches, to one Cypher statement."""

    cypher: str
    rows: str  # in SQL
    count: int


def hold_folder(db: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """Define `held_<table>`, keys and fingerprints, from the tables that the database was last given."""
    for table in TABLES.values():
        rows = _fingerprinted(table, folder)
        db.execute(f"CREATE VIEW held_{table.name} AS SELECT {_key(table)}, fingerprint FROM ({rows})")


def hold_database(db: duckdb.DuckDBPyConnection, connection: Connection, progress: Progress) -> None:
    """Define `held_<table>` by asking the database, whatever state it was left in."""
    counts = dict(zip(TABLES, row_counts(connection), strict=True))
    for done, table in enumerate(TABLES.values(), start=1):
        keys = _key(table).split(", ")
        db.execute(f"CREATE TABLE held_{table.name} ({' STRING, '.join(keys)} STRING, fingerprint INT64)")
        values = ", ".join(f"row[{place}]" for place in range(1, len(keys) + 2))
        insert = f"INSERT INTO held_{table.name} SELECT {values} FROM unnest(?::JSON::STRING[][]) AS _(row)"
        last = "" if counts[table.name] else None
        while last is not None:
            page = {"after": last, "size": _PAGE_NODES}
            last, rows = connection.read(statements.read_fingerprints(table), page)[0]
            if rows:
                db.execute(insert, [json.dumps(rows)])
        progress("Reading what Neo4j holds", done, len(TABLES))


def changes(db: duckdb.DuckDBPyConnection, folder: Path, withdrawn: list[list[str]]) -> list[Change]:
    """What takes the held graph to that in `folder`. Nothing is removed until all that is new is there.

    `withdrawn` has the label and id of each node that was kept for the user's sake, and may now return.
    """
    pairs = "SELECT row[1] AS label, row[2] AS id FROM unnest(?::JSON::STRING[][]) AS _(row)"
    db.execute(f"CREATE TABLE withdrawn AS {pairs}", [json.dumps(withdrawn)])
    for table in TABLES.values():
        _compare(db, table, folder)
    return [change for change in _all_changes(db) if change.count]


def sizes(db: duckdb.DuckDBPyConnection) -> list[int]:
    return [db.execute(f"SELECT count(*) FROM next_{table}").fetchall()[0][0] for table in TABLES]


def _compare(db: duckdb.DuckDBPyConnection, table: Table, folder: Path) -> None:
    """Define `next_<table>`, the rows, and `differing_<table>`, the keys that are new, changed or gone."""
    name, key = table.name, _key(table)
    returning = (
        f"id IN (SELECT id FROM withdrawn WHERE label = '{name}')" if isinstance(table, Node) else "false"
    )
    db.execute(f"""
        CREATE VIEW next_{name} AS {_fingerprinted(table, folder)};
        CREATE TABLE differing_{name} AS
        SELECT {key}, CASE WHEN next.fingerprint IS NULL THEN 'gone' WHEN held.fingerprint IS NOT NULL THEN 'changed'
            WHEN {returning} THEN 'returning' ELSE 'new' END AS state
        FROM next_{name} AS next FULL JOIN held_{name} AS held USING ({key})
        WHERE next.fingerprint IS DISTINCT FROM held.fingerprint
    """)


def _all_changes(db: duckdb.DuckDBPyConnection) -> Iterator[Change]:
    # Nodes come after those that their essential links lead to, and go before them.
    last = ("Claim", "Statement", "Rating")
    nodes = sorted(NODES, key=lambda node: last.index(node.name) if node.name in last else -1)
    for node in nodes:
        yield _change(db, statements.create_nodes(node), node, "new", links=statements.essential_links(node))
        yield _change(db, statements.restore_nodes(node), node, "returning")
        yield _change(db, statements.update_nodes(node), node, "changed")
    for link in RELATIONSHIPS:
        yield _change(db, statements.create_links(link), link, "new")
        yield _change(db, statements.update_links(link), link, "changed")
    for link in RELATIONSHIPS:
        yield _change(db, statements.remove_links(link), link, "gone")
    for node in reversed(nodes):
        yield _change(db, statements.remove_nodes(node), node, "gone")


def _change(
    db: duckdb.DuckDBPyConnection,
    cypher: str,
    table: Table,
    state: str,
    links: Sequence[Relationship] = (),
) -> Change:
    """The rows in a state, with the targets of their `links`."""
    keys = f"SELECT {_key(table)} FROM differing_{table.name} WHERE state = '{state}'"
    if isinstance(table, Relationship) and table.name in statements.ESSENTIAL:
        # The others come or go with their source.
        keys += f" AND source NOT IN (SELECT id FROM differing_{table.source} WHERE state = '{state}')"
    (count,) = db.execute(f"SELECT count(*) FROM ({keys})").fetchall()[0]
    if state == "gone":
        return Change(cypher, keys, count)
    values = [
        f"replace(next.{name}::STRING, ' ', 'T')" if type == "TIMESTAMP" else f'next."{name}"'
        for name, type in columns(table.name).items()
    ]
    values += ["next.fingerprint", *(f"next_{link.name}.target" for link in links)]
    joins = "".join(f" LEFT JOIN next_{link.name} ON next_{link.name}.source = id" for link in links)
    chosen = f"FROM next_{table.name} SEMI JOIN ({keys}) USING ({_key(table)})"
    return Change(cypher, f"SELECT {', '.join(values)} FROM ({chosen}) AS next{joins}", count)


def _key(table: Table) -> str:
    return "id" if isinstance(table, Node) else "source, target"


def _fingerprinted(table: Table, folder: Path) -> str:
    # Neo4j keeps an integer of 35 bits in the record of its key.
    values = ", ".join(f'"{property.name}"' for property in table.properties)
    fingerprint = f"hash({values}) >> 29" if values else "0"
    file = literal(folder / f"{table.name}.parquet")
    return f"SELECT *, ({fingerprint})::INT64 AS fingerprint FROM read_parquet({file})"
