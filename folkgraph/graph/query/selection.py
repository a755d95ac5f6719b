"""Which claims an export or a corpus holds."""

from typing import Any

from folkgraph.graph.query.filters import Where, stored_value
from folkgraph.graph.query.reader import Graph, open_graph
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.workspace.workspace import Workspace

_MOST_ALIASES = 100  # each takes a search of the catalogue


def selected_claims(ws: Workspace, where: Where | None) -> list[str] | None:
    """The ids of the claims that pass a filter, in order; None, for all claims, where there is no filter."""
    if not where:
        return None
    with open_graph(ws, ws.settings.server.query_seconds) as graph:
        return graph.ids("Claim", with_entity_ids(graph, where))


def with_entity_ids(graph: Graph, where: Where | None) -> dict[str, Any]:
    """The filter with an id for each entity that it names in another way, as "Jews" or "Germany".

    One that the graph lacks is refused, since it would look like a group that nobody talks about.
    """
    tests = dict((where or {}).get("entity") or {})
    if not ((tests.get("eq") or tests.get("in")) and (ids := graph.ids("Entity"))):
        return dict(where or {})
    if tests.get("eq"):
        tests["eq"] = _entity_id(tests["eq"], ids)
    if tests.get("in"):
        if len(names := dict.fromkeys(tests["in"])) > len(ids) + _MOST_ALIASES:
            raise FolkgraphError(f"the filter names {len(names):,} entities, and the graph has {len(ids):,}")
        tests["in"] = [_entity_id(name, ids) for name in names]
    return {**(where or {}), "entity": tests}


def _entity_id(name: str, ids: list[str]) -> str:
    if (id := stored_value("entity", name)) in ids:
        return str(id)
    from folkgraph.groups.catalogue import catalogue, find

    known = catalogue()
    if entity := find(name, (known[id] for id in ids if id in known)):
        return entity.id
    if entity := find(name, known.values()):
        remedy = f"run folkgraph entities add {entity.id}, and then folkgraph build"
        raise FolkgraphError(f"the graph has no entity {entity.id!r}: {remedy}")
    raise unknown("entity", name, ids)
