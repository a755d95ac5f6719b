"""Tables as people save them: CSV, TSV, xlsx and Parquet, with any separator, title rows and empty rows."""

import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.ingest.sources.delimited import SEPARATORS, Dialect, read_delimited
from folkgraph.ingest.sources.records import Records, are_names, is_datum, listing, numbered, plain_name
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.schema.errors import FolkgraphError

#: Says whether a column's plain name is one that the reader is looking for.
Known = Callable[[str], bool]

_HEADER_WITHIN = 30
_BATCH_ROWS = 2048


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        """The cell without surrounding space; "" where it is empty, or its optional column is absent."""
        return self.cells.get(column, "")


def refuse(problem: str) -> None:
    raise FolkgraphError(problem)


def read_sheet(
    path: Path,
    columns: Sequence[str],
    optional: Sequence[str] = (),
    *,
    headerless: bool = False,
    skip: Callable[[str], None] = refuse,
) -> Iterator[Row]:
    """The rows that hold something, under the names asked for, however the header spells them.

    With `headerless`, a text file that has no such header is read as `columns` in order. A row
    with too many cells goes to `skip`, as a line that locates it.
    """
    source = InputFile(path)
    wanted = {plain_name(name): name for name in (*columns, *optional)}
    sheet = open_sheet(source, wanted.__contains__, columns if headerless else None)
    found = [name for name in sheet.names if plain_name(name) in wanted]
    names = [wanted[plain_name(name)] for name in found]
    if missing := [name for name in columns if name not in names]:
        raise source.error(f"no column is named {missing[0]!r}{listing(sheet.names)}")
    if twice := [name for name in names if names.count(name) > 1]:
        raise source.error(f"two columns are named {twice[0]!r}")
    for table in sheet.read(found):
        for number, problem, *cells in zip(*(column.to_pylist() for column in table.columns), strict=True):
            if problem:
                skip(f"{path}: row {number}: {problem}")
                continue
            cells = [(cell or "").strip() for cell in cells]
            if any(cells) and cells != found:  # files joined end to end repeat their header
                yield Row(number, dict(zip(names, cells, strict=True)))


def open_sheet(
    source: InputFile, known: Known, assumed: Sequence[str] | None = None, *, text_place: int | None = None
) -> Records:
    """Open a table by its content. The header is the early row with the most `known` names.

    A table whose text the user gives by its place may have no header. Its columns are then named by number.
    """
    if source.member is None and source.magic().startswith(b"PAR1"):
        return _open_parquet(source)
    if source.member is None and source.magic().startswith(b"PK\x03\x04"):
        return _open_workbook(source, known, text_place)
    return _open_delimited(source, known, assumed, text_place)


def _header(rows: Iterable[Sequence[str]], known: Known) -> tuple[tuple[int, int], int, list[str]]:
    """How good the best header is, the number of its row, and its names."""
    best: tuple[tuple[int, int], int, list[str]] = ((0, 0), 0, [])
    for number, row in enumerate(islice(rows, _HEADER_WITHIN), 1):
        names = [cell.strip() for cell in row]
        filled = list(filter(None, names))
        score = (sum(known(plain_name(name)) for name in filled), len(filled))
        is_data = best[1] and score[0] < 2 and any(map(is_datum, filled))
        if score > best[0] and not is_data:
            best = (score, number, names)
    return best


def _is_post(names: Sequence[str], recognised: int, text_place: int | None) -> bool:
    """Whether the row that was taken for the header is the first row of a table without one."""
    if text_place is None or recognised > 1 or list(names) == _numbers(len(names), first=0):  # as from pandas
        return False
    return not are_names(names) or (not recognised and " " in "".join(names[text_place : text_place + 1]))


def _numbers(width: int, first: int = 1) -> list[str]:
    return [str(number) for number in range(first, first + width)]


def _open_delimited(
    source: InputFile, known: Known, assumed: Sequence[str] | None, text_place: int | None
) -> Records:
    head = source.decode(source.head())
    dialects = [Dialect(separator) for separator in SEPARATORS]
    headers = {dialect: _header(dialect.rows(head), known) for dialect in dialects}
    dialect = max(
        dialects, key=lambda dialect: (headers[dialect][0][0], -headers[dialect][1], headers[dialect][0])
    )
    (recognised, _), skip, names = headers[dialect]
    if assumed and recognised < len(assumed):
        skip, names = 0, list(assumed)
        dialect = max(
            dialects,
            key=lambda dialect: sum(len(row) >= len(names) for row in islice(dialect.rows(head), 100)),
        )
    elif _is_post(names, recognised, text_place):
        widths = {
            each: mode(len(row) for row in islice(each.rows(head), 100) if any(row)) for each in dialects
        }
        dialect = max(dialects, key=lambda each: (widths[each] > 1, each.separator != ",", widths[each]))
        skip, names = 0, _numbers(widths[dialect])

    def read(fields: Sequence[str]) -> Iterator[pa.Table]:
        return read_delimited(source, dialect, skip, len(names), [names.index(field) for field in fields])

    return Records(names, read)


def _open_parquet(source: InputFile) -> Records:
    with _parquet(source) as file:
        names = _flat(file.schema_arrow.empty_table()).column_names
        source.check_size(sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)))

    def read(fields: Sequence[str]) -> Iterator[pa.Table]:
        done = size = 0
        with _parquet(source) as file:
            for batch in file.iter_batches(_BATCH_ROWS, columns=fields):
                table = _flat(pa.Table.from_batches([batch]))
                source.check_size(size := size + table.nbytes)
                cells = (table[field].cast(pa.string()) for field in fields)
                yield numbered(range(done + 1, done + 1 + len(table)), cells)
                source.report(done := done + len(table), file.metadata.num_rows)

    return Records(names, read)


@contextmanager
def _parquet(source: InputFile) -> Iterator[Any]:
    try:
        with source.errors(), source.path.open("rb") as file:
            yield pq.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
    except (pa.ArrowException, KeyError, UnicodeDecodeError) as error:
        raise source.error(f"the Parquet file is damaged or truncated, or not text ({error})") from None


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(field.type) for field in table.schema):
        table = table.flatten()
    return table


def _open_workbook(source: InputFile, known: Known, text_place: int | None) -> Records:
    with source.errors(), zipfile.ZipFile(source.path) as archive:
        source.check_size(sum(member.file_size for member in archive.infolist()))
    with _workbook(source) as book:
        headers = {sheet.title: _header(_cells(sheet), known) for sheet in book.worksheets}
    # Every worksheet that looks like the table is read; one of notes is not.
    enough = min(2, max((score[0] for score, _, _ in headers.values()), default=0))
    headers = {title: header for title, header in headers.items() if header[0][0] >= enough and header[1]}
    if not headers:
        raise source.error("the workbook is empty")
    for title, (score, _, header) in headers.items():
        if _is_post(header, score[0], text_place):
            headers[title] = (score, 0, _numbers(len(header)))
    names: list[str] = []
    for _, _, header in headers.values():
        names += [name for name in header if name not in names]

    def read(fields: Sequence[str]) -> Iterator[pa.Table]:
        with _workbook(source) as book:
            for title, (_, skip, header) in headers.items():
                places = [header.index(field) if field in header else None for field in fields]
                rows = enumerate(islice(_cells(book[title]), skip, None), skip + 1)
                while batch := list(islice(rows, _BATCH_ROWS)):
                    cells = [
                        [row[n] if n is not None and n < len(row) else "" for _, row in batch] for n in places
                    ]
                    yield numbered((number for number, _ in batch), cells)

    return Records(names, read)


@contextmanager
def _workbook(source: InputFile) -> Iterator[Any]:
    import openpyxl

    try:
        with (
            source.errors(),
            source.path.open("rb") as file,
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            yield book
    except (KeyError, ValueError, TypeError, IndexError, SyntaxError):  # all that openpyxl raises on bad XML
        raise source.error("it is not an xlsx workbook, or it is damaged; save its table as CSV") from None


def _cells(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some writers state a wrong size, and rows past it would be lost
    for row in sheet.iter_rows(values_only=True):
        yield [_text(cell) for cell in row]


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:  # a longer number has lost digits
        return str(int(cell))
    return "" if cell is None else str(cell)
