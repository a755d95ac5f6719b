"""Which claims an export or a corpus holds."""

from contextlib import closing

from folkgraph.graph.filters import Where, stored_value
from folkgraph.graph.reader import Graph
from folkgraph.graph.stores.select import open_store
from folkgraph.schema.errors import unknown
from folkgraph.workspace.workspace import Workspace


def selected_claims(ws: Workspace, where: Where | None) -> list[str] | None:
    """The ids of the claims that pass a filter, in order; None, for all claims, where there is no filter."""
    if not where:
        return None
    with closing(open_store(ws)) as store:
        graph = Graph(store)
        check_entities(graph, where)
        return graph.ids("Claim", where)


def check_entities(graph: Graph, where: Where | None) -> None:
    """Refuse a misspelt entity, which would otherwise look like one that nobody talks about."""
    tests = (where or {}).get("entity") or {}
    if named := [name for name in [tests.get("eq"), *(tests.get("in") or [])] if name]:
        known = graph.ids("Entity")
        for name in named:
            if known and stored_value("entity", name) not in known:
                raise unknown("entity", name, known)
