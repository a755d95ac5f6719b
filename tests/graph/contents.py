"""A graph's rows as published and as a store returns them, in one shape."""

from contextlib import closing

from folkgraph.graph.stores.select import open_store
from folkgraph.schema.graph import TABLES
from folkgraph.schema.tables import Node
from tests.graphs import whole_graph


def ordered(rows):
    present = ({name: value for name, value in row.items() if value is not None} for row in rows)
    return sorted(present, key=lambda row: (row.get("id", ""), row.get("source", ""), row.get("target", "")))


def tables(ws):
    return {name: ordered(rows) for name, rows in whole_graph(ws).items()}


def query(store, cypher, parameters=None, timeout=None):
    return store.snapshot().query(cypher, parameters, timeout).by_name()


def stored(store):
    contents = {}
    for name, table in TABLES.items():
        if isinstance(table, Node):
            rows = [row["n"] for row in query(store, f"MATCH (n:{name}) RETURN n")]
        else:
            links = query(
                store,
                f"MATCH (a:{table.source})-[r:{table.type}]->(b) RETURN a.id AS source, b.id AS target, r",
            )
            rows = [row | row["r"] | {"r": None, "type": None} for row in links]
        contents[name] = ordered(rows)
    return contents


def agree(ws):
    """Whether the store in use holds exactly the workspace's graph."""
    with closing(open_store(ws)) as store:
        assert stored(store) == tables(ws)
        return not (ws.pending() or store.pending())


def ask(ws, cypher, **parameters):
    """As `folkgraph cypher` runs it."""
    with closing(open_store(ws)) as store:
        return store.cypher(cypher, parameters)
