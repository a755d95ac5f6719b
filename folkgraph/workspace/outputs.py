"""Writing the files that users ask for, without replacing any of their own.

Each output leaves a receipt in the user's state folder, since the workspace may be read-only. A file is
folkgraph's to replace only while it is as its receipt describes it: a sheet that was filled in is the user's.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.files import atomically


def check_output(path: Path, overwrite: bool = False) -> None:
    """Refuse a path at which something would be lost. Long work calls this before it starts."""
    if path.is_dir():
        raise FolkgraphError(f"{path} is a folder: name a file")
    if path.exists() and path.stat().st_size and not overwrite and not _receipt(path).exists():
        raise FolkgraphError(
            f"{path} exists, and folkgraph did not write it or it has changed since: "
            "choose another name, or pass --overwrite"
        )


@contextmanager
def output_file(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield a free path to write at; it becomes `path` when the block ends well."""
    check_output(path, overwrite)
    with atomically(path) as draft:
        yield draft
        check_output(path, overwrite)  # the user may have saved a file there meanwhile
        replaced = _receipt(path) if path.exists() else None
    with suppress(OSError):  # without a receipt, the file is only safer
        if replaced:
            replaced.unlink(missing_ok=True)
        receipt = _receipt(path)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def _receipt(path: Path) -> Path:
    status = path.stat()
    name = digest(path.resolve(), status.st_size, status.st_mtime_ns)
    return user_state_path("folkgraph") / "outputs" / name
