"""Running the steps that a workspace lacks.

A step changes nothing in place. It writes new folders beside the old ones, and names them in a transaction of
the ledger that also raises the format. So a kill leaves the old workspace or the new one.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing

from folkgraph.graph.build.assemble import Annotations, write_graph
from folkgraph.graph.build.builds import empty_build
from folkgraph.graph.build.publish import publish, remove_old_graphs
from folkgraph.graph.stores.select import open_store
from folkgraph.ingest.cleanup import remove_unclaimed_parts
from folkgraph.migrations import format_2
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.ledger.database import FORMAT_VERSION, get_value, mark_changed, set_value
from folkgraph.workspace.workspace import Workspace

#: Each makes the format of its number from the one before. None needs a source file or a model.
STEPS: dict[int, Callable[[Workspace, sqlite3.Connection], None]] = {2: format_2.step}


def upgrade(ws: Workspace) -> None:
    with ws.lock("upgrade"):
        if (found := ws.ledger.format() or 0) == FORMAT_VERSION:
            return  # another process has just done it
        with ws.using_parts(alone=True), ws.lock("build"), ws.lock("publish"):
            with ws.ledger.write() as ledger:
                for number in range(found + 1, FORMAT_VERSION + 1):
                    STEPS[number](ws, ledger)
                _renew_graph(ws, ledger)
                ledger.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            remove_old_graphs(ws, kept=0)
            remove_unclaimed_parts(ws, older_than=0)
        with closing(open_store(ws)) as store:
            embedded = store.name == "embedded"
        if embedded and ws.graph_folder() and (ws.build_folder() or ws.root).exists():
            publish(ws)  # a Neo4j may be out of reach, so it waits for the next publish


def _renew_graph(ws: Workspace, ledger: sqlite3.Connection) -> None:
    """The graph is not migrated, but made again from the build."""
    build, graph = get_value(ledger, "build"), get_value(ledger, "graph")
    if not (build or graph):
        return
    folder = ws.folder("builds") / build if build else empty_build(ws)
    # Where the user has deleted the build, the graph is gone too, and queries say how to make it again.
    name = write_graph(ws, folder, Annotations.read(ledger)).name if folder.exists() else digest(graph)
    set_value(ledger, "graph", name)
    mark_changed(ledger)
