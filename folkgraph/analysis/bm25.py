"""BM25 as Lucene computes it, with Pyserini's parameters."""

import numpy as np
from numpy.typing import NDArray

K1 = 0.9
B = 0.4


def idf(posts_with_word: NDArray[np.integer], posts: int) -> NDArray[np.float64]:
    """How rare each word is. A phrase takes the sum of its words' values.

    >>> idf(np.array([1, 100]), 100).round(3).tolist()
    [4.21, 0.005]
    """
    return np.log1p((posts - posts_with_word + 0.5) / (posts_with_word + 0.5))


def length_penalty(lengths: NDArray[np.integer], mean_length: float) -> NDArray[np.float64]:
    """For each post, the count at which a term earns half of its IDF. A longer post needs more."""
    return K1 * (1 - B + B * lengths / mean_length)


def bm25(
    counts: NDArray[np.integer], idfs: NDArray[np.float64], penalties: NDArray[np.float64]
) -> NDArray[np.float64]:
    """What a term adds to the score of a post that holds it `counts` times."""
    return idfs * counts / (counts + penalties)
