import random
from itertools import product

import openpyxl
import pytest

from folkgraph.rating.filled_sheets import import_sheet
from folkgraph.rating.links import issue_links, open_link
from folkgraph.rating.records import withdraw
from folkgraph.rating.sheets import write_sheet
from folkgraph.rating.studies import create_study
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import CLAIM_RUBRIC, Subject
from folkgraph.workspace.ratings import claim_ratings
from tests.rating.sheets import SCALES, random_scores, run_json, write


@pytest.fixture
def study(workspace):
    subjects = [Subject(f"t{number}", f"Claim, “number”; {number}.", "cluster") for number in range(6)]
    return create_study(workspace, CLAIM_RUBRIC, subjects, repeats=0)


@pytest.fixture
def rows(study):
    dice = random.Random(0)
    return [{"item": item.id, "text": item.text} | random_scores(dice) for item in study.items]


def recorded(ws):
    with ws.ledger.read() as db:
        return sorted((row["text"], *(row[scale.lower()] for scale in SCALES)) for row in claim_ratings(db))


def given(rows):
    return sorted((row["text"], *(row[scale] for scale in SCALES)) for row in rows)


SAVED = {
    "as written": lambda row: row,
    "decimal points": lambda row: row | {scale: f"{row[scale]}.0" for scale in SCALES},
    "decimal commas": lambda row: row | {scale: f" {row[scale]},00" for scale in SCALES},
    "exponents": lambda row: row | {scale: f"{row[scale]:E}" for scale in SCALES},
    "words": lambda row: (
        row | {"CR1": ["FALSE", "Yes"][row["CR1"]], "COH": ["n", "Unsure", "yes"][row["COH"]]}
    ),
    "other case": lambda row: {name.title(): str(value).upper() for name, value in row.items()},
    "other columns": lambda row: {"notes": "hm"} | dict(reversed(row.items())),
    "no text": lambda row: {name: value for name, value in row.items() if name != "text"},
    "mangled text": lambda row: row | {"text": row["text"].encode().decode("latin-1")},
}


def test_a_sheet_is_read_as_spreadsheets_save_it(workspace, rows, tmp_path):
    import_sheet(workspace, write(tmp_path / "s.csv", rows), "Ann")
    for way, delimiter in product(SAVED, ",;\t"):
        saved = write(tmp_path / "s.csv", list(map(SAVED[way], rows))[::-1], delimiter=delimiter)
        sheet = import_sheet(workspace, saved, "Ann")
        assert (sheet.rated, sheet.replaced, recorded(workspace)) == (6, 0, given(rows)), (way, delimiter)


def test_a_workbook_goes_out_and_comes_back(workspace, study, rows, tmp_path):
    write_sheet(study, path := tmp_path / "s.xlsx")
    book = openpyxl.load_workbook(path)
    for cells, row in zip(book.active.iter_rows(min_row=2, min_col=3), rows, strict=True):
        for cell, scale in zip(cells, SCALES, strict=True):
            cell.value = row[scale]
    book.active.insert_rows(1, 2)
    book.active["A1"] = "Ann's ratings"
    book.save(path)
    import_sheet(workspace, path, "Ann")
    assert recorded(workspace) == given(rows)


def test_importing_twice_counts_once_and_a_correction_replaces(workspace, rows, tmp_path):
    first = import_sheet(workspace, write(tmp_path / "s.csv", rows), "Ann Lee")
    again = import_sheet(workspace, tmp_path / "s.csv", " ann  lee")
    rows[0]["CR1"] ^= 1
    corrected = import_sheet(workspace, write(tmp_path / "s.csv", rows), "Ann Lee")
    assert [(one.added, one.replaced) for one in (first, again, corrected)] == [(6, 0), (0, 0), (0, 1)]
    assert recorded(workspace) == given(rows)


def test_blank_rows_are_left_for_later(workspace, rows, tmp_path):
    blank = dict.fromkeys(SCALES, "")
    assert import_sheet(workspace, write(tmp_path / "s.csv", [*rows[:5], rows[5] | blank]), "Ann").blank == 1
    import_sheet(workspace, write(tmp_path / "s.csv", [*(row | blank for row in rows[:5]), rows[5]]), "Ann")
    assert recorded(workspace) == given(rows)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: {"COH": 3}, "COH must be a whole number, 0 to 2, not '3'"),
        (lambda rows: {"CR1": 2}, "CR1 must be a whole number, 0 or 1, not '2'"),
        (lambda rows: {"CR2": "1.5"}, "CR2 must be a whole number, 0 to 4, not '1.5'"),
        (lambda rows: {"DOM": -1}, "DOM must be"),
        (lambda rows: {"COM": ""}, "COM is empty"),
        (lambda rows: {"item": "item-unknown"}, "'item-unknown' is no item of study 1"),
        (lambda rows: {"item": ""}, "it has no item"),
        (lambda rows: {"text": rows[0]["text"]}, "beside another item's text"),
        (lambda rows: rows[0] | {"CR1": rows[0]["CR1"] ^ 1}, "other scores in an earlier row"),
    ],
)
def test_a_bad_row_refuses_the_whole_sheet(workspace, rows, tmp_path, change, cause):
    rows[3] |= change(rows)
    with pytest.raises(FolkgraphError, match=f"row 5: .*{cause}"):
        import_sheet(workspace, write(tmp_path / "s.csv", rows), "Ann")
    assert recorded(workspace) == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda row: row | dict.fromkeys(SCALES, ""), "has no scores"),
        (lambda row: row | {"item": "item-elsewhere"}, "no item of any study"),
        (lambda row: {name: row[name] for name in row if name != "DOM"}, "no column is named 'DOM'"),
    ],
)
def test_an_unusable_sheet_names_the_cause(workspace, rows, tmp_path, change, cause):
    with pytest.raises(FolkgraphError, match=cause):
        import_sheet(workspace, write(tmp_path / "s.csv", list(map(change, rows))), "Ann")


def test_withdrawing_a_rater_leaves_the_others_and_no_name(workspace, study, rows, tmp_path):
    sheet = write(tmp_path / "s.csv", rows)
    for name in ("Ann", "Anne"):
        import_sheet(workspace, sheet, name)
    secret = issue_links(workspace, study.number, ["Anne"], "person", "")[1]["Anne"].partition("#")[2]
    with pytest.raises(FolkgraphError, match="unknown rater of study 2 'Anne'"):
        withdraw(workspace, "Anne", study.number + 1)
    assert run_json(workspace, "rate", "withdraw", "anne") == {"deleted": len(rows)}
    assert (recorded(workspace), open_link(workspace, secret)) == (given(rows), None)
    with pytest.raises(FolkgraphError, match="unknown rater 'Anne'; did you mean 'Ann'"):
        withdraw(workspace, "Anne")
    with workspace.ledger.read() as db:
        assert [name for (name,) in db.execute("SELECT name FROM raters")] == ["Ann"]
