"""A researcher's own traits and corrections, as the ledger keeps them."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from typing import Any


def corrections(db: sqlite3.Connection) -> list[dict[str, Any]]:
    """Oldest first: where two meet in one claim, the later counts."""
    rows = db.execute("SELECT triple, trait, holds FROM corrections ORDER BY rowid")
    return [{"triple": triple, "trait": trait, "holds": side(holds)} for triple, trait, holds in rows]


def side(holds: int | None) -> bool | None:
    return None if holds is None else bool(holds)


def forget_corrections(db: sqlite3.Connection, triples: Iterable[str]) -> None:
    """Erase those of triples that no post makes any more."""
    chosen = "SELECT value FROM json_each(?)"
    db.execute(f"DELETE FROM corrections WHERE triple IN ({chosen})", [json.dumps(list(triples))])


def forget_examples(db: sqlite3.Connection, wordings: Collection[str]) -> None:
    """Erase these from the examples and opposites of every trait."""
    for side in ("examples", "opposites"):
        others = f"FROM json_each({side}) WHERE value NOT IN (SELECT value FROM json_each(?))"
        kept = f"SELECT json_group_array(value) {others}"
        db.execute(f"UPDATE own_traits SET {side} = ({kept})", [json.dumps(list(wordings))])
