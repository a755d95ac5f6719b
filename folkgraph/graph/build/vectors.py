"""The claims' vectors as a build keeps them: a byte for each number, which moves a cosine by up to 0.003."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

VECTORS = pa.schema({"id": pa.string(), "vector": pa.binary()})
#: The same records, one after another. Decoding Parquet would take longer than a search does.
BARE = "vectors.bin"
_AT_ONCE = 512  # more outgrow the processor's cache


def record(width: int) -> np.dtype[np.void]:
    """The `numbers`, times the `step`, are a unit vector."""
    return np.dtype([("step", "<f4"), ("numbers", "i1", (width,))])


def packed(ids: pa.Array | pa.ChunkedArray | list[str], vectors: NDArray[np.floating]) -> pa.Table:
    """Rows of the build's table `vectors`."""
    records = np.empty(len(vectors), record(vectors.shape[1]))
    for start in range(0, len(vectors), _AT_ONCE):
        some, its = vectors[start : start + _AT_ONCE], records[start : start + _AT_ONCE]
        numbers = np.rint(some * (127 / np.abs(some).max(axis=1, keepdims=True).clip(min=1e-12)))
        its["numbers"], its["step"] = numbers, 1 / np.linalg.norm(numbers, axis=1).clip(min=1)
    column = pa.Array.from_buffers(pa.binary(records.itemsize), len(records), [None, pa.py_buffer(records)])
    return pa.table([ids, column.cast(pa.binary())], schema=VECTORS)


def write_bare(build: Path) -> None:
    with (
        pq.ParquetFile(build / "vectors.parquet", pre_buffer=False, buffer_size=1 << 20) as source,
        (build / BARE).open("wb") as file,
    ):
        for batch in source.iter_batches(8192, columns=["vector"]):
            file.writelines(batch.column(0).to_pylist())
