"""Writing tables: one claim a row."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from folkgraph.graph.exports.selection import Selection
from folkgraph.graph.exports.spreadsheets import as_text
from folkgraph.schema.graph import columns
from folkgraph.schema.tables import Type

if TYPE_CHECKING:
    import pyarrow as pa

#: A claim's properties, with its support per thousand posts scanned and the hash of its graph.
COLUMNS: dict[str, Type] = {name: type for name, type in columns("Claim").items() if name != "name"}
COLUMNS |= {"per_thousand": "DOUBLE", "graph": "STRING"}

_ROW_GROUP = 50_000


def delimited(selection: Selection, separator: str) -> Iterator[bytes]:
    """CSV or TSV. Tabs and line breaks become spaces, so that a claim is also one line."""
    spelt = ", ".join(
        rf"regexp_replace({name}, '[\t\r\n]', ' ', 'g')" if type == "STRING" else f"{name}::STRING"
        for name, type in COLUMNS.items()
    )
    yield f"{separator.join(COLUMNS)}\n".encode()
    for rows in selection.batches(f"SELECT {spelt} FROM ({_rows(selection)})"):
        lines = io.StringIO()
        csv.writer(lines, delimiter=separator, lineterminator="\n").writerows(
            [cell and as_text(cell) for cell in row] for row in rows
        )
        yield lines.getvalue().encode()


def parquet(selection: Selection) -> Iterator[bytes]:
    batches = selection.db.sql(_rows(selection)).to_arrow_reader(_ROW_GROUP)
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


def _rows(selection: Selection) -> str:
    # Looked up first, since a join or a subquery would not keep the claims' order.
    (scanned,) = selection.db.execute("SELECT max(posts_scanned) FROM Entity").fetchall()[0]
    rate = f"1000 * support / {scanned}" if scanned else "NULL::DOUBLE"
    return f"SELECT * EXCLUDE name, {rate} AS per_thousand, '{selection.hash}' AS graph FROM Claim"
