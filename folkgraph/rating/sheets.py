"""Writing the sheet that a rater fills in. It shows an item's id and text, and no stratum or repeat."""

import csv
from pathlib import Path

from folkgraph.graph.exports.spreadsheets import as_text
from folkgraph.rating.studies import Study
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.outputs import check_output, output_file

_DIALECTS = {".csv": "excel", ".tsv": "excel-tab"}


def check_sheet(path: Path, overwrite: bool = False) -> None:
    """Refuse, before a study is drawn, a path that its sheet cannot be written to without loss."""
    if path.suffix.lower() not in {*_DIALECTS, ".xlsx"}:
        raise FolkgraphError(f"{path}: a sheet's name must end in .csv, .tsv or .xlsx")
    check_output(path, overwrite)


def write_sheet(study: Study, path: Path, overwrite: bool = False) -> None:
    header = ["item", "text", *(scale.name for scale in study.rubric.scales)]
    with output_file(path, overwrite) as draft:
        if dialect := _DIALECTS.get(path.suffix.lower()):
            with draft.open("w", encoding="utf-8", newline="") as file:
                blanks = [""] * len(study.rubric.scales)
                rows = [[item.id, as_text(item.text), *blanks] for item in study.items]
                csv.writer(file, dialect).writerows([header, *rows])
        else:
            _write_workbook(study, header, draft)


def _write_workbook(study: Study, header: list[str], path: Path) -> None:
    """A score's cell shows its question when selected, and takes only the scale's values."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.active
    sheet.append(header)
    for item in study.items:
        sheet.append([item.id, ILLEGAL_CHARACTERS_RE.sub(" ", item.text)])
    for cell in sheet["B"]:
        cell.data_type = "s"  # or openpyxl would store a text that starts with = as a formula
        cell.quotePrefix = True
        cell.alignment = Alignment(wrap_text=True)
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for scale, heading in zip(study.rubric.scales, sheet[1][2:], strict=True):
        rule = DataValidation("whole", scale.values[0], scale.values[-1], allow_blank=True)
        rule.promptTitle = scale.title
        rule.prompt = rule.error = scale.prompt[:255]  # Excel takes no more
        rule.showInputMessage = rule.showErrorMessage = True
        rule.add(f"{heading.column_letter}2:{heading.column_letter}{sheet.max_row}")
        sheet.add_data_validation(rule)
    sheet.column_dimensions["A"].width = 20
    sheet.column_dimensions["B"].width = 80
    sheet.freeze_panes = "A2"
    book.save(path)
