"""The names in a workspace that are folkgraph's. Anything else there is the user's, and is left alone."""

import re
from pathlib import Path

from folkgraph.schema.errors import FolkgraphError

LEDGER = "ledger.sqlite"
_NAMES = "builds cache graphs locks models neo4j parts queue.sqlite secrets splits uploads".split()  # noqa: SIM905

_HASH = "[0-9a-f]{16}"
#: For each folder that folkgraph deletes from: how it names an entry there, and a file that each one holds.
_ENTRIES = {
    "builds": (f"{_HASH}|empty", "claims.parquet"),
    "cache": (f"[a-z]+-{_HASH}", "*.parquet"),
    "graphs": (_HASH, "Claim.parquet"),
    "parts": (_HASH, "report.json"),
    "splits/index": (_HASH, "posts.parquet"),
    "uploads": ("[0-9a-f]{12}", "*"),
}


def refuse_taken_names(root: Path) -> None:
    """A new workspace must not share a name with the user's files. An empty folder takes none."""
    paths = [root / name for name in _NAMES]
    taken = [path.name for path in paths if path.exists() and (not path.is_dir() or any(path.iterdir()))]
    # Asked last: another process may have just begun this workspace, or a kill may have cut that short.
    if taken and not (root / "locks" / "create").exists():
        raise names_taken(root, taken)


def names_taken(root: Path, names: list[str]) -> FolkgraphError:
    return FolkgraphError(
        f"cannot start a workspace in {root}, which has its own {', '.join(names)}: "
        "choose a new or empty folder with --workspace"
    )


def written(folder: Path, kind: str) -> list[Path]:
    """The finished entries that folkgraph wrote in a folder of one kind, such as `graphs`."""
    name, held = _ENTRIES[kind]
    named = (path for path in sorted(folder.glob("*")) if re.fullmatch(name, path.name))
    return [path for path in named if not path.is_symlink() and any(path.glob(held))]
