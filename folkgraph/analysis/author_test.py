"""The test of lift with authors as the unit.

One author with a pet word can fill the top of a ranking. So an author counts once, however many of their
posts are there, and the question is whether the target has more authors at the top than chance would give.

Someone who writes more is likelier to be there. How much likelier depends on the lexicon: in proportion to
their posts if everyone uses it alike, and not at all if it is a personal habit. A beta-binomial model spans
the two, and the number of distinct authors at the top says where between them a lexicon lies. That gives the
odds under the null hypothesis, which are 1 where both demographics' authors write equally much.
"""

from functools import cache
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln

from folkgraph.analysis.lift import upper_tail

#: Concentrations of the beta distribution, from a purely personal habit to a rate that everyone shares.
_CONCENTRATIONS = np.logspace(-2, 7, 19)[:, None]
_ROUNDING = 1e-9


def share_in_top(scores: NDArray[np.float32], cut: int) -> NDArray[np.float64]:
    """For each matching post, the chance that it is above the cut when ties are broken at random.

    >>> share_in_top(np.float32([1, 2, 3, 2]), cut=2).tolist()
    [0.0, 0.5, 1.0, 0.5]
    """
    if len(scores) <= cut:
        return np.ones(len(scores))
    edge = np.partition(scores, -cut)[-cut]
    above, tied = scores > edge, scores == edge
    shares: NDArray[np.float64] = above.astype(np.float64)
    shares[tied] = (cut - np.count_nonzero(above)) / np.count_nonzero(tied)
    return shares


class AuthorTest:
    """Authors are numbered from 0, the target's first. The arguments give each author's number of posts."""

    def __init__(self, target_posts: NDArray[np.integer], contrast_posts: NDArray[np.integer]) -> None:
        self._targets, self._others = len(target_posts), len(contrast_posts)
        self._posts = int(target_posts.sum() + contrast_posts.sum())
        self._activity = [np.unique_counts(posts) for posts in (target_posts, contrast_posts)]
        self._expected = cache(self._expected_authors)
        self._tail = cache(self._null_distribution)

    def p_value(self, authors: NDArray[np.integer], shares: NDArray[np.float64]) -> float:
        """Given the author of each post at the top, and the post's `share_in_top`."""
        if not len(authors):
            return 1.0
        distinct, whose = np.unique(authors, return_inverse=True)
        absent = np.ones(len(distinct))
        np.multiply.at(absent, whose, 1 - shares)
        present = 1 - absent
        found = floor(present[distinct < self._targets].sum() + _ROUNDING)
        return float(self._tail(round(shares.sum()), ceil(present.sum() - _ROUNDING))[found])

    def _null_distribution(self, top_posts: int, top_authors: int) -> NDArray[np.float64]:
        targets, others = self._expected(top_posts)
        odds = targets / (self._targets - targets) / (others / (self._others - others))
        fitted = float(np.interp(top_authors, targets + others, odds))
        return upper_tail(self._targets, self._others, top_authors, fitted)

    def _expected_authors(self, top_posts: int) -> list[NDArray[np.float64]]:
        """For each side and each concentration, how many of its authors would have a post at the top."""
        rate = top_posts / self._posts
        a, b = rate * _CONCENTRATIONS, (1 - rate) * _CONCENTRATIONS
        return [
            np.clip(-np.expm1(betaln(a, b + posts) - betaln(a, b)), _ROUNDING, 1 - _ROUNDING) @ authors
            for posts, authors in self._activity
        ]
