"""Which store a workspace uses: Neo4j if one is configured or started, and otherwise the embedded one."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from folkgraph.graph.stores.neo4j.address import configured_address, private_address
from folkgraph.graph.stores.neo4j.private import PrivateServer
from folkgraph.graph.stores.store import Row, Snapshot, Store
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.workspace import PublicWorkspace, Workspace


def open_store(workspace: Workspace) -> Store:
    """Nothing is opened or connected to until it is needed."""
    if isinstance(workspace, PublicWorkspace):  # Neo4j holds the owner's graph alone
        return _embedded(workspace)
    return _StoreInUse(workspace)


def _embedded(workspace: Workspace) -> Store:
    from folkgraph.graph.stores.embedded import EmbeddedStore

    return EmbeddedStore(workspace)


class _StoreInUse:
    """Hands each call to the store in use, so that a running server follows `neo4j start` and `stop`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._configured = configured_address(workspace)
        self._private = PrivateServer(workspace)
        self._lock = threading.Lock()
        self._store: Store | None = None
        self._since: int | None = None

    @property
    def name(self) -> str:
        return "neo4j" if self._configured or self._private.in_use_since() else "embedded"

    def publish(self, folder: Path, previous: Path | None = None, progress: Progress = silent) -> None:
        self._present().publish(folder, previous, progress)

    def pending(self) -> bool:
        return self._present().pending()

    def snapshot(self) -> Snapshot:
        return self._present().snapshot()

    def cypher(self, query: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        return self._present().cypher(query, parameters)

    def close(self) -> None:
        with self._lock:
            self._release()

    def _present(self) -> Store:
        since = None if self._configured else self._private.in_use_since()
        with self._lock:
            if self._store is None or since != self._since:
                self._release()
                self._store, self._since = self._open(private=since is not None), since
            return self._store

    def _open(self, private: bool) -> Store:
        # Each engine takes a while to import, and a process needs only one.
        if address := private_address(self._private) if private else self._configured:
            from folkgraph.graph.stores.neo4j.store import Neo4jStore

            return Neo4jStore(self._workspace, address)
        return _embedded(self._workspace)

    def _release(self) -> None:
        if self._store:
            self._store.close()
        self._store = None
