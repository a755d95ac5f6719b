"""Who stands above a cut in a ranking, for many lexica at once.

Posts tied at a cut count by their expected share, so the order of rows never matters. The posts that do not
match are all tied in last place, with a score of 0.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Counts = NDArray[np.int64]
Scores = NDArray[np.float32]

_HIGHEST = np.iinfo(np.int32).max


class Ranks:
    """`scores` has a row for each lexicon, with a positive float32 for each post that matches."""

    def __init__(self, scores: csr_array, posts: int) -> None:
        self.scores, self._posts = scores, posts
        self._starts, self._matches = scores.indptr[:-1, None], np.diff(scores.indptr)[:, None]
        self._lexica = np.arange(scores.shape[0])[:, None]
        self._keys = np.sort(_keys(np.repeat(self._lexica, self._matches[:, 0]), scores.data))

    def edges(self, cuts: Counts) -> Scores:
        """For each lexicon and cut, the score of the last post above it."""
        edges, reached = np.zeros((len(self._lexica), len(cuts)), np.float32), cuts <= self._matches
        keys = self._keys[(self._starts + cuts - 1)[reached]]
        edges[reached] = (_HIGHEST - keys.astype(np.int32)).view(np.float32)
        return edges

    def around(self, edges: Scores) -> tuple[Counts, Counts]:
        """How many posts score more than each edge, and how many as much."""
        keys = _keys(self._lexica, edges)
        first, last = self._keys.searchsorted(keys), self._keys.searchsorted(keys, "right")
        return first - self._starts, np.where(edges > 0, last - first, self._posts - self._matches)


def _keys(lexica: Counts, scores: Scores) -> Counts:
    """Integers that sort by lexicon, then by falling score: the bits of positive floats sort as they do."""
    return lexica << 32 | (_HIGHEST - scores.view(np.int32))


def hits(everyone: Ranks, target: Ranks, cuts: Counts) -> NDArray[np.float64]:
    """For each lexicon, the target's posts above each cut.

    >>> scores = csr_array(np.float32([[3, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0]]))
    >>> hits(Ranks(scores, 11), Ranks(scores[:, :5], 5), np.array([1, 2, 5])).tolist()
    [[1.0, 1.5, 2.75]]
    """
    edges = everyone.edges(cuts)
    (above, tied), (sure, possible) = everyone.around(edges), target.around(edges)
    return sure + (cuts - above) * possible / tied


def share_in_top(ranks: Ranks, cut: int) -> csr_array:
    """For each lexicon and matching post, the chance of being above the cut when ties are broken at random.

    >>> share_in_top(Ranks(csr_array(np.float32([[1, 2, 3, 2]])), 4), cut=2).toarray().tolist()
    [[0.0, 0.5, 1.0, 0.5]]
    """
    scores, edges = ranks.scores, ranks.edges(np.array([cut]))
    above, tied = ranks.around(edges)
    top = np.flatnonzero(scores.data >= np.repeat(edges, np.diff(scores.indptr)))
    starts = top.searchsorted(scores.indptr)
    edge, share = (np.repeat(each, np.diff(starts)) for each in (edges, (cut - above) / tied))
    return csr_array((np.where(scores.data[top] > edge, 1, share), scores.indices[top], starts), scores.shape)
