"""Studies: fixed lists of items, with repeats hidden among them."""

import math
import random
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from folkgraph.graph.build.publish import publish
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.rubrics import Rubric, Subject
from folkgraph.workspace.ledger.database import mark_changed
from folkgraph.workspace.workspace import Workspace

_RUBRIC = TypeAdapter(Rubric)
# A spreadsheet would turn an id such as 12e3 into a number, and consonants alone spell no word or date.
_AS_CONSONANTS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")


@dataclass(frozen=True, slots=True)
class Item:
    """All that a rater learns of a subject."""

    id: str
    text: str


@dataclass(frozen=True, slots=True)
class Study:
    number: int
    rubric: Rubric
    items: tuple[Item, ...]
    open: bool  # while it is, only the owner sees its ratings


@dataclass(frozen=True, slots=True)
class StudyProgress:
    study: int
    rubric: str
    items: int
    open: bool
    raters: list[dict[str, object]]  # the name, pseudonym, kind and number of items rated of each


def create_study(
    ws: Workspace, rubric: Rubric, subjects: Sequence[Subject], seed: int = 0, repeats: int | None = None
) -> Study:
    """Record a study; the same arguments give the same study again. By default a tenth is repeated."""
    if not subjects:
        raise FolkgraphError(f"there are no {rubric.name} to rate")
    if repeats is None:
        repeats = math.ceil(len(subjects) / 10)
    if repeats > len(subjects):
        raise FolkgraphError(f"{repeats} repeats are more than the {len(subjects)} {rubric.name} drawn")
    showings = _with_repeats(subjects, repeats, random.Random(seed))
    rubric_json = _RUBRIC.dump_json(rubric).decode()
    content = digest(rubric_json, seed, showings)
    with ws.ledger.write() as db:
        if known := db.execute("SELECT number FROM studies WHERE digest = ?", [content]).fetchone():
            number = known["number"]
        else:
            number = db.execute(
                "INSERT INTO studies (digest, rubric, seed) VALUES (?, ?, ?)", [content, rubric_json, seed]
            ).lastrowid
            items = [
                (_item_id(content, position), number, position, subject.id, subject.text, subject.stratum)
                for position, subject in enumerate(showings)
            ]
            db.executemany("INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)", items)
    return open_study(ws, number)


def read_study(db: sqlite3.Connection, number: int | None = None) -> Study:
    """The study with this number, or else the newest."""
    row = db.execute(
        "SELECT * FROM studies WHERE number = coalesce(?, number) ORDER BY number DESC", [number]
    ).fetchone()
    if row is None:
        raise FolkgraphError(
            "there is no study yet: draw one with `folkgraph rate sample`"
            if number is None
            else f"there is no study {number}: `folkgraph rate studies` lists them"
        )
    items = db.execute("SELECT id, text FROM items WHERE study = ? ORDER BY position", [row["number"]])
    rubric = _RUBRIC.validate_json(row["rubric"])
    return Study(row["number"], rubric, tuple(Item(*item) for item in items), not row["closed"])


def close_study(ws: Workspace, number: int | None = None) -> Study:
    """End its links, and publish its ratings to all who may read the graph. By default, the newest."""
    return _set_open(ws, number, open=False)


def open_study(ws: Workspace, number: int | None = None) -> Study:
    """A study that raters are invited to. If it was closed, its ratings are the owner's alone again."""
    with ws.ledger.read() as db:
        study = read_study(db, number)
    return study if study.open else _set_open(ws, study.number, open=True)


def _set_open(ws: Workspace, number: int | None, open: bool) -> Study:
    with ws.ledger.write() as db:
        study = read_study(db, number)
        db.execute("UPDATE studies SET closed = ? WHERE number = ?", [not open, study.number])
        db.execute("DELETE FROM links WHERE study = ?", [study.number])
        mark_changed(db)
    publish(ws)
    return replace(study, open=open)


def all_studies(db: sqlite3.Connection) -> list[Study]:
    """The newest first."""
    numbers = db.execute("SELECT number FROM studies ORDER BY number DESC")
    return [read_study(db, number) for (number,) in numbers]


def list_studies(ws: Workspace) -> list[StudyProgress]:
    """Each study, with those who have rated it or hold a link to it. It names them: for the owner only."""
    with ws.ledger.read() as db:
        return [
            StudyProgress(
                study.number, study.rubric.name, len(study.items), study.open, _raters(db, study.number)
            )
            for study in all_studies(db)
        ]


def _raters(db: sqlite3.Connection, study: int) -> list[dict[str, object]]:
    rows = db.execute(
        """SELECT name, rater, kind, count(item) AS rated FROM (
               SELECT rater, kind, item FROM ratings JOIN items ON items.id = item WHERE study = :study
               UNION ALL SELECT rater, kind, NULL FROM links WHERE study = :study)
           JOIN raters ON raters.id = rater GROUP BY rater, kind ORDER BY name, kind""",
        {"study": study},
    )
    return [dict(row) for row in rows]


def _with_repeats(subjects: Sequence[Subject], repeats: int, chance: random.Random) -> list[Subject]:
    """Shuffle, and show some subjects again at least a third of the study later, when they are forgotten."""
    shuffled = chance.sample(sorted(subjects, key=lambda subject: subject.id), len(subjects))
    gap = math.ceil(len(shuffled) / 3)
    places: list[tuple[float, Subject]] = list(enumerate(shuffled))
    for place in chance.sample(range(max(repeats, len(shuffled) - gap)), repeats):
        places.append((chance.uniform(place + gap, max(place + gap, len(shuffled))), shuffled[place]))
    return [subject for _, subject in sorted(places, key=lambda placed: placed[0])]


def _item_id(study: str, position: int) -> str:
    return "item-" + digest(study, position)[:12].translate(_AS_CONSONANTS)
