"""Writing files so that a kill or a full disk leaves the old state or the new one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

#: Marks what is still being written. Nothing reads such a name.
UNFINISHED = ".unfinished-"


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a free path to write a file or a folder at; it becomes `path` when the block ends well.

    A file replaces an earlier one. Folders are named by their content, so an earlier one is kept.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    holder = Path(tempfile.mkdtemp(prefix=UNFINISHED, dir=path.parent))
    try:
        draft = holder / path.name
        yield draft
        for written in (*draft.rglob("*"), draft):
            _flush(written)
        if not (draft.is_dir() and path.is_dir()):
            draft.replace(path)
        _flush(path.parent)
    finally:
        shutil.rmtree(holder, ignore_errors=True)


def write_secret(path: Path, text: str) -> None:
    """Write a file that only its owner can read."""
    with atomically(path) as draft:
        draft.touch(mode=0o600)
        draft.write_text(text, encoding="utf-8")


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
