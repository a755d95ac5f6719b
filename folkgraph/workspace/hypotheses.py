"""Tested hypotheses, as the ledger keeps them."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.ledger.database import mark_changed

_JSON_COLUMNS = ("lexicon", "lifts", "p_values")
_TERMS_IN_A_NAME = 3
_LISTED = "(SELECT value FROM json_each(?))"


def save_batch(db: sqlite3.Connection, batch: str, tests: Sequence[Mapping[str, Any]]) -> None:
    """Record a batch of tests, in place of an earlier run of the same batch.

    Triviality belongs to the hypothesis and not to the batch, so all its tests get the latest that is known.
    """
    ids = [json.dumps([test["id"] for test in tests])]
    known = dict(db.execute(f"SELECT id, triviality FROM hypothesis_tests WHERE id IN {_LISTED}", ids))
    known |= {test["id"]: test["triviality"] for test in tests if test["triviality"] is not None}
    db.execute("DELETE FROM hypothesis_tests WHERE batch = ?", [batch])
    if tests:
        columns = list(tests[0])
        db.executemany(
            f"INSERT INTO hypothesis_tests (batch, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})",
            (
                [
                    batch,
                    *(json.dumps(test[name]) if name in _JSON_COLUMNS else test[name] for name in columns),
                ]
                for test in tests
            ),
        )
    db.executemany(
        "UPDATE hypothesis_tests SET triviality = ?2 WHERE id = ?1 AND triviality IS NOT ?2", known.items()
    )
    mark_changed(db)


def delete_hypotheses(db: sqlite3.Connection, ids: Iterable[str]) -> list[dict[str, Any]]:
    """Delete hypotheses, by their ids or the starts of them. The rest of their batches keep their q."""
    found = {each["id"]: each for each in (find_hypothesis(db, id) for id in ids)}
    db.execute(f"DELETE FROM hypothesis_tests WHERE id IN {_LISTED}", [json.dumps(list(found))])
    mark_changed(db)
    return list(found.values())


def withdraw_derived(db: sqlite3.Connection, triples: Iterable[str]) -> list[str]:
    """Delete the hypotheses made from some claims, whose words they hold, and return their ids."""
    query = f"DELETE FROM hypothesis_tests WHERE triple IN {_LISTED} RETURNING id"
    return [id for (id,) in db.execute(query, [json.dumps(list(triples))])]


def decoded(row: sqlite3.Row) -> dict[str, Any]:
    """A row of `hypotheses` or `hypothesis_tests`, with its lists and mappings as Python's own."""
    return {name: json.loads(value) if name in _JSON_COLUMNS else value for name, value in dict(row).items()}


def saved_results(db: sqlite3.Connection) -> list[dict[str, Any]]:
    return [decoded(row) for row in db.execute("SELECT * FROM hypotheses ORDER BY number")]


def find_hypothesis(db: sqlite3.Connection, id: str) -> dict[str, Any]:
    """The hypothesis with this id, or the only one whose id begins so."""
    query = "SELECT * FROM hypotheses WHERE id >= ?1 AND id < ?1 || 'g' AND ?1 <> '' LIMIT 2"
    rows = db.execute(query, [id]).fetchall()
    if len(rows) != 1:
        cause = "several hypotheses have an id that begins" if rows else "no hypothesis has the id"
        raise FolkgraphError(f"{cause} {id!r}; `splits results` lists them")
    return decoded(rows[0])


def caption(hypothesis: Mapping[str, Any]) -> str:
    """A hypothesis as a question about language use, which is all that a test can answer.

    >>> caption({"target": "teacher", "contrast": "*", "topic": "Travel", "lexicon": ["summer", "break"]})
    'On Travel, does teacher use “summer”, “break” more than the others?'
    """
    lexicon = hypothesis["lexicon"]
    terms = ", ".join(f"“{term}”" for term in lexicon[:_TERMS_IN_A_NAME])
    more = "…" if len(lexicon) > _TERMS_IN_A_NAME else ""
    contrast = "the others" if hypothesis["contrast"] == "*" else hypothesis["contrast"]
    return f"On {hypothesis['topic']}, does {hypothesis['target']} use {terms}{more} more than {contrast}?"


def published_hypotheses(db: sqlite3.Connection) -> list[dict[str, Any]]:
    """The properties of each Hypothesis node, and the ids of what it is linked to."""
    rows = db.execute(
        """SELECT id, target, contrast, topic, lexicon, origin, lift, p_value, q_value, triviality, matches,
                  target_entity, contrast_entity, triple
           FROM hypotheses ORDER BY id"""
    )
    return [hypothesis | {"name": caption(hypothesis)} for hypothesis in map(decoded, rows)]
