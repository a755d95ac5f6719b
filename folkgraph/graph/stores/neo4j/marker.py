"""The one `(:Folkgraph)` node, which says who published to a database, what, and whether they finished."""

import secrets
from dataclasses import dataclass
from operator import ge

from folkgraph.graph.stores.neo4j.connection import Connection
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.graph import TABLES
from folkgraph.schema.tables import Node
from folkgraph.workspace.ledger.database import set_value
from folkgraph.workspace.workspace import Workspace

#: Every write starts with this, so a publish that another has overtaken writes nothing more.
WHILE_PUBLISHING = "MATCH (marker:Folkgraph {id: 'graph', token: $token})"

#: The ledger's value that changes after a publish has marked the database as unfinished, before it writes.
#: If a reader saw a whole graph, and finds this unchanged after a query, the answer came from that graph.
PUBLICATION = "publication"

_COUNTS = ", ".join(
    f"COUNT {{ (:{name}) }}"
    if isinstance(table, Node)
    else f"COUNT {{ (:{table.source})-[:{table.type}]->() }}"
    for name, table in TABLES.items()
)


@dataclass(frozen=True)
class Marker:
    token: str  # of the latest publish
    graph: str | None  # the content hash; None until that publish is finished
    sizes: list[int] | None  # the rows of each table


def read_marker(connection: Connection, workspace: Workspace) -> Marker | None:
    """The marker of a database that this workspace published to; None if nobody did, and else an error."""
    records = connection.read("MATCH (m:Folkgraph {id: 'graph'}) RETURN m.token, m.graph, m.sizes")
    if not records:
        return None
    marker = Marker(*records[0])
    with workspace.ledger.read() as ledger:
        if not ledger.execute("SELECT 1 FROM publications WHERE token = ?", [marker.token]).fetchone():
            raise taken(connection)
    return marker


def whole_graph(marker: Marker | None, counts: list[int]) -> str | None:
    """The hash of the graph in the database, unless it is unfinished or somebody has deleted from it."""
    if not marker or not marker.sizes or len(marker.sizes) != len(counts):
        return None
    return marker.graph if all(map(ge, counts, marker.sizes)) else None


def row_counts(connection: Connection) -> list[int]:
    """How many there are of each table's nodes or relationships, the user's too. Neo4j keeps count."""
    return list(connection.read(f"RETURN {_COUNTS}")[0])


def begin(connection: Connection, workspace: Workspace, seen: Marker | None) -> str:
    """Mark the database as being published to, and return this publish's token."""
    token = secrets.token_hex(8)
    with workspace.ledger.write() as ledger:
        ledger.execute("INSERT INTO publications VALUES (?)", [token])
    # Setting the name locks the node, so of two workspaces that saw the same marker only one goes on.
    claim = """MERGE (m:Folkgraph {id: 'graph'}) SET m.name = 'folkgraph'
        WITH m WHERE coalesce(m.token, '') = $seen
        SET m.token = $token, m.graph = null, m.sizes = null RETURN 1"""
    if not connection.write([claim], seen=seen.token if seen else "", token=token):
        raise taken(connection)
    with workspace.ledger.write() as ledger:
        set_value(ledger, PUBLICATION, token)
    return token


def finish(connection: Connection, token: str, graph: str, sizes: list[int]) -> None:
    done = f"{WHILE_PUBLISHING} SET marker.graph = $graph, marker.sizes = $sizes RETURN 1"
    if not connection.write([done], token=token, graph=graph, sizes=sizes):
        raise taken(connection)


def taken(connection: Connection) -> FolkgraphError:
    return FolkgraphError(
        f"another workspace, or a copy of this one, has published to Neo4j at {connection.address.uri}: use "
        "another database, or delete this one's :Folkgraph node to let this workspace replace its graph"
    )
