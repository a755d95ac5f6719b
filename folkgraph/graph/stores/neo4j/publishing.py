"""Publishing to Neo4j: constraints first, then only what differs, in batches."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

from folkgraph.graph.stores.neo4j import statements
from folkgraph.graph.stores.neo4j.changes import changes, compare, hold_database, hold_folder, sizes
from folkgraph.graph.stores.neo4j.connection import Connection
from folkgraph.graph.stores.neo4j.marker import begin, finish, read_marker, row_counts, whole_graph
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress
from folkgraph.workspace.engine import engine
from folkgraph.workspace.workspace import Workspace

BATCH_ROWS = 1000
_WRITERS = 3


def publish_tables(
    connection: Connection, workspace: Workspace, folder: Path, trusting: bool, progress: Progress
) -> None:
    """Bring the database to the graph in `folder`.

    If it holds a whole graph whose tables are still beside `folder`, and we are `trusting`, the two are
    compared on disk. Otherwise it is asked what it holds, which mends a publish cut off at any point.
    """
    marker = read_marker(connection, workspace)
    held = whole_graph(marker, row_counts(connection)) if trusting else None
    if held == folder.name:
        return
    connection.write(statements.schema())
    connection.read("CALL db.awaitIndexes(3600)")
    token = begin(connection, workspace, marker)
    with engine(workspace.root) as db:
        if held and (folder.parent / held).is_dir():
            hold_folder(db, folder.parent / held)
        else:
            hold_database(db, connection, progress)
        withdrawn = connection.read("MATCH (n:Withdrawn) RETURN n.withdrawn_from, n.id")
        compare(db, folder, [[str(label), str(id)] for label, id in withdrawn])
        work = [(change, count) for change in changes() if (count := change.count(db))]
        done, total = 0, sum(count for _, count in work)
        for change, _ in work:
            for written in _write(connection, token, change.cypher, change.batches(db, BATCH_ROWS)):
                done += written
                progress("Publishing to Neo4j", done, total)
        finish(connection, token, folder.name, sizes(db))


def _write(connection: Connection, token: str, cypher: str, batches: Iterator[list[Any]]) -> Iterator[int]:
    """Write batches from a few threads, and yield the size of each once it is committed."""

    def write(rows: list[Any]) -> int:
        if connection.write([cypher], token=token, rows=rows)[0][0] < len(rows):
            raise FolkgraphError(
                f"something else changed the graph in Neo4j at {connection.address.uri}: run folkgraph build"
            )
        return len(rows)

    running: deque[Future[int]] = deque()
    with ThreadPoolExecutor(_WRITERS) as writers:
        for rows in batches:
            if len(running) == _WRITERS:
                yield running.popleft().result()
            running.append(writers.submit(write, rows))
        while running:
            yield running.popleft().result()
