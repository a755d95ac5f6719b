"""Recording ratings. A rating is acknowledged when the ledger's transaction commits."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass

from folkgraph.graph.build.publish import publish
from folkgraph.rating.studies import Study, read_study
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.schema.identifiers import digest, pseudonym
from folkgraph.schema.rubrics import CLAIM_RUBRIC, RaterKind, Rubric, Subject
from folkgraph.workspace.ledger.database import mark_changed
from folkgraph.workspace.ratings import Rating
from folkgraph.workspace.workspace import Workspace

MAX_NAME = 100


@dataclass(frozen=True, slots=True)
class Rater:
    id: str  # a pseudonym
    kind: RaterKind


def enrol(ws: Workspace, db: sqlite3.Connection, name: str, kind: RaterKind) -> Rater:
    """The rater of this name, whatever its letter case and spacing."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise FolkgraphError(f"a rater's name must have 1 to {MAX_NAME} characters")
    # The prefix keeps a rater apart from an author of the same name.
    rater = Rater(f"rater-{pseudonym(ws.key, f'rater {name}')}", kind)
    db.execute("INSERT OR IGNORE INTO raters VALUES (?, ?)", [rater.id, name])
    return rater


def record(
    db: sqlite3.Connection, rater: Rater, rubric: Rubric, item: str, scores: Mapping[str, int]
) -> bool:
    """Save a rater's scores for an item in place of their earlier ones; False if nothing changed."""
    row = [item, rater.id, rater.kind, json.dumps(_checked(rubric, scores))]
    if db.execute("SELECT 1 FROM ratings WHERE (item, rater, kind, scores) = (?, ?, ?, ?)", row).fetchone():
        return False
    db.execute("INSERT OR REPLACE INTO ratings (item, rater, kind, scores) VALUES (?, ?, ?, ?)", row)
    mark_changed(db)
    return True


def rate_claim(
    ws: Workspace, claim: Subject, name: str, kind: RaterKind, scores: Mapping[str, int]
) -> Rating:
    """Rate a claim outside any study. It counts in the claim's means, but in no report: it is no sample."""
    item = digest(claim.id, claim.text)
    with ws.ledger.write() as db:
        rater = enrol(ws, db, name, kind)
        db.execute("INSERT OR IGNORE INTO items VALUES (?, NULL, 0, ?, ?, '')", [item, claim.id, claim.text])
        record(db, rater, CLAIM_RUBRIC, item, scores)
    return Rating(claim, rater.id, kind, dict(scores))


def withdraw(ws: Workspace, name: str, study: int | None = None) -> int:
    """Delete a rater's ratings and links, of one study or of all, and count the ratings."""
    with ws.ledger.write() as db:
        names = [known for (known,) in db.execute("SELECT name FROM raters")]
        asked = {"rater": enrol(ws, db, name, "person").id, "study": study}
        mine = "rater = :rater AND (:study IS NULL OR study = :study)"
        rated = f"SELECT serial FROM ratings JOIN items ON items.id = item WHERE {mine}"
        ratings = db.execute(f"DELETE FROM ratings WHERE serial IN ({rated})", asked).rowcount
        if not ratings + db.execute(f"DELETE FROM links WHERE {mine}", asked).rowcount:
            raise unknown(f"rater of study {study}" if study else "rater", name, set(names) - {name})
        db.execute(
            "DELETE FROM raters WHERE id NOT IN (SELECT rater FROM ratings UNION SELECT rater FROM links)"
        )
        mark_changed(db)
    publish(ws)
    return ratings


def rated_study(
    db: sqlite3.Connection,
    number: int | None = None,
    kind: RaterKind | None = None,
    rubric: str | None = None,
) -> tuple[Study, RaterKind]:
    """What to report on. Unless told: people's ratings before models', and the study that was rated last."""
    row = db.execute(
        """SELECT study, kind FROM ratings JOIN items ON items.id = item JOIN studies ON number = study
           WHERE study = coalesce(?, study) AND kind = coalesce(?, kind)
             AND coalesce(json_extract(rubric, '$.name') = ?, TRUE)
           ORDER BY kind = 'model', serial DESC""",
        [number, kind, rubric],
    ).fetchone()
    if row is None:
        read_study(db, number)  # its error says more, where there is no such study
        which = "".join([f" of {rubric}" * bool(rubric), f" by a {kind}" * bool(kind)])
        raise FolkgraphError(
            f"{f'study {number} has' if number else 'there are'} no ratings{which} yet: "
            "invite raters with `folkgraph rate link`, or read a sheet with `folkgraph rate import`"
        )
    return read_study(db, row["study"]), row["kind"]


def _checked(rubric: Rubric, scores: Mapping[str, int]) -> dict[str, int]:
    names = [scale.name for scale in rubric.scales]
    if scores.keys() != set(names):
        raise FolkgraphError(f"a rating needs a score for each of {', '.join(names)}, and no other")
    for scale in rubric.scales:
        if scores[scale.name] not in scale.values:
            raise FolkgraphError(f"{scale.name} must be {scale.span}, not {scores[scale.name]}")
    return {name: scores[name] for name in names}
