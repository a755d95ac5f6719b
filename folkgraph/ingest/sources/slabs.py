"""Moving a file's records through DuckDB, a little at a time."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Self, TypeVar

import pyarrow as pa

SLAB_BYTES = 32 * 2**20

_In = TypeVar("_In")
_Out = TypeVar("_Out")


class Feed:
    """Batches that one query reads as a table. What Python raises in DuckDB's threads comes out as it was."""

    def __init__(self, schema: pa.Schema, tables: Iterator[pa.Table]) -> None:
        self._failure: Exception | None = None
        self._schema = schema
        self._batches = (batch for table in tables for batch in table.to_batches())

    def __arrow_c_schema__(self) -> object:
        return self._schema.__arrow_c_schema__()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        following = self.watched(lambda _: next(self._batches, None))
        batches: Iterator[pa.RecordBatch] = iter(lambda: following(None), None)
        return pa.RecordBatchReader.from_batches(self._schema, batches).__arrow_c_stream__()

    def watched(self, function: Callable[[_In], _Out]) -> Callable[[_In], _Out]:
        def call(argument: _In) -> _Out:
            try:
                return function(argument)
            except Exception as error:
                self._failure = self._failure or error
                raise

        return call

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._failure:
            raise self._failure from None


def slabs(batches: Iterable[pa.Table], rows: int = 100_000) -> Iterator[pa.Table]:
    """Enough batches at once that what is done once for each slab costs little."""
    slab, length, size = [], 0, 0
    for batch in batches:
        slab.append(batch)
        length, size = length + len(batch), size + batch.get_total_buffer_size()
        if size >= SLAB_BYTES or length >= rows:
            yield pa.concat_tables(slab)
            slab, length, size = [], 0, 0
    if slab:
        yield pa.concat_tables(slab)


def ahead(tables: Generator[pa.Table]) -> Generator[pa.Table]:
    """Make the next table in a thread while this one is in use, so that the stages of a scan overlap."""
    with closing(tables), ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, tables, None)
        while (slab := coming.result()) is not None:
            coming = thread.submit(next, tables, None)
            yield slab
