"""The posts and authors that were forgotten, and must stay out of everything made later."""

import sqlite3
from collections.abc import Iterable

from folkgraph.workspace.workspace import Workspace


def tombstones(ws: Workspace) -> tuple[set[str], set[str]]:
    """The ids of forgotten posts, and the pseudonyms of forgotten authors."""
    with ws.ledger.read() as db:
        rows = db.execute("SELECT kind, id FROM tombstones").fetchall()
    return {id for kind, id in rows if kind == "post"}, {id for kind, id in rows if kind == "author"}


def add_tombstones(ledger: sqlite3.Connection, posts: Iterable[str], authors: Iterable[str]) -> None:
    rows = [("post", id) for id in posts] + [("author", id) for id in authors]
    ledger.executemany("INSERT OR IGNORE INTO tombstones VALUES (?, ?)", rows)
