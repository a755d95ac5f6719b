"""The embedded store's file: a LadybugDB database, written once beside the tables that it is made from.

LadybugDB copies a million rows in about a second but changes only hundreds, so a new graph is a new file.
"""

import glob
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import ladybug

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.graph import RELATIONSHIPS, TABLES
from folkgraph.schema.progress import Progress
from folkgraph.schema.tables import Node, Relationship
from folkgraph.workspace.files import put, scratch_folder

FILE_NAME = "graph.lbug"

# Left alone, LadybugDB fills 80% of memory with cached pages and maps 8 TB of address space.
_MEMORY = 1 << 30
_LARGEST_FILE = 1 << 38
_SMALL = 16 << 20
# Ids get a tree instead, which is sooner written and opened. Even an empty hash index takes a megabyte.
_NO_HASH_INDEXES = "CALL enable_default_hash_index = false"
# A slow query keeps one of these to itself, and every step of a quick one wakes them all.
_THREADS = 4

# An open file takes 40 MB from the heap of the thread that opened it, and that heap never gives them back.
# One thread opens them all, so that each version of the graph reuses the memory of those before.
_OPENER = ThreadPoolExecutor(1)


def check_engine() -> None:
    try:
        ladybug.Database.get_version()
    except RuntimeError:
        raise FolkgraphError(
            "the embedded store cannot be loaded: LadybugDB needs OpenSSL 3 from the system "
            "(the package libssl3 or openssl-libs)"
        ) from None


def made_file(folder: Path, progress: Progress) -> ladybug.Database:
    """Copy the tables in `folder` into a new database beside them, and open it."""
    with scratch_folder(folder) as scratch:
        with writing(scratch, folder, progress) as copy:
            for table in TABLES:
                copy(folder / f"{table}.parquet")
        keep(scratch, folder)
    if database := open_file(folder):
        return database
    raise FolkgraphError(f"cannot open the embedded graph in {folder}")


@contextmanager
def writing(scratch: Path, like: Path, progress: Progress) -> Iterator[Callable[[Path], None]]:
    """Write a database in `scratch`. The block names each table's file, and need not wait for its copy.

    Nodes come before their relationships. The tables are about as large as those in the folder `like`.
    """
    size = sum(file.stat().st_size for file in like.glob("*.parquet"))
    options = {
        "database_path": str(scratch / FILE_NAME),
        "buffer_pool_size": max(_MEMORY, 2 * size),  # a table's keys must fit while it is copied
        "auto_checkpoint": size > _SMALL,  # which frees that memory after each table, at a price
        "max_db_size": _LARGEST_FILE,
    }
    command = [sys.executable, "-P", str(Path(__file__).with_name("embedded_writer.py")), json.dumps(options)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as writer:

        def run(statements: list[str]) -> None:
            assert writer.stdin
            with suppress(BrokenPipeError):  # its output tells why
                writer.stdin.write(f"{json.dumps(statements)}\n".encode())

        try:
            run([_NO_HASH_INDEXES, *map(_definition, TABLES.values())])
            yield lambda file: run(_copying(TABLES[file.stem], file))
            run(["CHECKPOINT"])  # closing does this too, but would hide a full disk
            if cause := _wait_for(writer, len(TABLES) + 2, progress):
                raise FolkgraphError(f"cannot write the embedded graph in {scratch.parent}: {cause}")
        finally:
            writer.kill()


def keep(scratch: Path, folder: Path) -> None:
    """Move a database that was written in `scratch` to the folder of its tables."""
    os.utime(scratch / FILE_NAME, ns=(_seal(folder), _seal(folder)))
    put(scratch / FILE_NAME, folder / FILE_NAME)


def open_file(folder: Path) -> ladybug.Database | None:
    """The folder's database, or None if it is missing, altered or from another version of LadybugDB."""
    path = folder / FILE_NAME
    try:
        return _database(path, read_only=True) if path.stat().st_mtime_ns == _seal(folder) else None
    except (FileNotFoundError, RuntimeError):
        return None


def empty_database() -> ladybug.Database:
    """The tables without rows, for a workspace that has published nothing yet."""
    database = _database(None, read_only=False)
    with ladybug.Connection(database) as connection:
        for table in TABLES.values():
            connection.execute(_definition(table))
    return database


def _wait_for(writer: subprocess.Popen[bytes], steps: int, progress: Progress) -> str | None:
    """Why the writer failed, if it did."""
    assert writer.stdin and writer.stdout
    writer.stdin.close()
    done, cause = 0, None
    for line in writer.stdout:
        if line.strip():
            cause = line.decode(errors="replace").strip().removeprefix("what():").strip()
        elif not cause:
            progress("Publishing", done := done + 1, steps)
    return (cause or f"its writer ended with status {writer.returncode}") if writer.wait() else None


def _seal(folder: Path) -> int:
    """The modification time that a finished file is given.

    LadybugDB may crash on a damaged page. Any later write moves the time, which shows without reading.
    """
    return (folder / "Claim.parquet").stat().st_mtime_ns


def _database(path: Path | None, read_only: bool) -> ladybug.Database:
    limits: dict[str, Any] = {
        "buffer_pool_size": _MEMORY,
        "max_db_size": _LARGEST_FILE,
        "max_num_threads": _THREADS,
    }
    return _OPENER.submit(lambda: ladybug.Database(path, read_only=read_only, **limits)).result()


def _definition(table: Node | Relationship) -> str:
    columns = [f"`{property.name}` {property.type}" for property in table.properties]
    if isinstance(table, Node):
        return f"CREATE NODE TABLE {table.name}({', '.join(columns)}, PRIMARY KEY (id))"
    ends = [f"FROM {link.source} TO {link.target}" for link in RELATIONSHIPS if link.type == table.type]
    return f"CREATE REL TABLE IF NOT EXISTS {table.type}({', '.join([*ends, *columns])})"


def _copying(table: Node | Relationship, rows: Path) -> list[str]:
    import pyarrow.parquet as pq  # readers do without it

    quoted = glob.escape(str(rows)).replace("\\", "\\\\").replace("'", "\\'")
    indexed = [property.name for property in table.properties if property.indexed]
    if isinstance(table, Node):
        before, copy = [_index(table.name, "id")], f"COPY {table.name} FROM '{quoted}'"
    else:
        before, copy = [], f"COPY {table.type} FROM '{quoted}' (from='{table.source}', to='{table.target}')"
    after = [_index(table.name, name) for name in indexed]
    return [*before, *[copy] * bool(pq.read_metadata(rows).num_rows), *after]


def _index(table: str, name: str) -> str:
    return f"CREATE ART INDEX {table}_{name} FOR (n:{table}) ON (n.{name})"
