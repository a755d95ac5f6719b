"""Personal links. A link's secret lets one rater see one study's items and their own scores, and no more."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from folkgraph.rating.records import Rater, enrol, record
from folkgraph.rating.studies import Study, open_study, read_study
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import RaterKind
from folkgraph.workspace.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Assignment:
    """What a link opens."""

    study: Study
    rater: Rater
    scores: dict[str, dict[str, int]]  # by item, as far as this rater has come


def issue_links(
    ws: Workspace, study: int | None, names: Sequence[str], kind: RaterKind, url: str
) -> tuple[int, dict[str, str]]:
    """The study's number, and each rater's link to the server at `url`. It stays the same until revoked."""
    number, links = open_study(ws, study).number, {}
    with ws.ledger.write() as db:
        for name in names:
            (secret,) = db.execute(
                """INSERT INTO links VALUES (?, ?, ?, ?)
                   ON CONFLICT (study, rater) DO UPDATE SET kind = excluded.kind RETURNING secret""",
                [secrets.token_hex(16), number, enrol(ws, db, name, kind).id, kind],
            ).fetchone()
            links[name] = f"{url.rstrip('/')}/rate#{secret}"
    return number, links


def revoke_links(ws: Workspace, study: int | None, names: Sequence[str]) -> None:
    """The links stop working; the ratings made through them stay."""
    with ws.ledger.write() as db:
        number = read_study(db, study).number
        for name in names:
            link = [number, enrol(ws, db, name, "person").id]
            if not db.execute("DELETE FROM links WHERE (study, rater) = (?, ?)", link).rowcount:
                raise FolkgraphError(f"{name!r} has no link to study {number}")


def open_link(ws: Workspace, secret: str) -> Assignment | None:
    with ws.ledger.read() as db:
        link = db.execute("SELECT study, rater, kind FROM links WHERE secret = ?", [secret]).fetchone()
        if link is None:
            return None
        rated = db.execute(
            "SELECT item, scores FROM ratings JOIN items ON items.id = item WHERE (study, rater) = (?, ?)",
            [link["study"], link["rater"]],
        )
        scores = {item: json.loads(scores) for item, scores in rated}
        return Assignment(read_study(db, link["study"]), Rater(link["rater"], link["kind"]), scores)


def rate_item(ws: Workspace, assignment: Assignment, item: str, scores: Mapping[str, int]) -> None:
    if not any(item == known.id for known in assignment.study.items):
        raise FolkgraphError("this item is not in your study")
    with ws.ledger.write() as db:
        record(db, assignment.rater, assignment.study.rubric, item, scores)
