"""Writing tables: CSV, TSV and Parquet."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from folkgraph.graph.exports.rows import quoted, table_of
from folkgraph.graph.exports.selection import Selection
from folkgraph.graph.exports.spreadsheets import as_text

if TYPE_CHECKING:
    import pyarrow as pa

_ROW_GROUP = 50_000
_ON_ONE_LINE = r"regexp_replace({}, '[\t\r\n]', ' ', 'g')"
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?")


def delimited(selection: Selection, separator: str) -> Iterator[bytes]:
    """CSV or TSV. Tabs and line breaks become spaces, so that a row is also one line."""
    table = table_of(selection)
    spelt = (
        (_ON_ONE_LINE if type == "STRING" else "{}::STRING").format(quoted(name))
        for name, type in table.columns.items()
    )
    guards = [
        as_text if type == "STRING" and name not in ("row_id", *table.kept) else _as_given
        for name, type in table.columns.items()
    ]

    def lines(rows: Iterable[Sequence[str | None]]) -> bytes:
        written = io.StringIO()
        csv.writer(written, delimiter=separator, lineterminator="\n").writerows(
            [cell and guard(cell) for guard, cell in zip(guards, row, strict=True)] for row in rows
        )
        return written.getvalue().encode()

    yield lines([list(table.columns)])
    yield from map(lines, selection.batches(f"SELECT {', '.join(spelt)} FROM ({table.sql})"))


def parquet(selection: Selection) -> Iterator[bytes]:
    batches = selection.db.sql(table_of(selection).typed()).to_arrow_reader(_ROW_GROUP)
    about = {"graph": selection.hash, "filter": selection.where, **selection.provenance}
    return parquet_chunks(
        batches.schema.with_metadata({"folkgraph": json.dumps(about, default=str)}), batches
    )


def parquet_chunks(schema: "pa.Schema", batches: Iterable["pa.RecordBatch"]) -> Iterator[bytes]:
    """The bytes of a Parquet file, a row group at a time."""
    import pyarrow.parquet as pq

    written = io.BytesIO()
    with pq.ParquetWriter(written, schema, compression="zstd") as writer:
        for batch in batches:
            writer.write_batch(batch)
            yield written.getvalue()
            written.seek(0)
            written.truncate()
    yield written.getvalue()


def _as_given(cell: str) -> str:
    """A negative number is no formula, and must join and add up as it did."""
    return cell if _NUMBER.fullmatch(cell) else as_text(cell)
