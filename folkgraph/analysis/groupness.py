"""Who belongs to a demographic, judged by where they post (SPLITS!, sections 3.1 to 3.3)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from folkgraph.analysis.intervals import wilson
from folkgraph.analysis.lift import more_often

Counts = NDArray[np.integer]

_SIGNIFICANT = 0.01  # strict, since every threshold is tried
_CLEAN = 0.9


def groupness(posts: Counts) -> NDArray[np.float64]:
    """Equation 1, for a row of each user's posts in each seed subreddit. It rewards breadth over bulk.

    >>> groupness(np.array([[8, 0], [2, 2], [4, 4]])).round(2).tolist()
    [2.2, 2.2, 3.22]
    """
    return np.asarray(np.log1p(posts).sum(axis=1).round(9))  # rounded, so that equal products are ties


def jaccard(shared: Counts, one: Counts | int, other: Counts | int) -> NDArray[np.float64]:
    """The overlap of two sets of users, as a share of their union."""
    return shared / np.maximum(one + other - shared, 1)


def cosine(shared: Counts, one: Counts | int, other: Counts | int) -> NDArray[np.float64]:
    """The overlap over the geometric mean of the sizes, which is fairer where one set is much smaller."""
    return np.asarray(shared / np.sqrt(np.maximum(one * other, 1)))


def prolific(posts: Counts, share: float) -> NDArray[np.bool_]:
    """The users with the most posts: at most `share` of them, since a tie is never divided.

    >>> prolific(np.array([9, 5, 5, 1]), 0.5).tolist()
    [True, False, False, False]
    """
    return np.asarray(posts > np.sort(posts)[::-1][int(share * len(posts))])


def separating_threshold(identified: Sequence[int], denied: Sequence[int]) -> int | None:
    """The best of some rising thresholds, given the users at or above each who say that they belong, or not.

    A threshold separates when most who speak up above it belong, and either more so than below it or nearly
    all. The best has the highest share that the data vouches for, which weighs purity against volume.
    The first threshold must admit everyone.

    >>> separating_threshold([100, 80, 50, 5], [100, 40, 5, 0])
    2
    >>> separating_threshold([100, 80, 50, 5], [50, 40, 25, 2]) is None
    True
    """
    vouched = {}
    for place, (yes, no) in enumerate(zip(identified, denied, strict=True)):
        yes_below, no_below = identified[0] - yes, denied[0] - no
        least = wilson(yes, yes + no)[0]
        rises = more_often(yes, yes + no, yes_below, yes_below + no_below) < _SIGNIFICANT
        if least >= _CLEAN or (least > 0.5 and rises):
            vouched[place] = least
    return max(vouched, key=vouched.__getitem__, default=None)
