"""The ledger's record of every file that was read."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.workspace import Workspace

#: Of a `file`, only the posts that mention an entity are stored, so a new entity needs the file again.
#: Of what is `kept` (an upload, standard input, mined posts) every post is stored, and the file can go.
Kind = Literal["file", "kept", "import"]


@dataclass(frozen=True)
class Source:
    """One version of one file."""

    path: str  # only a name, where the posts are kept
    fingerprint: str  # the hash of its content
    stamp: str  # its size and time of change: while they stay, the content need not be hashed again
    kind: Kind
    columns: ColumnChoice
    scope: frozenset[str]  # the aliases it was searched for, and the settings it was read with
    part: str

    def is_at_its_path(self) -> bool:
        path = Path(self.path)
        return path.exists() and (stamp(path) == self.stamp or fingerprint(path) == self.fingerprint)


def stamp(path: Path) -> str:
    return digest(
        *((stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in map(Path.stat, _files(path)))
    )


def fingerprint(path: Path) -> str:
    hashes = []
    for file in _files(path):
        with file.open("rb") as content:
            hashes.append(hashlib.file_digest(content, "sha256").hexdigest())
    return digest(*hashes)


def registered_sources(ws: Workspace) -> list[Source]:
    with ws.ledger.read() as ledger:
        return [_source(row) for row in ledger.execute("SELECT * FROM sources ORDER BY path, fingerprint")]


def updated(registered: Iterable[Source], changes: Iterable[Source]) -> list[Source]:
    """The sources after some were read, or read again. A file that has moved is still one source."""
    new = {(source.path, source.fingerprint): source for source in changes}
    found = {source.fingerprint for source in new.values() if source.kind != "kept"}
    old = {
        (source.path, source.fingerprint): source
        for source in registered
        if source.kind == "kept" or source.fingerprint not in found or Path(source.path).exists()
    }
    return [source for _, source in sorted((old | new).items())]


def store_sources(ws: Workspace, sources: Iterable[Source]) -> None:
    """Replace the record. The caller holds the build lock."""
    with ws.ledger.write() as ledger:
        ledger.execute("DELETE FROM sources")
        ledger.executemany(
            "INSERT INTO sources VALUES (:path, :fingerprint, :stamp, :kind, :columns, :scope, :part)",
            (
                vars(source)
                | {"columns": json.dumps(asdict(source.columns)), "scope": json.dumps(sorted(source.scope))}
                for source in sources
            ),
        )


def _source(row: sqlite3.Row) -> Source:
    columns, scope = ColumnChoice(**json.loads(row["columns"])), frozenset(json.loads(row["scope"]))
    return Source(row["path"], row["fingerprint"], row["stamp"], row["kind"], columns, scope, row["part"])


def _files(path: Path) -> list[Path]:
    """A ConvoKit corpus is a folder."""
    return sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
