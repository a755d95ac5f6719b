"""Cells that stay text.

A spreadsheet runs a cell that starts with =, +, - or @ as a formula, and posts are written by strangers.
An apostrophe in front makes it text.
"""

import re

# Apostrophes that were already in front get one more, so that the change can be undone.
_FORMULA = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r])")  # noqa: RUF001


def as_text(cell: str) -> str:
    """What to write in a CSV or TSV cell.

    >>> as_text("=SUM(A1:A2)"), as_text("Germans love bread.")
    ("'=SUM(A1:A2)", 'Germans love bread.')
    """
    return f"'{cell}" if _FORMULA.match(cell) else cell


def original_text(cell: str) -> str:
    """The text that `as_text` was given.

    >>> original_text("'=SUM(A1:A2)"), original_text("'tis so")
    ('=SUM(A1:A2)', "'tis so")
    """
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
