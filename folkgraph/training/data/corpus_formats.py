"""Writing a corpus as JSON lines, text or Parquet, a batch at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import orjson
import pyarrow as pa

from folkgraph.graph.exports.tables import parquet_chunks
from folkgraph.training.data.corpus import SCHEMA
from folkgraph.training.data.corpus_file import format_of
from folkgraph.workspace.files import atomically


def chunks(format: str, batches: Iterable[pa.RecordBatch]) -> Iterator[bytes]:
    if format == "parquet":
        yield from parquet_chunks(SCHEMA, batches)
        return
    for batch in batches:
        if format == "txt":
            yield "".join(f"{' '.join(text.split())}\n" for text in batch["text"].to_pylist()).encode()
        else:
            yield b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in batch.to_pylist())


def write_corpus(path: Path, batches: Iterable[pa.RecordBatch]) -> int:
    """Write the format that the extension names, and return the number of rows."""
    rows = 0

    def counted() -> Iterator[pa.RecordBatch]:
        nonlocal rows
        for batch in batches:
            rows += len(batch)
            yield batch

    with atomically(path) as draft, draft.open("wb") as file:
        file.writelines(chunks(format_of(path), counted()))
    return rows


def reworded(batches: Iterable[pa.RecordBatch], texts: Iterable[str]) -> Iterator[pa.RecordBatch]:
    """The same rows with other texts, which are in the same order."""
    remaining = iter(texts)
    for batch in batches:
        yield batch.set_column(0, "text", pa.array(islice(remaining, len(batch)), pa.string()))
