"""Removing what killed runs and replaced parts leave behind."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from folkgraph.ingest.parts import part_folder
from folkgraph.ingest.registry import registered_sources
from folkgraph.workspace.files import UNFINISHED
from folkgraph.workspace.workspace import Workspace

#: A part that no source claims may be a killed ingest's, which its rerun will want.
_UNCLAIMED_SECONDS = 7 * 24 * 3600


def sweep(ws: Workspace) -> None:
    """Tidy up, unless another process is at work; it will do so when it ends."""
    with suppress(BlockingIOError, FileNotFoundError), ws.using_parts(alone=True, wait=False):
        for pattern in ("parts", "cache", "cache/*", "builds"):
            for folder in list(ws.root.glob(f"{pattern}/{UNFINISHED}*")):
                shutil.rmtree(folder, ignore_errors=True)
        # Exports and publishing spill here without that lock, so only age tells that they have ended.
        for folder in list(ws.root.glob(f"{UNFINISHED}*")):
            if _age(folder) >= _UNCLAIMED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
        remove_unclaimed_parts(ws, _UNCLAIMED_SECONDS)


def remove_unclaimed_parts(ws: Workspace, older_than: float) -> None:
    for folder in set(ws.root.glob("parts/*")) - {part_folder(ws, each) for each in registered_sources(ws)}:
        if _age(folder) >= older_than:
            # Renamed first: a half-deleted part must not pass for a whole one.
            shutil.rmtree(folder.rename(folder.with_name(UNFINISHED + folder.name)))


def _age(folder: Path) -> float:
    return time.time() - folder.stat().st_mtime
