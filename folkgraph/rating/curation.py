"""Hiding a claim that misreads its posts. It leaves the graph, exports and corpora until restored."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime

from folkgraph.graph.query.reader import Graph
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.ledger.database import mark_changed
from folkgraph.workspace.workspace import Workspace

MAX_REASON = 500


@dataclass(frozen=True, slots=True)
class HiddenClaim:
    id: str
    text: str
    reason: str
    created: datetime


def hide(ws: Workspace, graph: Graph, id: str, reason: str) -> HiddenClaim:
    """Hide the claim that holds this triple, in every wording that it has, or a mention of no claim."""
    reason = reason.strip()
    if not 0 < len(reason) <= MAX_REASON:
        raise FolkgraphError(f"give a reason of 1 to {MAX_REASON} characters")
    rows = _rows_of_claim(graph, id) or _rows_of_mention(graph, id)
    with ws.ledger.write() as db:
        if rows:
            insert = "INSERT OR REPLACE INTO hidden (triple, claim, text, reason) VALUES (?, ?, ?, ?)"
            db.executemany(insert, [(*row, reason) for row in rows])
            mark_changed(db)
        hidden = _holding(db, id)  # so hiding it again is no error
    if hidden is None:
        raise FolkgraphError(f"there is no claim {id!r}: `folkgraph claims` lists their ids")
    return hidden


def restore(ws: Workspace, id: str) -> HiddenClaim:
    with ws.ledger.write() as db:
        hidden = _holding(db, id)
        if hidden is None:
            raise FolkgraphError(f"claim {id!r} is not hidden: `folkgraph hidden` lists those that are")
        db.execute("DELETE FROM hidden WHERE claim = ?", [hidden.id])
        mark_changed(db)
    return hidden


def hidden_claims(ws: Workspace) -> list[HiddenClaim]:
    """The last hidden first."""
    with ws.ledger.read() as db:
        return [
            _claim(row) for row in db.execute("SELECT * FROM hidden GROUP BY claim ORDER BY max(rowid) DESC")
        ]


def triples_of(graph: Graph, claim: str) -> set[str]:
    wordings = "MATCH (s:Statement)-[:SUPPORTS]->(c:Claim {id: $id}) RETURN DISTINCT s.triple AS triple"
    return {claim, *(row["triple"] for row in graph.query(wordings, {"id": claim}))}


def _rows_of_claim(graph: Graph, id: str) -> list[tuple[str, str, str]]:
    if not (claim := graph.claim(id)):
        return []
    return [(triple, claim["id"], claim["text"]) for triple in triples_of(graph, claim["id"])]


def _rows_of_mention(graph: Graph, id: str) -> list[tuple[str, str, str]]:
    """Its own id gets a row too, so that it can be restored by that."""
    if not (mention := graph.node("Mention", id)):
        return []
    if claim := graph.claim(mention["triple"]):
        raise FolkgraphError(f"this mention voices the claim {claim['id']}, and is hidden only with that")
    return [(key, mention["triple"], mention["text"]) for key in (mention["triple"], id)]


def _holding(db: sqlite3.Connection, triple: str) -> HiddenClaim | None:
    row = db.execute("SELECT * FROM hidden WHERE triple = ?", [triple]).fetchone()
    return _claim(row) if row else None


def _claim(row: sqlite3.Row) -> HiddenClaim:
    return HiddenClaim(row["claim"], row["text"], row["reason"], datetime.fromisoformat(row["created"]))
