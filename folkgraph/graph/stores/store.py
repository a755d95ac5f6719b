"""What every store does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent

Row = dict[str, Any]

READ_ONLY = "a query can only read the graph, which is published from the workspace"
TOO_SLOW = "the request took longer than query_seconds under [server] allows"


class QueryError(FolkgraphError):
    """The store was reached, and did not accept or finish a query."""


class Answer(NamedTuple):
    names: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def by_name(self) -> list[Row]:
        return [dict(zip(self.names, row, strict=True)) for row in self.rows]


class Query(Protocol):
    def __call__(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, timeout: float | None = None
    ) -> Answer:
        """Run one query that only reads, for at most `timeout` seconds.

        Values are plain Python. A time is a naive `datetime` in UTC, a node is a dict of its properties
        that are not null, a relationship is the same with its `type`, and a path is a list of both.
        """


@dataclass(frozen=True)
class Snapshot:
    """One version of the graph, to which its queries keep while others are published."""

    version: str | None  # the hash that names its folder; None before the first publish
    graphs: Path  # where that folder is
    query: Query

    @property
    def folder(self) -> Path | None:
        return self.graphs / self.version if self.version else None


class Store(Protocol):
    """A copy of the workspace's graph that answers Cypher. Threads may share one."""

    @property
    def name(self) -> str:
        """`embedded` or `neo4j`."""

    def publish(self, folder: Path, previous: Path | None = None, progress: Progress = silent) -> None:
        """Take in the tables in `folder`. Knowing the `previous` ones only saves time."""

    def pending(self) -> bool:
        """Whether it takes a publish to bring this store to the workspace's present graph."""

    def snapshot(self) -> Snapshot:
        """The present graph, for folkgraph's own queries."""

    def cypher(self, query: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        """One query that a user wrote, in the store's own dialect. It also sees what they added there."""

    def close(self) -> None:
        """Free its files and connections."""
