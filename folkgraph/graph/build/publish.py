"""Publishing: the last build and the ledger become the graph that is queried."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from folkgraph.graph.stores.select import open_store
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.files import age, remove, scratch_folder
from folkgraph.workspace.ledger.database import get_value, set_value
from folkgraph.workspace.ratings import claim_ratings
from folkgraph.workspace.workspace import PublicWorkspace, Workspace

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
        folder, recorded = _write_graphs(ws, progress, force, store.name == "embedded")
        store.publish(folder, None if force else previous, progress)
        if previous and previous.exists():
            previous.touch()  # its age counts from now
        with ws.ledger.write() as ledger:
            for key, value in recorded.items():
                if value:
                    set_value(ledger, key, value)
        remove_old_graphs(ws)


def remove_old_graphs(ws: Workspace, kept: int = _KEPT_GRAPHS) -> None:
    """Delete replaced builds and graphs. The caller holds the publish lock."""
    present = ws.graph_folder(), _public_folder(ws), ws.build_folder()
    graphs = sorted(set(ws.written("graphs")) - set(present), key=age)
    recent = [path for path in graphs[:kept] if age(path) < _KEPT_SECONDS]
    for folder in {*graphs, *ws.written("builds")} - {*present, *recent}:
        remove(folder)


def _write_graphs(
    ws: Workspace, progress: Progress, force: bool, is_embedded: bool
) -> tuple[Path, dict[str, str | None]]:
    """The owner's graph, and the ledger's new values. Visitors get a graph without open studies' ratings."""
    from folkgraph.graph.build.assemble import Annotations, write_graph
    from folkgraph.graph.build.builds import empty_build

    progress("Assembling the graph", 0, 1)
    with ws.ledger.read() as ledger:
        revision, annotations = get_value(ledger, "revision"), Annotations.read(ledger)
        public = replace(annotations, ratings=claim_ratings(ledger, public=True))
    build = ws.build_folder() or empty_build(ws)
    if is_embedded:
        from folkgraph.graph.stores.embedded_file import check_engine, keep, writing

        check_engine()
        # LadybugDB writes on one core, so it copies the first tables while the others are counted.
        with scratch_folder(ws.folder("graphs")) as scratch:
            folder = write_graph(ws, build, annotations, writing(scratch, build, progress))
            keep(scratch, folder)
    else:
        folder = write_graph(ws, build, annotations)
    public_folder = folder
    inputs = digest(build.name, public)
    if public != annotations:
        # Each rating of an open study is published, and none changes the public graph.
        last = not force and inputs == ws.ledger.value("public_inputs") and _public_folder(ws)
        public_folder = last if last and last.exists() else write_graph(ws, build, public)
    progress("Assembling the graph", 1, 1)
    return folder, {
        Workspace.graph_key: folder.name,
        PublicWorkspace.graph_key: public_folder.name,
        "public_inputs": inputs,
        "published": revision,
    }


def _public_folder(ws: Workspace) -> Path | None:
    name = ws.ledger.value(PublicWorkspace.graph_key)
    return ws.folder("graphs") / name if name else None
