"""Which claims a filter chooses, for the work that reads the graph's tables and not a store."""

from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.reader import open_graph
from folkgraph.workspace.workspace import Workspace


def selected_claims(ws: Workspace, where: Where | None) -> list[str] | None:
    """The ids of the claims that pass a filter, in order; None, for all claims, where there is no filter."""
    if not where:
        return None
    with open_graph(ws, ws.settings.server.query_seconds) as graph:
        return graph.ids("Claim", where)
