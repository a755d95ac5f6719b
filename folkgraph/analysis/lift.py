"""Lift, and the test of it (SPLITS!, section 4.1).

The posts of a target and a contrast demographic are ranked together by a lexicon. If the lexicon says
nothing about the target, the top of the ranking is a random draw from all of them.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

#: The cuts at which lift is measured: the name of each, a percentage, and its size in thousandths.
CUTS = {"0.5": 5, "1": 10, "2": 20, "5": 50, "10": 100}


def cut_sizes(posts: int) -> NDArray[np.int64]:
    """The number of posts above each cut, rounded down and at least one.

    >>> cut_sizes(150).tolist()
    [1, 1, 3, 7, 15]
    """
    return np.array([max(1, posts * thousandths // 1000) for thousandths in CUTS.values()])


def lift(
    found: NDArray[np.float64], cuts: NDArray[np.int64], targets: int, posts: int
) -> NDArray[np.float64]:
    """The target's share above a cut, over its share of all posts (equation 2).

    >>> lift(np.array([8.0]), np.array([10]), targets=400, posts=1000).tolist()
    [2.0]
    """
    return np.round(found / cuts / (targets / posts), 12)  # no lift is exactly 1, not 0.999…


def upper_tail(targets: int, others: int, drawn: int, odds: float = 1.0) -> NDArray[np.float64]:
    """For each x from 0 to `drawn`, the chance that a draw without replacement holds x targets or more.

    This is the one-tailed hypergeometric test, as a table that serves every lexicon. With other `odds` of
    drawing a target, it is Fisher's noncentral distribution.

    >>> upper_tail(targets=2, others=2, drawn=2).round(3).tolist()
    [1.0, 0.833, 0.167]
    """
    fewest, most = max(0, drawn - others), min(drawn, targets)
    x = np.arange(fewest, most, dtype=np.float64)
    steps = np.log(odds * (targets - x) * (drawn - x) / ((x + 1) * (others - drawn + x + 1)))
    logs = np.concatenate([[0.0], steps.cumsum()])
    chances = np.zeros(drawn + 1)
    chances[fewest : most + 1] = np.exp(logs - logs.max())
    tail = chances[::-1].cumsum()[::-1]
    # A p-value too small for a float is still not zero.
    return np.asarray(np.maximum(tail / tail[0], np.finfo(np.float64).tiny))


def more_often(matches: int, posts: int, other_matches: int, other_posts: int) -> float:
    """The p-value that one set of posts matches more often than another: Fisher's exact test, one-tailed.

    >>> round(more_often(8, 10, 2, 10), 4)
    0.0115
    """
    return float(upper_tail(posts, other_posts, matches + other_matches)[matches])


def q_values(p_values: Sequence[float]) -> list[float]:
    """Benjamini and Hochberg's: for each test, the least false discovery rate at which it passes.

    >>> q_values([0.04, 0.01, 0.5, 0.03])
    [0.05333333333333334, 0.04, 0.5, 0.05333333333333334]
    """
    # scipy.stats has this, but takes longer to import than a thousand lexica take to test.
    order = np.argsort(p_values)[::-1]
    found = np.empty(len(order))
    found[order] = np.minimum.accumulate(np.take(p_values, order) * len(order) / np.arange(len(order), 0, -1))
    return list(found.tolist())
