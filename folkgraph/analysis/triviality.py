"""How near a lexicon is to the words that define a demographic (SPLITS!, section 4.2)."""

import numpy as np
from numpy.typing import NDArray


def span(vectors: NDArray[np.floating]) -> NDArray[np.float64]:
    """An orthonormal basis of the space that the rows span, as columns."""
    from scipy.linalg import orth

    return np.asarray(orth(vectors.T.astype(np.float64)))


def triviality(lexicon: NDArray[np.floating], seed_span: NDArray[np.float64]) -> float:
    """R_subspace (equation 3): the mean cosine of the lexicon's token vectors to the seed terms' span.

    Each token is weighted by its length. A cosine times that length is the length of the projection.

    >>> triviality(np.array([[3.0, 0, 0], [0, 0, 1]]), span(np.array([[1.0, 0, 0], [1, 1, 0]])))
    0.75
    """
    projected = np.linalg.norm(lexicon @ seed_span, axis=1)
    return min(1.0, round(float(projected.sum() / np.linalg.norm(lexicon, axis=1).sum()), 6))
