"""The Cypher that publishing runs, made from the graph's schema.

What folkgraph writes carries the property `folkgraph`, a fingerprint of its content. Everything else is the
user's own. Each statement takes `$rows`, lists in the order of the table's columns that end with that
fingerprint, and returns how many it dealt with.
"""

import re
from functools import lru_cache

from folkgraph.graph.stores.neo4j.marker import WHILE_PUBLISHING
from folkgraph.schema.graph import NODES, RELATIONSHIPS, columns
from folkgraph.schema.tables import Node, Relationship

MARK = "folkgraph"

_EACH = f"{WHILE_PUBLISHING} UNWIND $rows AS row"
_COUNT = "RETURN count(*)"

# LadybugDB scans this column faster than it would use an index.
_INDEXED = [
    ("Claim", "entity"),
    *((node.name, part.name) for node in NODES for part in node.properties if part.indexed),
]


# A node's or a relationship's pattern with a label, less its closing bracket: `(n:Claim {id: i}`.
_LABELLED = re.compile(r"([(\[])(\w*)(:\w+(?: \{[^{}]*\})?)(?=[)\]])")


@lru_cache(maxsize=1024)
def without_additions(cypher: str) -> str:
    """One of folkgraph's own queries, blind to a user's nodes and relationships that carry its labels.

    >>> without_additions("MATCH (c)-[:ABOUT]->(e:Entity)")
    'MATCH (c)-[_10:ABOUT WHERE _10.folkgraph IS NOT NULL]->(e:Entity WHERE e.folkgraph IS NOT NULL)'
    """

    def marked(pattern: re.Match[str]) -> str:
        bracket, variable, label = pattern[1], pattern[2] or f"_{pattern.start()}", pattern[3]
        return f"{bracket}{variable}{label} WHERE {variable}.{MARK} IS NOT NULL"

    return _LABELLED.sub(marked, cypher)


@lru_cache(maxsize=1024)
def in_one_record(cypher: str) -> tuple[str, list[str]] | None:
    """One of folkgraph's own queries with its rows in one list, and its columns, if it ends in plain values.

    The driver takes longer over each record than Neo4j does over finding a node.

    >>> in_one_record("MATCH (c:Claim) RETURN c.id, c.text AS text")
    ('MATCH (c:Claim) RETURN collect([c.id, c.text])', ['c.id', 'text'])
    """
    start, _, returned = cypher.rpartition(" RETURN ")
    columns = [column.split(" AS ") for column in returned.split(", ")]
    if not all(re.fullmatch(r"[\w.]+", part) for column in columns for part in column):
        return None
    return f"{start} RETURN collect([{', '.join(column[0] for column in columns)}])", [
        column[-1] for column in columns
    ]


def essential_links(label: str) -> list[Relationship]:
    """A node comes and goes together with these, which saves a lookup."""
    return [link for link in RELATIONSHIPS if link.source == label and link.required]


def schema() -> list[str]:
    constraints = [
        f"CREATE CONSTRAINT folkgraph_{label} IF NOT EXISTS FOR (n:{label}) REQUIRE n.id IS UNIQUE"
        for label in ("Folkgraph", *(node.name for node in NODES))
    ]
    indexes = [
        f"CREATE INDEX folkgraph_{label}_{name} IF NOT EXISTS FOR (n:{label}) ON (n.{name})"
        for label, name in (*_INDEXED, ("Withdrawn", "id"))
    ]
    return constraints + indexes


def create_nodes(node: Node) -> str:
    """Each row goes on, after the fingerprint, with the target of each essential link."""
    links = list(enumerate(essential_links(node.name), start=len(node.properties) + 1))
    targets = " ".join(f"MATCH (t{place}:{link.target} {{id: row[{place}]}})" for place, link in links)
    paths = "".join(f", (n)-[:{link.type} {{{MARK}: 0}}]->(t{place})" for place, link in links)
    return f"{_EACH} {targets} CREATE (n:{node.name} {_properties(node)}){paths} {_COUNT}"


def update_nodes(node: Node) -> str:
    return f"{_EACH} MATCH (n:{node.name} {{id: row[0]}}) SET n += {_properties(node)} {_COUNT}"


def restore_nodes(node: Node) -> str:
    return f"""{_EACH} MATCH (n:Withdrawn {{id: row[0], withdrawn_from: '{node.name}'}})
        REMOVE n:Withdrawn, n.withdrawn_from SET n:{node.name}, n += {_properties(node)} {_COUNT}"""


def remove_nodes(node: Node) -> str:
    """A node that the user has added to stays as `:Withdrawn`, with its id and none of its words."""
    ours = [MARK, *columns(node.name)]
    blanks = ", ".join(f"n.`{name}`" for name in ours if name not in ("id", "name"))
    withdraw = f"""REMOVE n:{node.name}, {blanks}
        SET n:Withdrawn, n.withdrawn_from = '{node.name}', n.name = 'Withdrawn {node.name.lower()}'"""
    return f"""{_EACH} MATCH (n:{node.name} {{id: row[0]}})
        FOREACH (r IN [(n)-[r]->() WHERE r.{MARK} IS NOT NULL | r] | {_remove_link()})
        WITH n, size(labels(n)) > 1 OR {_annotated("n", ours)} OR EXISTS {{ (n)--() }} AS kept
        {_when("kept", withdraw)}
        {_when("NOT kept", "DELETE n")} {_COUNT}"""


def create_links(link: Relationship) -> str:
    return f"{_ends(link)} CREATE (a)-[:{link.type} {_properties(link)}]->(b) {_COUNT}"


def update_links(link: Relationship) -> str:
    return f"{_ours(link)} SET r += {_properties(link)} {_COUNT}"


def remove_links(link: Relationship) -> str:
    return f"{_ours(link)} {_remove_link()} {_COUNT}"


def read_fingerprints(table: Node | Relationship) -> str:
    """A page of what the database holds: the last id looked at, and keys with their fingerprints."""
    label = table.name if isinstance(table, Node) else table.source
    page = f"MATCH (a:{label}) WHERE a.id > $after WITH a ORDER BY a.id LIMIT $size"
    if isinstance(table, Node):
        return f"{page} RETURN max(a.id), collect(CASE WHEN a.{MARK} IS NOT NULL THEN [a.id, a.{MARK}] END)"
    return f"""{page} OPTIONAL MATCH (a)-[r:{table.type}]->(b:{table.target}) WHERE r.{MARK} IS NOT NULL
        RETURN max(a.id), collect(CASE WHEN r IS NOT NULL THEN [a.id, b.id, r.{MARK}] END)"""


def _ends(link: Relationship) -> str:
    return f"{_EACH} MATCH (a:{link.source} {{id: row[0]}}) MATCH (b:{link.target} {{id: row[1]}})"


def _ours(link: Relationship) -> str:
    # WITH makes the planner look both ends up. It might otherwise walk all of an entity's relationships.
    return f"{_ends(link)} WITH a, b, row MATCH (a)-[r:{link.type}]->(b) WHERE r.{MARK} IS NOT NULL"


def _remove_link() -> str:
    """Delete `r`. The user's properties on it move to a relationship of type WITHDRAWN."""
    ours = [MARK, *(property.name for link in RELATIONSHIPS for property in link.properties)]
    blanks = ", ".join(f"w.`{name}`" for name in ours)
    withdraw = f"""FOREACH (x IN [startNode(r)] | FOREACH (y IN [endNode(r)] |
        CREATE (x)-[w:WITHDRAWN]->(y) SET w = properties(r), w.withdrawn_from = type(r) REMOVE {blanks}))"""
    return f"{_when(_annotated('r', ours), withdraw)} DELETE r"


def _annotated(variable: str, ours: list[str]) -> str:
    return f"any(key IN keys({variable}) WHERE NOT key IN {ours})"


def _when(condition: str, update: str) -> str:
    return f"FOREACH (_ IN CASE WHEN {condition} THEN [1] ELSE [] END | {update})"


def _properties(table: Node | Relationship) -> str:
    """Times travel as text, which the driver packs much faster."""
    first = 0 if isinstance(table, Node) else 2
    values = [
        f"`{property.name}`: "
        + (f"localdatetime(row[{place}])" if property.type == "TIMESTAMP" else f"row[{place}]")
        for place, property in enumerate(table.properties, start=first)
    ]
    return f"{{{', '.join([*values, f'{MARK}: row[{first + len(values)}]'])}}}"
