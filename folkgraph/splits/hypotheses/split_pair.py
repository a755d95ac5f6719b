"""A target's and a contrast's posts on one topic, and the evidence that they give about a lexicon."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from folkgraph.analysis.author_test import AuthorTest
from folkgraph.analysis.lift import CUTS, cut_sizes, lift, upper_tail
from folkgraph.analysis.ranks import Ranks, hits, share_in_top
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.index.ranking import Matches, Ranking, Term, each_lexicon
from folkgraph.splits.index.segment import Segment

#: Lexica are looked for on the `searched` half of the authors, and never on the `held_out` half.
Authors = Literal["all", "searched", "held_out"]


@dataclass
class Measurement:
    lifts: dict[str, float]  # at each cut
    p_values: dict[str, float]  # at each cut, with posts as the unit
    author_p_value: float  # at the first cut, with authors as the unit
    matches: int


class SplitPair:
    """Only the posts of the `authors` are `included` in its scores and tests."""

    def __init__(
        self, target: Sequence[Segment], contrast: Sequence[Segment], authors: Authors = "all"
    ) -> None:
        self.ranking = Ranking([*target, *contrast])
        self.first_contrast = sum(map(len, target))
        self._pseudonyms = np.concatenate([segment.authors for segment in self.ranking.segments])
        self.has_authors = bool(self._pseudonyms.any())
        self.included = np.ones(len(self.ranking), bool)
        if authors != "all":
            self.included = self._held_out() == (authors == "held_out")
        self.posts = int(np.count_nonzero(self.included))
        self.targets = int(np.count_nonzero(self.included[: self.first_contrast]))
        if not 0 < self.targets < self.posts:
            raise FolkgraphError("these splits have too few authors to be divided into two halves")
        self.cuts = cut_sizes(self.posts)

    @cached_property
    def authors(self) -> NDArray[np.int64]:
        """Each post's author as a number, the target's first. A post of unknown author has one of its own."""
        target, contrast = map(_numbered, np.split(self._pseudonyms, [self.first_contrast]))
        return np.concatenate([target, contrast + target.max() + 1])

    @property
    def first_contrast_author(self) -> int:
        return int(self.authors[self.first_contrast :].min())

    @property
    def can_be_halved(self) -> bool:
        """Whether both halves have authors of both sides."""
        return all(
            side.any() and not side.all() for side in np.split(self._held_out(), [self.first_contrast])
        )

    def _held_out(self) -> NDArray[np.bool_]:
        """Whether each post is by the held-out half of the authors, as their texts alone decide."""
        people = _numbered(self._pseudonyms)
        coins = np.concatenate([segment.coins for segment in self.ranking.segments])
        return np.asarray(np.bincount(people, coins)[people] % 2 == 1)

    def scores(self, lexica: Sequence[Sequence[Term]]) -> Iterator[csr_array]:
        for block in self.ranking.scores(lexica):
            if self.posts < len(self.ranking):
                block.data *= self.included[block.indices]
                block.eliminate_zeros()
            yield block

    def search(self, lexica: Sequence[Sequence[Term]]) -> Iterator[Matches]:
        return each_lexicon(self.scores(lexica))

    def test(self, lexica: Sequence[Sequence[Term]]) -> Iterator[Measurement]:
        tails = [upper_tail(self.targets, self.posts - self.targets, cut) for cut in self.cuts.tolist()]
        for block in self.scores(lexica):
            ranks = Ranks(block, self.posts)
            found = hits(ranks, Ranks(block[:, : self.first_contrast], self.targets), self.cuts)
            p_values = np.array(
                [tail[counts] for tail, counts in zip(tails, found.T.astype(int), strict=True)]
            )
            # Grouping posts by author can only take evidence away.
            by_authors = np.maximum(p_values[0], self._by_authors(ranks)) if self.has_authors else p_values[0]
            lifts = lift(found, self.cuts, self.targets, self.posts)
            columns = _by_cut(lifts), _by_cut(p_values.T), by_authors.tolist(), np.diff(block.indptr).tolist()
            yield from map(Measurement, *columns)

    def _by_authors(self, ranks: Ranks) -> NDArray[np.float64]:
        numbers, test = self._author_test
        return test.p_values(share_in_top(ranks, self.cuts.item(0)), numbers)

    @cached_property
    def _author_test(self) -> tuple[NDArray[np.int64], AuthorTest]:
        """The test, and the posts' authors numbered without those who are left out."""
        posts = np.bincount(self.authors[self.included], minlength=self.authors.max() + 1)
        target, contrast = (side[side > 0] for side in np.split(posts, [self.first_contrast_author]))
        return (np.cumsum(posts > 0) - 1)[self.authors], AuthorTest(target, contrast, self.cuts.item(0))


def _by_cut(figures: NDArray[np.float64]) -> list[dict[str, float]]:
    return [dict(zip(CUTS, row, strict=True)) for row in figures.tolist()]


def _numbered(pseudonyms: NDArray[np.uint64]) -> NDArray[np.int64]:
    known = pseudonyms != 0
    numbers: NDArray[np.int64] = np.cumsum(~known) - 1
    numbers[known] = np.unique(pseudonyms[known], return_inverse=True)[1] + np.count_nonzero(~known)
    return numbers
