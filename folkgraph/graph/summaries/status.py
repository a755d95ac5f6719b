"""What a workspace has published, and whether more is on its way."""

import json
from typing import Any

from folkgraph.graph.query.reader import Graph
from folkgraph.graph.stores.store import Store
from folkgraph.workspace.workspace import Workspace

#: The kinds of node that are counted, by their names in the plural.
COUNTED = {
    "entities": "Entity",
    "findings": "Finding",
    "claims": "Claim",
    "statements": "Statement",
    "mentions": "Mention",
    "posts": "Post",
    "ratings": "Rating",
    "hypotheses": "Hypothesis",
}


def is_pending(ws: Workspace, store: Store) -> bool:
    """Whether the store lacks something that the workspace has acknowledged."""
    return ws.pending() or store.pending()


def posts_scanned(graph: Graph) -> int:
    return int(graph.query("MATCH (e:Entity) RETURN max(e.posts_scanned) AS posts")[0]["posts"] or 0)


class Status:
    """Each part is worked out when it is asked for: the explorer asks for `graph` every few seconds."""

    def __init__(self, ws: Workspace, graph: Graph) -> None:
        self._ws, self._reader, self._folder = ws, graph, ws.graph_folder()
        self.store = graph.store.name
        self.graph = self._folder.name if self._folder else None  # the hash of its content

    @property
    def pending(self) -> bool:
        return is_pending(self._ws, self._reader.store)

    @property
    def counts(self) -> dict[str, int]:
        return {name: self._reader.count(kind) for name, kind in COUNTED.items()}

    @property
    def posts_scanned(self) -> int:
        return posts_scanned(self._reader)

    @property
    def funnel(self) -> Any:
        return json.loads((self._folder / "provenance.json").read_bytes())["funnel"] if self._folder else None


def status(ws: Workspace, graph: Graph) -> dict[str, Any]:
    """All the parts, by name."""
    found = Status(ws, graph)
    parts = ("store", "graph", "pending", "counts", "posts_scanned", "funnel")
    return {name: getattr(found, name) for name in parts}
