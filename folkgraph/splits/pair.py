"""A target's and a contrast's posts on one topic, and the evidence that they give about a lexicon."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from folkgraph.analysis.author_test import AuthorTest, share_in_top
from folkgraph.analysis.lift import CUTS, cut_sizes, hits, lift, upper_tail
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.ranking import Matches, Ranking, Term
from folkgraph.splits.segment import Segment


@dataclass(frozen=True)
class Evidence:
    lifts: dict[str, float]  # at each cut
    p_values: dict[str, float]  # at each cut, with posts as the unit
    author_p_value: float  # at the first cut, with authors as the unit
    matches: int


class Pair:
    """With `held_out`, only the half of the authors on which no lexicon is ever looked for."""

    def __init__(
        self, target: Sequence[Segment], contrast: Sequence[Segment], held_out: bool = False
    ) -> None:
        self.ranking = Ranking([*target, *contrast])
        self.first_contrast = sum(map(len, target))
        self._pseudonyms = np.concatenate([segment.authors for segment in self.ranking.segments])
        self.has_authors = bool(self._pseudonyms.any())
        self.included = self.held_out if held_out else np.ones(len(self.ranking), bool)
        self.posts = int(np.count_nonzero(self.included))
        self.targets = int(np.count_nonzero(self.included[: self.first_contrast]))
        if not 0 < self.targets < self.posts:
            raise FolkgraphError("these splits have too few authors to hold half of them out")
        self.cuts = cut_sizes(self.posts)

    @cached_property
    def authors(self) -> NDArray[np.int64]:
        """Each post's author as a number, the target's first. A post of unknown author has one of its own."""
        target, contrast = map(_numbered, np.split(self._pseudonyms, [self.first_contrast]))
        return np.concatenate([target, contrast + target.max() + 1])

    @cached_property
    def held_out(self) -> NDArray[np.bool_]:
        """Whether each post is by the held-out half of the authors, as their texts alone decide."""
        people = _numbered(self._pseudonyms)
        coins = np.concatenate([segment.coins for segment in self.ranking.segments])
        return np.asarray(np.bincount(people, coins)[people] % 2 == 1)

    def search(self, lexica: Sequence[Sequence[Term]]) -> Iterator[Matches]:
        for posts, scores in self.ranking.search(lexica):
            kept = self.included[posts] if self.posts < len(self.ranking) else slice(None)
            yield posts[kept], scores[kept]

    def test(self, lexica: Sequence[Sequence[Term]]) -> Iterator[Evidence]:
        tails = [upper_tail(self.targets, self.posts - self.targets, cut) for cut in self.cuts.tolist()]
        for posts, scores in self.search(lexica):
            found = hits(scores, posts < self.first_contrast, self.cuts, self.targets, self.posts)
            lifts = lift(found, self.cuts, self.targets, self.posts).tolist()
            p_values = [tail.item(int(count)) for tail, count in zip(tails, found.tolist(), strict=True)]
            yield Evidence(
                lifts=dict(zip(CUTS, lifts, strict=True)),
                p_values=dict(zip(CUTS, p_values, strict=True)),
                # Grouping posts by author can only take evidence away.
                author_p_value=max(p_values[0], self._by_authors(posts, scores)),
                matches=len(posts),
            )

    def _by_authors(self, posts: NDArray[np.int32], scores: NDArray[np.float32]) -> float:
        if not self.has_authors:
            return 0.0
        shares = share_in_top(scores, self.cuts[0])
        top = np.flatnonzero(shares > 0)
        numbers, test = self._author_test
        return test.p_value(numbers[posts[top]], shares[top])

    @cached_property
    def _author_test(self) -> tuple[NDArray[np.int64], AuthorTest]:
        numbers = np.zeros(len(self.ranking), np.int64)
        _, numbers[self.included], posts = np.unique(
            self.authors[self.included], return_inverse=True, return_counts=True
        )
        targets = numbers[: self.first_contrast].max() + 1
        return numbers, AuthorTest(posts[:targets], posts[targets:])


def _numbered(pseudonyms: NDArray[np.uint64]) -> NDArray[np.int64]:
    known = pseudonyms != 0
    numbers: NDArray[np.int64] = np.cumsum(~known) - 1
    numbers[known] = np.unique(pseudonyms[known], return_inverse=True)[1] + np.count_nonzero(~known)
    return numbers
