"""Neo4j as the store."""

import time
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import neo4j.graph
import neo4j.time

from folkgraph.graph.stores.neo4j.address import Address
from folkgraph.graph.stores.neo4j.connection import Connection
from folkgraph.graph.stores.neo4j.marker import Marker, read_marker, row_counts, whole_graph
from folkgraph.graph.stores.neo4j.statements import MARK, without_additions
from folkgraph.graph.stores.store import Query, Row
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.workspace import Workspace

# How long queries rely on a look at whose graph the database holds.
_TRUSTED_SECONDS = 1.0

_SCALARS = {str, int, float, bool, type(None)}


class Neo4jStore:
    name = "neo4j"

    def __init__(self, workspace: Workspace, address: Address) -> None:
        self._workspace = workspace
        self._connection = Connection(address)
        self._trusted_until = 0.0
        self._has_additions = True

    def publish(self, folder: Path, previous: Path | None = None, progress: Progress = silent) -> None:
        from folkgraph.graph.stores.neo4j.publishing import publish_tables  # readers need no DuckDB

        publish_tables(self._connection, self._workspace, folder, previous is not None, progress)

    def pending(self) -> bool:
        marker, folder = read_marker(self._connection, self._workspace), self._workspace.graph_folder()
        return folder is not None and whole_graph(self._connection, marker) != folder.name

    def snapshot(self, additions: bool = False) -> Query:
        """Neo4j holds one version, which a publish changes in place."""
        if time.monotonic() > self._trusted_until:
            self._inspect()
            self._trusted_until = time.monotonic() + _TRUSTED_SECONDS
        return partial(self._query, self._has_additions and not additions)

    def close(self) -> None:
        self._connection.close()

    def _query(
        self,
        sifted: bool,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        timeout: float | None = None,
    ) -> list[Row]:
        records = self._connection.read(without_additions(cypher) if sifted else cypher, parameters, timeout)
        names = records[0].keys() if records else []
        return [dict(zip(names, map(_plain, record), strict=True)) for record in records]

    def _inspect(self) -> None:
        pending, folder = self._workspace.pending(), self._workspace.graph_folder()
        marker = read_marker(self._connection, self._workspace)
        self._refuse_stale(marker, pending, folder)
        # Sifting costs Neo4j its instant counts, so it is done only where there is something to sift out.
        if marker and marker.sizes:
            self._has_additions = row_counts(self._connection) != marker.sizes

    def _refuse_stale(self, marker: Marker | None, pending: bool, folder: Path | None) -> None:
        """A publish that is under way or cut off shows as pending. Any other difference would go unseen."""
        if folder is None or (marker and (pending or marker.graph in (None, folder.name))):
            return
        if marker and (self._workspace.pending() or self._workspace.graph_folder() != folder):
            return  # a publish began or ended in the meantime
        raise FolkgraphError(
            f"Neo4j at {self._connection.address.uri} does not hold this workspace's present graph: "
            "run folkgraph build to publish it"
        )


def _plain(value: Any) -> Any:
    if type(value) in _SCALARS:
        return value
    match value:
        case list():
            return [_plain(item) for item in value]
        case dict():
            return {name: _plain(item) for name, item in value.items()}
        case neo4j.graph.Node():
            return _properties(value)
        case neo4j.graph.Relationship():
            return {"type": value.type, **_properties(value)}
        case neo4j.graph.Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return _plain([value.start_node, *(part for step in steps for part in step)])
        case neo4j.time.DateTime() | neo4j.time.Date() | neo4j.time.Time():
            return value.to_native()
    return str(value)  # a duration, a point or bytes


def _properties(entity: neo4j.graph.Entity) -> dict[str, Any]:
    return {name: _plain(item) for name, item in entity.items() if name != MARK}
