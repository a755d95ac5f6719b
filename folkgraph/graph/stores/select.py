"""Which store a workspace uses."""

from folkgraph.graph.stores.embedded import EmbeddedStore
from folkgraph.graph.stores.store import Store
from folkgraph.workspace.workspace import Workspace


def open_store(workspace: Workspace) -> Store:
    return EmbeddedStore(workspace)
