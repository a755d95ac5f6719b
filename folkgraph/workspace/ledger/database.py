"""Opening the ledger, and its single values."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.files import atomically

#: The format of the whole workspace. Raise it only together with a step in `folkgraph.migrations`.
FORMAT_VERSION = 2


class Ledger:
    """Each use has a connection of its own, so threads and processes can share a Ledger."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.refusal: str | None = None  # why it may not be changed

    def create(self) -> None:
        with atomically(self.path) as draft, closing(sqlite3.connect(draft, isolation_level=None)) as db:
            tables = "".join(file.read_text() for file in sorted(Path(__file__).parent.glob("*.sql")))
            db.executescript(f"BEGIN; {tables} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")
            set_value(db, "id", secrets.token_hex(8))
            db.execute("PRAGMA journal_mode = WAL")

    def format(self) -> int | None:
        """The workspace's format; None if the file is some other program's."""
        with self.read() as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            ours = db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'tombstones'").fetchone()
        return int(version) if ours else None

    def require_writable(self) -> None:
        if self.refusal:
            raise FolkgraphError(self.refusal)

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, which no writer holds up. Rows are `sqlite3.Row`."""
        with self._connect() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when the block ends."""
        self.require_writable()
        with self._connect() as db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA secure_delete = ON")
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def erase_log(self) -> None:
        """Deleted rows are overwritten in the ledger itself, but linger in its write-ahead log until this."""
        with self._connect() as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def value(self, key: str) -> str | None:
        with self.read() as db:
            return get_value(db, key)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=60, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            yield db


def get_value(db: sqlite3.Connection, key: str) -> str | None:
    row = db.execute("SELECT value FROM meta WHERE key = ?", [key]).fetchone()
    return row[0] if row else None


def set_value(db: sqlite3.Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, value])


def mark_changed(db: sqlite3.Connection) -> None:
    """Say, in the transaction of a change, that the graph needs publishing."""
    set_value(db, "revision", str(int(get_value(db, "revision") or 0) + 1))
