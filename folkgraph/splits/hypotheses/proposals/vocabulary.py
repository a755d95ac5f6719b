"""The content words of a pair of splits."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array

from folkgraph.analysis.associations import log_odds_z
from folkgraph.english.stop_words import is_content_word
from folkgraph.groups.matching import Groups
from folkgraph.splits.hypotheses.split_pair import SplitPair
from folkgraph.splits.meanings import Meanings

FEWEST_AUTHORS = 5  # so that no term is one person's habit, or their name

_COMMONEST_WORDS = 12_000
_ADDED = 10  # words, at most, to a lexicon
_NEAR = 0.55  # the cosine to a theme from which a word is added to it


class Vocabulary:
    """The words of a pair that a theme may gain. With `telling`, only those that lean to the target."""

    def __init__(self, pair: SplitPair, meanings: Meanings, groups: Groups, telling: bool = False) -> None:
        words = [word for word in common_words(pair) if is_content(word, groups)]
        users = users_of(pair, words)
        fits = users.sum(axis=0) >= FEWEST_AUTHORS
        if telling and words:
            fits &= log_odds_z(users)[0] > 0
        self._words = list(compress(words, fits))
        self._meanings, self._vectors = meanings, meanings.of(self._words)

    def widened(self, terms: Sequence[str], phrases: Sequence[str] = ()) -> tuple[str, ...]:
        """The terms, and the words nearest to them all. `phrases` say in what sense they are meant."""
        if not self._words:
            return tuple(terms)
        cosines = self._vectors @ self._meanings.centre([*terms, *phrases])
        near = (
            self._words[place] for place in np.argsort(-cosines, kind="stable") if cosines[place] >= _NEAR
        )
        return (*terms, *islice((word for word in near if word not in terms), _ADDED))


def is_content(word: str, groups: Groups) -> bool:
    """The names of groups are not, since any group uses its own."""
    return is_content_word(word) and groups.mask(word) == word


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


def posts_with(pair: SplitPair, words: Sequence[str]) -> Iterator[csr_array]:
    """Blocks of a row for each word, with a 1 for each post that holds it."""
    for block in pair.scores([[(word,)] for word in words]):
        block.data = np.ones(len(block.data), np.int32)
        yield block


def users_of(pair: SplitPair, words: Sequence[str]) -> NDArray[np.float64]:
    """For each side and word, how many authors use it."""
    if not words:
        return np.zeros((2, 0))
    places = np.arange(len(pair.authors))
    wrote = csr_array((np.ones(len(places), np.int32), (places, pair.authors)))
    is_target = np.arange(wrote.shape[1]) < pair.first_contrast_author
    sides = np.column_stack([is_target, ~is_target]).astype(float)
    return np.concatenate([(block @ wrote).sign() @ sides for block in posts_with(pair, words)]).T
