"""What a workspace has published, and whether more is on its way."""

import json
from dataclasses import dataclass
from typing import Any

from folkgraph.graph.reader import Graph
from folkgraph.graph.stores.store import Store
from folkgraph.workspace.workspace import Workspace

#: The kinds of node that are counted, by their names in the plural.
COUNTED = {
    "entities": "Entity",
    "claims": "Claim",
    "statements": "Statement",
    "posts": "Post",
    "ratings": "Rating",
    "hypotheses": "Hypothesis",
}


@dataclass(frozen=True, slots=True)
class Status:
    store: str
    graph: str | None  # the hash of its content
    pending: bool
    counts: dict[str, int]
    posts_scanned: int
    funnel: dict[str, Any] | None


def is_pending(ws: Workspace, store: Store) -> bool:
    """Whether the store lacks something that the workspace has acknowledged."""
    return ws.pending() or store.pending()


def posts_scanned(graph: Graph) -> int:
    return int(graph.query("MATCH (e:Entity) RETURN max(e.posts_scanned) AS posts")[0]["posts"] or 0)


def status(ws: Workspace, graph: Graph) -> Status:
    folder = ws.graph_folder()
    return Status(
        store=graph.store.name,
        graph=folder.name if folder else None,
        pending=is_pending(ws, graph.store),
        counts={name: graph.count(kind) for name, kind in COUNTED.items()},
        posts_scanned=posts_scanned(graph),
        funnel=json.loads((folder / "provenance.json").read_bytes())["funnel"] if folder else None,
    )
