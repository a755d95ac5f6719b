"""A graph's rows as published and as a store returns them, in one shape."""

from folkgraph.schema.graph import TABLES, Node
from tests.graphs import whole_graph


def ordered(rows):
    present = ({name: value for name, value in row.items() if value is not None} for row in rows)
    return sorted(present, key=lambda row: (row.get("id", ""), row.get("source", ""), row.get("target", "")))


def tables(ws):
    return {name: ordered(rows) for name, rows in whole_graph(ws).items()}


def stored(store):
    contents = {}
    for name, table in TABLES.items():
        if isinstance(table, Node):
            rows = [row["n"] for row in store.query(f"MATCH (n:{name}) RETURN n")]
        else:
            links = store.query(f"MATCH (a)-[r:{name}]->(b) RETURN a.id AS source, b.id AS target, r")
            rows = [row | row["r"] | {"r": None, "type": None} for row in links]
        contents[name] = ordered(rows)
    return contents
