"""Reading ratings and a curator's decisions from the ledger."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from folkgraph.schema.identifiers import digest
from folkgraph.schema.rubrics import CLAIM_RUBRIC, RaterKind, Subject


@dataclass(frozen=True, slots=True)
class Rating:
    """One rater's scores for one wording."""

    subject: Subject
    rater: str  # a pseudonym
    kind: RaterKind
    scores: dict[str, int]
    repeated: dict[str, int] | None = None  # their scores when the study showed it again

    @property
    def id(self) -> str:
        return digest("rating", self.subject.id, self.subject.text, self.rater, self.kind)


def study_ratings(db: sqlite3.Connection, study: int, kind: RaterKind) -> list[Rating]:
    """A study's ratings by people or by models, never both: one for each rater and subject."""
    return _ratings(db, "study = ? AND kind = ?", [study, kind])


def claim_ratings(db: sqlite3.Connection, public: bool = False) -> list[dict[str, Any]]:
    """The properties of each Rating node. Whoever rated a wording in several studies counts once.

    The `public` ones are all but those of open studies.
    """
    studies = "SELECT number FROM studies WHERE json_extract(rubric, '$.name') = ? AND (closed OR NOT ?)"
    ratings = _ratings(db, f"study IS NULL OR study IN ({studies})", [CLAIM_RUBRIC.name, public])
    latest = {rating.id: rating for rating in ratings}
    return [rating_properties(latest[id]) for id in sorted(latest)]


def rating_properties(rating: Rating) -> dict[str, Any]:
    return {
        "id": rating.id,
        "rater": rating.rater,
        "kind": rating.kind,
        "triple": rating.subject.id,
        "text": rating.subject.text,
    } | {scale.lower(): score for scale, score in rating.scores.items()}


def hidden_triples(db: sqlite3.Connection) -> list[str]:
    """A claim that holds any of these triples is left out of the graph."""
    return [triple for (triple,) in db.execute("SELECT triple FROM hidden ORDER BY triple")]


def forget_triples(db: sqlite3.Connection, triples: Iterable[str]) -> None:
    """Erase the wordings of triples that no post makes any more, and the ratings of them."""
    ids = [json.dumps(list(triples))]
    db.execute("DELETE FROM items WHERE subject IN (SELECT value FROM json_each(?))", ids)
    db.execute("UPDATE hidden SET text = '' WHERE claim IN (SELECT value FROM json_each(?))", ids)


def _ratings(db: sqlite3.Connection, condition: str, parameters: list[object]) -> list[Rating]:
    """The first showing of a subject is the rating; its repeat only measures consistency. Oldest first."""
    rows = db.execute(
        f"""SELECT subject, text, stratum, rater, kind, scores, repeated FROM (
                SELECT *, row_number() OVER showings AS showing, lead(scores) OVER showings AS repeated
                FROM ratings JOIN items ON items.id = item WHERE {condition}
                WINDOW showings AS (PARTITION BY study, subject, text, rater, kind ORDER BY position))
            WHERE showing = 1 ORDER BY serial""",
        parameters,
    )
    return [
        Rating(Subject(id, text, stratum), rater, kind, json.loads(scores), json.loads(repeated or "null"))
        for id, text, stratum, rater, kind, scores, repeated in rows
    ]
