"""Finding each vector's nearest others without comparing all pairs."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from folkgraph.models.backends.interface import Floats

Indices = NDArray[np.intp]

#: How many of its nearest others a vector is paired with. It keeps the number of pairs linear.
NEIGHBOURS = 10

_EXACT_UP_TO = 8192
_CELL_SIZE = 256  # vectors for each centre
_CELLS_EACH = 3  # a vector is filed under this many of its nearest centres
_BLOCK = 1 << 22  # similarities held at a time


def near_pairs(vectors: Floats, threshold: float, exact: bool = False) -> Indices:
    """Pairs (i, j), i < j, whose cosine reaches `threshold`, with one among the other's nearest.

    Many vectors are filed in overlapping cells, and compared only within a cell.

    >>> near_pairs(np.array([[1, 0], [0, 1], [0.96, 0.28]], np.float32), 0.9).tolist()
    [[0, 2]]
    """
    count = len(vectors)
    if count <= NEIGHBOURS + 1:  # most frames of a clustering, which need no ranking
        return np.argwhere(np.triu(vectors @ vectors.T >= np.float32(threshold), 1))
    cells = [np.arange(count)] if exact or count <= _EXACT_UP_TO else _cells(vectors)
    found = [part for cell in cells for part in _nearest_within(vectors, cell, threshold)]
    if not found:
        return np.empty((0, 2), np.intp)
    rows, columns, cosines = map(np.concatenate, zip(*found, strict=True))
    _, once = np.unique(rows * count + columns, return_index=True)
    rows, columns, _ = _nearest_of_each(rows[once], columns[once], cosines[once])
    pairs = np.unique(np.minimum(rows, columns) * count + np.maximum(rows, columns))
    return np.stack(np.divmod(pairs, count), axis=1)


def _nearest_within(
    vectors: Floats, cell: Indices, threshold: float
) -> Iterator[tuple[Indices, Indices, Floats]]:
    members = vectors[cell]
    for start, cosines in _similarities(members, members):
        np.fill_diagonal(cosines[:, start:], -1)
        floor = np.full((len(cosines), 1), threshold, np.float32)
        crowded = np.count_nonzero(cosines >= floor, axis=1) > NEIGHBOURS
        if crowded.any():
            floor[crowded] = np.partition(cosines[crowded], -NEIGHBOURS)[:, [-NEIGHBOURS]]
        rows, columns = np.divmod(np.flatnonzero(cosines >= floor), len(cell))
        yield _nearest_of_each(cell[start + rows], cell[columns], cosines[rows, columns])


def _nearest_of_each(rows: Indices, columns: Indices, cosines: Floats) -> tuple[Indices, Indices, Floats]:
    """Keep each row's nearest columns. The rows are sorted."""
    order = np.lexsort((-cosines, rows))
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < NEIGHBOURS]
    return rows[kept], columns[kept], cosines[kept]


def _cells(vectors: Floats) -> list[Indices]:
    centres = _centres(vectors, len(vectors) // _CELL_SIZE)
    filed = np.concatenate(
        [
            np.argpartition(cosines, -_CELLS_EACH)[:, -_CELLS_EACH:].ravel()
            for _, cosines in _similarities(vectors, centres)
        ]
    )
    members = np.argsort(filed, kind="stable") // _CELLS_EACH
    return np.split(members, np.cumsum(np.bincount(filed))[:-1])


def _centres(vectors: Floats, count: int) -> Floats:
    """A few rounds of spherical k-means on a sample."""
    sample = vectors[np.random.default_rng(0).choice(len(vectors), count * 32, replace=False)]
    centres = sample[:count].copy()
    for _ in range(4):
        nearest = np.concatenate([cosines.argmax(axis=1) for _, cosines in _similarities(sample, centres)])
        np.add.at(centres, nearest, sample)
        centres /= np.linalg.norm(centres, axis=1, keepdims=True)
    return centres


def _similarities(rows: Floats, columns: Floats) -> Iterator[tuple[int, Floats]]:
    step = max(1, _BLOCK // max(1, len(columns)))
    for start in range(0, len(rows), step):
        yield start, rows[start : start + step] @ columns.T
