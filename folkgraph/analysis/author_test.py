"""The test of lift with authors as the unit.

One author with a pet word can fill the top of a ranking. So an author counts once, however many of their
posts are there, and the question is whether the target has more authors at the top than chance would give.

Someone who writes more is likelier to be there. How much likelier depends on the lexicon: in proportion to
their posts if everyone uses it alike, and not at all if it is a personal habit. A beta-binomial model spans
the two, and the number of distinct authors at the top says where between them a lexicon lies. That gives the
odds under the null hypothesis, which are 1 where both demographics' authors write equally much.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import betaln

from folkgraph.analysis.lift import upper_tail
from folkgraph.analysis.ranks import Counts

#: Concentrations of the beta distribution, from a purely personal habit to a rate that everyone shares.
_CONCENTRATIONS = np.logspace(-2, 7, 19)
_ROUNDING = 1e-9


class AuthorTest:
    """Authors are numbered from 0, the target's first. The arguments give each author's number of posts."""

    def __init__(self, target_posts: Counts, contrast_posts: Counts, cut: int) -> None:
        self._targets, self._others = len(target_posts), len(contrast_posts)
        # A lexicon with few matches has fewer posts at the top than the cut. The model is slow to work out
        # and smooth, so it is worked out for some sizes of the top and interpolated between them.
        self._sizes = np.geomspace(1, cut + 1e-6, 2 + 2 * cut.bit_length())
        rates = self._sizes / (target_posts.sum() + contrast_posts.sum())
        expected = np.stack([_expected_authors(each, rates) for each in (target_posts, contrast_posts)])
        self._authors_per_post = expected / self._sizes[:, None]

    def p_values(self, top: csr_array, authors: Counts) -> NDArray[np.float64]:
        """For each lexicon's row of `share_in_top`, given the author of each post."""
        with np.errstate(divide="ignore"):
            log_absent = np.log1p(-top.data), authors[top.indices], top.indptr.copy()
        present = csr_array(log_absent, shape=(top.shape[0], self._targets + self._others))
        present.sum_duplicates()
        present.data = -np.expm1(present.data)
        found = np.floor(present[:, : self._targets].sum(axis=1) + _ROUNDING).astype(int)
        top_posts, top_authors = np.rint(top.sum(axis=1)), np.ceil(present.sum(axis=1) - _ROUNDING)

        # Lexica whose tops are alike share a null distribution.
        tops = list(zip(top_posts.astype(int).tolist(), top_authors.astype(int).tolist(), strict=True))
        distinct = list(set(tops))
        tails = {
            each: upper_tail(self._targets, self._others, each[1], odds)
            for each, odds in zip(distinct, self._odds(*np.transpose(distinct)), strict=True)
        }
        return np.array([tails[each][count] for each, count in zip(tops, found.tolist(), strict=True)])

    def _odds(self, top_posts: Counts, top_authors: Counts) -> list[float]:
        """That an author at the top is the target's, at the concentration that gives so many authors."""
        posts = np.maximum(top_posts, 1)[:, None]
        place = np.interp(np.log(posts), np.log(self._sizes), np.arange(len(self._sizes)))
        below = np.minimum(place.astype(int), len(self._sizes) - 2)
        low, high = (self._authors_per_post[:, below[:, 0] + step] for step in (0, 1))
        targets, others = posts * (low + (place - below) * (high - low))
        odds = targets / (self._targets - targets) / (others / (self._others - others))
        return [float(np.interp(*each)) for each in zip(top_authors, targets + others, odds, strict=True)]


def _expected_authors(posts: Counts, rates: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each rate of posts at the top and each concentration, how many of these authors would have one."""
    written, authors = np.unique_counts(posts)
    a, b = (np.outer(share, _CONCENTRATIONS)[..., None] for share in (rates, 1 - rates))
    present = -np.expm1(betaln(a, b + written) - betaln(a, b))
    return np.asarray(np.clip(present, _ROUNDING, 1 - _ROUNDING) @ authors)
