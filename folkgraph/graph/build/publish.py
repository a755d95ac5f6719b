"""Publishing: the last build and the ledger become the graph that is queried."""

from contextlib import closing
from pathlib import Path

from folkgraph.graph.stores.select import open_store
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.files import age, remove
from folkgraph.workspace.ledger.database import get_value, set_value
from folkgraph.workspace.workspace import Workspace

# An export may still be reading a graph that was replaced, so a few are kept for a while.
_KEPT_SECONDS = 900
_KEPT_GRAPHS = 20


def publish(ws: Workspace, progress: Progress = silent, force: bool = False) -> None:
    """Bring the store up to date. Changes made since the last time are published together.

    With `force`, nothing is assumed about what the store holds, which repairs it.
    """
    with ws.lock("publish"), closing(open_store(ws)) as store:
        previous = ws.graph_folder()
        force = force or (previous is not None and not previous.exists())
        if not (force or ws.pending() or store.pending()):
            return
        folder, revision = _write_graph(ws, progress)
        store.publish(folder, None if force else previous, progress)
        if previous and previous.exists():
            previous.touch()  # its age counts from now
        with ws.ledger.write() as ledger:
            set_value(ledger, "graph", folder.name)
            if revision:
                set_value(ledger, "published", revision)
        remove_old_graphs(ws)


def remove_old_graphs(ws: Workspace, kept: int = _KEPT_GRAPHS) -> None:
    """Delete replaced builds and graphs. The caller holds the publish lock."""
    present = ws.graph_folder(), ws.build_folder()
    graphs = sorted(set(ws.written("graphs")) - set(present), key=age)
    recent = [path for path in graphs[:kept] if age(path) < _KEPT_SECONDS]
    for folder in {*graphs, *ws.written("builds")} - {*present, *recent}:
        remove(folder)


def _write_graph(ws: Workspace, progress: Progress) -> tuple[Path, str | None]:
    from folkgraph.graph.build.assemble import Annotations, write_graph
    from folkgraph.graph.build.builds import empty_build

    progress("Assembling the graph", 0, 1)
    with ws.ledger.read() as ledger:
        revision, annotations = get_value(ledger, "revision"), Annotations.read(ledger)
    folder = write_graph(ws, ws.build_folder() or empty_build(ws), annotations)
    progress("Assembling the graph", 1, 1)
    return folder, revision
