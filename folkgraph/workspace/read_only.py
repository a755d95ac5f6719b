"""Reading a workspace that cannot be written to.

Even a reader writes: SQLite's shared memory, locks, the embedded store's file, and what a migration makes.
A private folder, which ends with the process, stands in for the part of the workspace where that happens.
"""

import atexit
import shutil
import tempfile
from pathlib import Path

from folkgraph.workspace.layout import LEDGER, written

#: The folders that the stand-in takes over.
REDIRECTED = ("builds", "graphs", "locks", "parts")


def stand_in(root: Path) -> Path:
    """A folder with a copy of the ledger, and a link to each table."""
    private = Path(tempfile.mkdtemp(prefix="folkgraph-"))
    atexit.register(shutil.rmtree, private, ignore_errors=True)
    for name in (LEDGER, f"{LEDGER}-wal"):
        if (root / name).exists():
            shutil.copyfile(root / name, private / name)
    for kind in ("builds", "graphs", "parts"):
        for folder in written(root / kind, kind):
            (linked := private / kind / folder.name).mkdir(parents=True)
            for file in folder.iterdir():
                (linked / file.name).symlink_to(file)
    return private
