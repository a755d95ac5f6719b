"""The content words of a pair of splits, and which of them mean much the same."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from folkgraph.english.stop_words import is_content_word
from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.embedder import Embedder
from folkgraph.splits.context import Context
from folkgraph.splits.hypotheses.split_pair import SplitPair

FEWEST_AUTHORS = 5  # so that no term is one person's habit, or their name

_COMMONEST_WORDS = 12_000
_ADDED = 10  # words, at most, to a lexicon
_NEAR = 0.55  # the cosine to a lexicon's mean from which a word is on its theme


class Meanings:
    """Words' vectors. Each is worked out once, however many splits hold the word."""

    def __init__(self, context: Context) -> None:
        self._embedder = Embedder(context.ws.settings.models, context.progress)
        self._known: dict[str, Floats] = {}

    def of(self, words: Sequence[str]) -> Floats:
        missing = sorted(set(words) - self._known.keys())
        self._known.update(zip(missing, self._embedder.embed(missing), strict=True))
        return np.array([self._known[word] for word in words])

    def widened(self, terms: Sequence[str], vocabulary: Sequence[str]) -> tuple[str, ...]:
        """The terms, and the words of the vocabulary that are nearest to them all."""
        others = [word for word in vocabulary if word not in terms]
        if not (terms and others):
            return tuple(terms)
        cosines = self.of(others) @ self._centre(terms)
        nearest = np.argsort(-cosines, kind="stable")[:_ADDED]
        return (*terms, *(others[place] for place in nearest if cosines[place] >= _NEAR))

    def on_theme(self, terms: Sequence[str], theme: str, least: float) -> list[str]:
        """The terms whose cosine to a theme reaches `least`, the nearest first."""
        cosines = self.of(terms) @ self.of([theme])[0]
        return [terms[place] for place in np.argsort(-cosines, kind="stable") if cosines[place] >= least]

    def _centre(self, terms: Sequence[str]) -> Floats:
        total = self.of(terms).sum(axis=0)
        return np.asarray(total / np.linalg.norm(total))


def common_words(pair: SplitPair) -> list[str]:
    """The words in most posts, in alphabetical order. Labels play no part in choosing them."""
    tables = [
        pa.table(
            {
                "word": each.vocabulary,
                "posts": each.frequencies(np.arange(len(each.vocabulary), dtype=np.int32)),
            }
        )
        for each in pair.ranking.segments
    ]
    totals = pa.concat_tables(tables).group_by("word").aggregate([("posts", "sum")])
    commonest = totals.sort_by([("posts_sum", "descending"), ("word", "ascending")]).slice(
        0, _COMMONEST_WORDS
    )
    rows = zip(commonest["word"].to_pylist(), commonest["posts_sum"].to_pylist(), strict=True)
    return sorted(word for word, posts in rows if posts >= FEWEST_AUTHORS and not word.isdecimal())


def shared_content_words(pair: SplitPair) -> list[str]:
    """The content words that several authors use, on whichever side."""
    words = list(filter(is_content_word, common_words(pair)))
    users = users_of(pair, words, np.ones(len(pair.authors), bool)).sum(axis=0)
    return [word for word, count in zip(words, users, strict=True) if count >= FEWEST_AUTHORS]


def posts_with(pair: SplitPair, words: Sequence[str], among: NDArray[np.bool_]) -> Iterator[csr_array]:
    """Blocks of a row for each word, with a 1 for each post that holds it and is `among` those that count."""
    for block in pair.scores([[(word,)] for word in words]):
        block.data = among[block.indices].astype(np.int32)
        block.eliminate_zeros()
        yield block


def users_of(pair: SplitPair, words: Sequence[str], among: NDArray[np.bool_]) -> NDArray[np.float64]:
    """For each side and word, how many authors use it."""
    if not words:
        return np.zeros((2, 0))
    places = np.arange(len(pair.authors))
    wrote = csr_array((np.ones(len(places), np.int32), (places, pair.authors)))
    is_target = np.arange(wrote.shape[1]) < pair.first_contrast_author
    sides = np.column_stack([is_target, ~is_target]).astype(float)
    return np.concatenate([(block @ wrote).sign() @ sides for block in posts_with(pair, words, among)]).T
