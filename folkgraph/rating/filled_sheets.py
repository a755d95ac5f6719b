"""Reading a sheet that a rater has filled in. It is taken whole, or refused with the row and the cause."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from folkgraph.english.tokens import words
from folkgraph.graph.build.publish import publish
from folkgraph.graph.exports.spreadsheets import original_text
from folkgraph.ingest.sources.sheets import Row, read_sheet
from folkgraph.rating.records import enrol, record
from folkgraph.rating.studies import Study, read_study
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import RaterKind, Scale
from folkgraph.workspace.workspace import Workspace

_SYNONYMS = {"y": "yes", "true": "yes", "n": "no", "false": "no"}


@dataclass(frozen=True, slots=True)
class ImportedSheet:
    study: int
    rater: str  # a pseudonym
    rated: int
    blank: int  # the study's items that the sheet gives no scores for
    added: int
    replaced: int  # ratings by this rater that had other scores before


def import_sheet(ws: Workspace, path: Path, name: str, kind: RaterKind = "person") -> ImportedSheet:
    """Publish a sheet's ratings. Importing it again changes nothing; a corrected one replaces its scores."""
    study = _study_of(ws, path)
    scores = _read_scores(study, path)
    with ws.ledger.write() as db:
        rater = enrol(ws, db, name, kind)
        before = {item for (item,) in db.execute("SELECT item FROM ratings WHERE rater = ?", [rater.id])}
        changed = {item for item in scores if record(db, rater, study.rubric, item, scores[item])}
    publish(ws)
    blank = len(study.items) - len(scores)
    return ImportedSheet(
        study.number, rater.id, len(scores), blank, len(changed - before), len(changed & before)
    )


def _study_of(ws: Workspace, path: Path) -> Study:
    with ws.ledger.read() as db:
        for row in read_sheet(path, ["item"], optional=["text"]):
            if found := db.execute("SELECT study FROM items WHERE id = ?", [row["item"].lower()]).fetchone():
                return read_study(db, found["study"])
    raise FolkgraphError(
        f"{path} has no item of any study in {ws.root}: "
        "import it into the workspace where `folkgraph rate sample` drew it"
    )


def _read_scores(study: Study, path: Path) -> dict[str, dict[str, int]]:
    scales = study.rubric.scales
    wordings = {item.id: _wording(item.text) for item in study.items}
    known_wordings = set(wordings.values())
    scores: dict[str, dict[str, int]] = {}
    for row in read_sheet(path, ["item", *(scale.name for scale in scales)], optional=["text"]):
        if not any(row[scale.name] for scale in scales):
            continue
        item, wording = row["item"].lower(), _wording(original_text(row["text"]))
        try:
            if item not in wordings:
                cause = f"{item[:40]!r} is no item of study {study.number}" if item else "it has no item"
                raise ValueError(cause)
            # A text may have been mangled by an encoding, but another item's text means shifted rows.
            if wording and wording != wordings[item] and wording in known_wordings:
                raise ValueError(f"{item} stands beside another item's text; was one column sorted alone?")
            given = {scale.name: _score(scale, row) for scale in scales}
            if scores.setdefault(item, given) != given:
                raise ValueError(f"{item} has other scores in an earlier row")
        except ValueError as error:
            raise FolkgraphError(f"{path}, row {row.number}: {error}. Nothing was imported.") from None
    if not scores:
        raise FolkgraphError(f"{path} has no scores: fill it in, and save it, before importing it")
    return scores


def _wording(text: str) -> str:
    return " ".join(words(text))


def _score(scale: Scale, row: Row) -> int:
    """A number of the scale, or its label: raters do write "yes"."""
    cell = row[scale.name]
    if not cell:
        raise ValueError(f"{scale.name} is empty; give every score of the row, or none")
    with suppress(ValueError):  # a spreadsheet saves 2 as "2.0" or "2,00" once its column has a number format
        if (number := float(cell.lstrip("'").replace(",", "."))) in scale.values:
            return int(number)
    if (label := _SYNONYMS.get(cell.lower(), cell.lower())) in scale.labels:
        return scale.values[scale.labels.index(label)]
    raise ValueError(f"{scale.name} must be a whole number, {scale.span}, not {cell[:40]!r}")
