"""Removing what killed runs and replaced parts leave behind."""

from contextlib import suppress

from folkgraph.ingest.parts import part_folders
from folkgraph.ingest.registry import registered_sources
from folkgraph.workspace.files import age, remove, remove_unfinished
from folkgraph.workspace.workspace import Workspace

#: A part that no source claims may be a killed ingest's, which its rerun will want.
_UNCLAIMED_SECONDS = 7 * 24 * 3600


def sweep(ws: Workspace) -> None:
    """Tidy up, unless another process is at work; it will do so when it ends."""
    with suppress(BlockingIOError), ws.using_parts(alone=True, wait=False):
        for folder in (*map(ws.folder, ("parts", "cache", "builds")), *ws.written("cache")):
            remove_unfinished(folder)
        # Exports and publishing write here without that lock, so only age tells that they have ended.
        for folder in (ws.root, ws.folder("graphs")):
            remove_unfinished(folder, _UNCLAIMED_SECONDS)
        remove_unclaimed_parts(ws, _UNCLAIMED_SECONDS)


def remove_unclaimed_parts(ws: Workspace, older_than: float) -> None:
    claimed = {folder for source in registered_sources(ws) for folder in part_folders(ws, source)}
    for folder in ws.written("parts"):
        if folder not in claimed and age(folder) >= older_than:
            remove(folder)
