"""Writing files so that a kill or a full disk leaves the old state or the new one."""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

#: Marks what is still being written. Nothing reads such a name.
UNFINISHED = ".unfinished-"


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a free path to write a file or a folder at; it becomes `path` when the block ends well.

    A file replaces an earlier one. Folders are named by their content, so an earlier one is kept.
    """
    with scratch_folder(path.parent) as holder:
        draft = holder / path.name
        yield draft
        put(draft, path)


def put(draft: Path, path: Path) -> None:
    """Give a finished file or folder its place, on the same disk, as `atomically` does."""
    for written in (*draft.rglob("*"), draft):
        _flush(written)
    if not (draft.is_dir() and path.is_dir()):
        draft.replace(path)
    _flush(path.parent)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A folder for work under way. If a kill leaves it behind, `remove_unfinished` knows it by its name."""
    parent.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=UNFINISHED, dir=parent))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def remove(folder: Path) -> None:
    """Delete a folder from `Workspace.written`. It is renamed first: half of it must not pass for all."""
    with suppress(FileNotFoundError):  # another process was quicker
        shutil.rmtree(folder.rename(folder.with_name(UNFINISHED + secrets.token_hex(8))))


def remove_unfinished(parent: Path, older_than: float = 0) -> None:
    """Delete what killed runs left in a folder, if it is that many seconds old."""
    for folder in list(parent.glob(f"{UNFINISHED}*")):
        if age(folder) >= older_than:
            shutil.rmtree(folder, ignore_errors=True)


def age(path: Path) -> float:
    """The seconds since it last changed; none, if it has just been deleted."""
    try:
        return max(0, time.time() - path.stat().st_mtime)
    except FileNotFoundError:
        return 0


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
