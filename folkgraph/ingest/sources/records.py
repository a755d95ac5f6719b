"""What every format is reduced to: numbered records with named fields, in Arrow batches."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa


@dataclass(frozen=True)
class Records:
    """An opened file. Nothing past its first rows has been read yet."""

    names: Sequence[str]
    #: Reads the named fields, from the start. A table has the columns `number`, `problem` (why the record
    #: cannot be read), and a text column for each field in turn: `f0`, `f1`, and so on.
    read: Callable[[Sequence[str]], Iterator[pa.Table]]
    unit: str = "row"  # what `number` counts
    #: Only for JSON, which is left for DuckDB to parse: `f0` is then the whole record, and these are the
    #: JSON pointers of the names.
    pointers: Mapping[str, str] | None = None
    #: Only for ConvoKit, which keeps titles apart from posts: pairs of id and title.
    titles: Callable[[], Iterator[tuple[str, str]]] | None = None


def numbered(
    numbers: Iterable[int], fields: Iterable[object], problems: Sequence[str | None] | None = None
) -> pa.Table:
    """A batch as `Records.read` yields it."""
    number = pa.array(numbers if isinstance(numbers, np.ndarray) else list(numbers), pa.int64())
    problem = pa.array(problems, pa.string()) if problems else pa.nulls(len(number), pa.string())
    columns = {
        f"f{place}": field if isinstance(field, pa.Array | pa.ChunkedArray) else pa.array(field, pa.string())
        for place, field in enumerate(fields)
    }
    return pa.table({"number": number, "problem": problem} | columns)


def plain_name(name: str) -> str:
    """A column's name without what people vary in it.

    >>> plain_name(" Created_At ") == plain_name("createdAt")
    True
    """
    return "".join(filter(str.isalnum, name.casefold()))


def is_datum(cell: str) -> bool:
    """Whether a cell is a number, a date or a long text, which no column is called."""
    return len(cell) > 60 or bool(re.fullmatch(r"[-+]?\d[\d.,:/ T-]*", cell))


def are_names(cells: Sequence[str]) -> bool:
    """Whether a row could be a header, and is not somebody's post."""
    return bool(cells) and not any(is_datum(cell) or len(cell.split()) > 2 for cell in cells)


def listing(names: Sequence[str]) -> str:
    """The end of a message about columns."""
    if not are_names(names):
        return "; the first row should name the columns"
    return f"; the columns are {', '.join(filter(None, names[:20]))}{' and more' * (len(names) > 20)}"
