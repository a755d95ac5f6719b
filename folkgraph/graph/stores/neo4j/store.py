"""Neo4j as the store.

Neo4j holds one version of the graph, which a publish changes in place. From the first change until the ledger
commits, and after a publish that was cut off, queries are answered from the tables of the last whole graph.
"""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import neo4j.graph
import neo4j.time

from folkgraph.graph.stores.ledger_watch import LedgerWatch
from folkgraph.graph.stores.neo4j.address import Address
from folkgraph.graph.stores.neo4j.connection import Connection
from folkgraph.graph.stores.neo4j.marker import PUBLICATION, Marker, read_marker, row_counts, whole_graph
from folkgraph.graph.stores.neo4j.statements import MARK, in_one_record, without_additions
from folkgraph.graph.stores.store import Answer, Row, Snapshot
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.workspace import Workspace

if TYPE_CHECKING:
    from folkgraph.graph.stores.embedded import EmbeddedStore

# The ledger tells of this workspace's publishes at once. What others did to the database is seen this late.
_TRUSTED_SECONDS = 1.0

_SCALARS = {str, int, float, bool, type(None)}


@dataclass(frozen=True)
class _State:
    """What one look at the ledger, and then at the database, found."""

    publication: str | None  # the last that had begun to write
    graph: str | None  # the hash of the workspace's graph
    is_unfinished: bool  # a publish is under way, or was cut off
    holds_graph: bool
    has_additions: bool
    trusted_until: float


class Neo4jStore:
    name = "neo4j"

    def __init__(self, workspace: Workspace, address: Address) -> None:
        self._workspace, self._graphs = workspace, workspace.folder("graphs")
        self._connection = Connection(address)
        self._ledger = LedgerWatch(workspace.ledger)
        self._state: _State | None = None

    def publish(self, folder: Path, previous: Path | None = None, progress: Progress = silent) -> None:
        from folkgraph.graph.stores.neo4j.publishing import publish_tables  # readers need no DuckDB

        publish_tables(self._connection, self._workspace, folder, previous is not None, progress)

    def pending(self) -> bool:
        marker, folder = read_marker(self._connection, self._workspace), self._workspace.graph_folder()
        return folder is not None and whole_graph(marker, row_counts(self._connection)) != folder.name

    def snapshot(self) -> Snapshot:
        state = self._state
        is_fresh = state and time.monotonic() < state.trusted_until and self._still_stands(state)
        if not (state and is_fresh and state.graph == self._ledger.value("graph")):
            state = self._state = self._inspect()
        return Snapshot(state.graph, self._graphs, partial(self._query_whole_graph, state))

    def cypher(self, query: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        """Only Neo4j knows its dialect and the user's additions, so this waits for a publish to end."""
        state = self._inspect()
        if not state.is_unfinished and (
            answer := self._undisturbed(state, partial(self._answer, query, parameters))
        ):
            return answer.by_name()
        with self._workspace.lock("publish"):
            if self._inspect().is_unfinished:
                raise FolkgraphError(
                    f"a publish to Neo4j at {self._connection.address.uri} was cut off: "
                    "run folkgraph build to finish it"
                )
            return self._answer(query, parameters).by_name()

    def close(self) -> None:
        self._connection.close()
        self._ledger.close()
        if embedded := vars(self).pop("_embedded", None):
            embedded.close()

    @cached_property
    def _embedded(self) -> "EmbeddedStore":
        from folkgraph.graph.stores.embedded import EmbeddedStore

        return EmbeddedStore(self._workspace)

    def _query_whole_graph(
        self,
        state: _State,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        timeout: float | None = None,
    ) -> Answer:
        if state.holds_graph and self._still_stands(state):
            # Leaving the user's additions out costs Neo4j its instant counts.
            ours = without_additions(cypher) if state.has_additions else cypher
            if answer := self._undisturbed(state, partial(self._gathered, ours, parameters, timeout)):
                return answer
        return self._embedded.snapshot_of(state.graph).query(cypher, parameters, timeout)

    def _undisturbed(self, state: _State, read: Callable[[], Answer]) -> Answer | None:
        """The answer, or None if a publish began to write before it was complete."""
        try:
            answer = read()
        except FolkgraphError:  # such as a node that was deleted while it was read
            if self._still_stands(state):
                raise
            return None
        return answer if self._still_stands(state) else None

    def _answer(
        self, cypher: str, parameters: Mapping[str, Any] | None, timeout: float | None = None
    ) -> Answer:
        records = self._connection.read(cypher, parameters, timeout)
        names = records[0].keys() if records else []
        return Answer(names, [list(map(_plain, record)) for record in records])

    def _gathered(self, cypher: str, parameters: Mapping[str, Any] | None, timeout: float | None) -> Answer:
        if not (rewritten := in_one_record(cypher)):
            return self._answer(cypher, parameters, timeout)
        [[rows]] = self._connection.read(rewritten[0], parameters, timeout)
        return Answer(
            rewritten[1], [row if _SCALARS.issuperset(map(type, row)) else _plain(row) for row in rows]
        )

    def _still_stands(self, state: _State) -> bool:
        return self._ledger.value(PUBLICATION) == state.publication

    def _inspect(self) -> _State:
        publication, pending = self._ledger.value(PUBLICATION), self._workspace.pending()
        graph = self._ledger.value("graph")
        marker, counts = read_marker(self._connection, self._workspace), row_counts(self._connection)
        self._refuse_stale(marker, pending, graph)
        return _State(
            publication,
            graph,
            is_unfinished=marker is not None and marker.graph is None,
            holds_graph=whole_graph(marker, counts) == graph and (graph is not None or marker is None),
            has_additions=marker is None or counts != marker.sizes,
            trusted_until=time.monotonic() + _TRUSTED_SECONDS,
        )

    def _refuse_stale(self, marker: Marker | None, pending: bool, graph: str | None) -> None:
        """A publish that is under way or cut off shows as pending. Any other difference would go unseen."""
        if graph is None or (marker and (pending or marker.graph in (None, graph))):
            return
        if marker and (self._workspace.pending() or self._ledger.value("graph") != graph):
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
