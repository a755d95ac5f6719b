"""CSV and its relatives. Arrow parses the rows; the few that it would refuse are first mended or located."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain

import pyarrow as pa
import pyarrow.csv

from folkgraph.ingest.sources.records import numbered
from folkgraph.ingest.sources.streams import InputFile

SEPARATORS = (",", "\t", ";", "|")

_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'
_END = r"(?:\r\n?|\n)"
_LINE = re.compile(rf"([^\r\n]*+){_END}")
_UNCLOSED = re.compile(r'"[^"]*+(?:""[^"]*+)*+\Z')


class Dialect:
    """Splits text into rows and cells at one separator."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        self._mark = mark = re.escape(separator)
        self._cell = cell = rf'(?:{_QUOTED}|(?!")[^{mark}\r\n]*+)'
        self._leading_cells = re.compile(rf"(?:{cell}{mark})*+")
        self._row = re.compile(rf"(?:{cell}{mark})*+{cell}{_END}")
        self._cells = re.compile(rf"({cell})(?:{mark}|{_END})")

    def regular_rows(self, width: int) -> re.Pattern[str]:
        """Matches a run of well-formed rows of this many cells."""
        return re.compile(rf"(?:(?:{self._cell}{self._mark}){{{width - 1}}}{self._cell}{_END})*+")

    def row(self, text: str, start: int) -> tuple[list[str], int]:
        """The cells of the row at `start`, and where it ends. In a malformed row, quotes are only text."""
        if row := self._row.match(text, start):
            cells = self._cells.findall(row[0])
            return [cell[1:-1].replace('""', '"') if cell[:1] == '"' else cell for cell in cells], row.end()
        line = _LINE.match(text, start)
        assert line, "the text ends with a line break"
        return line[1].split(self.separator), line.end()

    def rows(self, text: str) -> Iterator[list[str]]:
        start, text = 0, _ended(text)
        while start < len(text):
            cells, start = self.row(text, start)
            yield cells

    def is_unclosed(self, text: str, start: int) -> bool:
        """Whether the row at `start` opens a quote that the rest of the text does not close."""
        leading = self._leading_cells.match(text, start)
        return bool(leading and _UNCLOSED.match(text, leading.end()))


def read_delimited(
    source: InputFile, dialect: Dialect, skip: int, width: int, places: Sequence[int]
) -> Iterator[pa.Table]:
    """The cells at `places` of every row after the first `skip`."""
    regular = dialect.regular_rows(width)
    number, pending, wait_for = 1, "", 0
    for block in chain(source.texts(), [None]):
        pending += block or ""
        if block is not None and (len(pending) < wait_for or not block.endswith("\n")):
            continue
        text, start, rows, problems = _ended(pending), 0, io.StringIO(), []
        writer = csv.writer(rows, delimiter=dialect.separator, quoting=csv.QUOTE_ALL)
        while start < len(text):
            if number > skip and (run := regular.match(text, start)) and run.end() > start:
                rows.write(run[0])
                start = run.end()
                continue
            if dialect.is_unclosed(text, start):
                if block is not None:
                    break
                if dialect.separator != "\t" or text != pending:  # in TSV, a quote is often only text
                    raise source.error("the file is truncated, or a quote near its end is never closed")
            cells, start = dialect.row(text, start)
            if number <= skip:
                number += 1
                continue
            if block is None and start > len(pending) and len(cells) < width - 1 and any(cells[1:]):
                raise source.error("the file is truncated: its last row ends early")
            if width == 1:  # a file of one column has no separator
                cells = [dialect.separator.join(cells)]
            if any(cell.strip() for cell in cells[width:]):
                problems.append((rows.tell(), f"it has {len(cells)} cells, and the header has {width}"))
            writer.writerow((cells + [""] * width)[:width])
        pending = text[start:]
        source.check_line(len(pending))
        wait_for = 2 * len(pending)  # so that an open quote is not searched again for every block
        for table in _parse(rows.getvalue(), problems, dialect.separator, width, places, number):
            number += len(table)
            yield table


def _parse(
    text: str, problems: list[tuple[int, str]], separator: str, width: int, places: Sequence[int], number: int
) -> Iterator[pa.Table]:
    """Parse regular rows. Each problem belongs to the row that starts at its offset."""
    names = [str(place) for place in range(width)]
    starts: list[tuple[int, str | None]] = [(0, None), *problems]
    for (start, problem), (end, _) in zip(starts, [*problems, (len(text), "")], strict=True):
        if end > start:
            data = text[start:end].encode(
                "utf-8-sig"
            )  # Arrow drops a first mark, which must not be the row's
            table = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data) + 1),
                pyarrow.csv.ParseOptions(
                    delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )
            causes = [problem] + [None] * (len(table) - 1) if problem else None
            yield numbered(range(number, number + len(table)), (table[place] for place in places), causes)
            number += len(table)


def _ended(text: str) -> str:
    return text if not text or text.endswith(("\n", "\r")) else text + "\n"
