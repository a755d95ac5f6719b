"""The nearest vectors, read block by block from their file, against the whole matrix in memory."""

import numpy as np
import pytest

from folkgraph.graph.query.similarity import LEAST_SIMILARITY, vectors_of
from tests.sample_graph import replace_vectors


def test_many_vectors_find_what_a_plain_product_finds_whatever_is_asked_with_them(sample_workspace):
    matrix = np.random.default_rng(0).normal(size=(1300, 8)).astype(np.float32)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    ids = [f"claim{number}" for number in range(len(matrix))]
    replace_vectors(sample_workspace, ids, matrix)

    vectors = vectors_of(sample_workspace)
    asked = vectors.of([*ids[::-37], "missing"])
    found = vectors.nearest(None, asked, None, 10)

    kept = np.array(list(vectors.of(ids).values()))
    assert np.abs(kept - matrix).max() < 0.005
    assert np.linalg.norm(kept, axis=1) == pytest.approx(1)
    assert found.keys() == set(ids[::-37])
    for id, near in found.items():
        cosines = kept @ kept[ids.index(id)]
        best = [place for place in np.argsort(-cosines)[:10] if cosines[place] >= LEAST_SIMILARITY]
        assert list(near) == [ids[place] for place in best]
        assert list(near.values()) == pytest.approx(cosines[best], abs=1e-6)
        assert vectors.nearest(None, {id: asked[id]}, None, 10) == {id: near}
