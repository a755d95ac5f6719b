"""What clustering's own search for near vectors gains over faiss, on the statements of `clustering`."""

from functools import partial
from pathlib import Path

import faiss
import numpy as np

from benchmarks.clustering import ready_vectors, statements
from benchmarks.harness import Comparison, timed
from folkgraph.ingest.clustering.neighbours import NEIGHBOURS, near_pairs
from folkgraph.schema.settings.root import Settings

SIZE = 60_000
THRESHOLD = Settings().clustering.threshold


def own_pairs(vectors: np.ndarray, exact: bool = False) -> set[tuple[int, int]]:
    return set(map(tuple, near_pairs(vectors, THRESHOLD, exact).tolist()))


def faiss_pairs(vectors: np.ndarray, kind: str) -> set[tuple[int, int]]:
    index = faiss.index_factory(vectors.shape[1], kind, faiss.METRIC_INNER_PRODUCT)
    if kind.startswith("IVF"):  # trained as briefly as ours, and probed until it misses as few
        index.cp.niter, index.cp.min_points_per_centroid, index.cp.max_points_per_centroid = 4, 1, 32
        index.nprobe = 6
    index.train(vectors)
    index.add(vectors)
    cosines, nearest = index.search(vectors, NEIGHBOURS + 1)
    rows, places = np.nonzero(cosines >= THRESHOLD)
    return set(map(tuple, np.sort([rows, nearest[rows, places]], axis=0).T.tolist()))


def run(data: Path, scale: float) -> list[Comparison]:
    vectors = ready_vectors(statements(data, round(SIZE * scale))[0], Settings())
    exact = own_pairs(vectors, exact=True)
    seconds, ours = timed(partial(own_pairs, vectors))
    comparisons = []
    for kind in (f"IVF{len(vectors) // 256},Flat", "HNSW16"):
        baseline, theirs = timed(partial(faiss_pairs, vectors, kind))
        kept = [len(exact & found) / max(1, len(exact)) for found in (ours, theirs)]
        check = f"of {len(exact):,} near pairs, finds {kept[0]:.1%} against {kept[1]:.1%}"
        work = f"Find the neighbours of {len(vectors):,} vectors"
        comparisons.append(Comparison(work, f"faiss {kind}", seconds, baseline, None, check))
    return comparisons
