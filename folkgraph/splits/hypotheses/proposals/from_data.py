"""Lexica found in the splits themselves, with no model.

They are found on one half of the authors and tested on the other, so that finding them proves nothing.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from folkgraph.analysis.associations import log_odds_z
from folkgraph.splits.hypotheses.hypothesis import Hypothesis
from folkgraph.splits.hypotheses.split_pair import SplitPair
from folkgraph.splits.index.store import Splits

TERMS = 8  # in each lexicon

_FEWEST_AUTHORS = 5  # so that no term is one person's habit, or their name
_LEAST_Z = 1.64
_RELATED = 3.0
_COMPARABLE = 0.75
_COMMONEST_WORDS = 30_000


def from_data(splits: Splits, target: str, contrast: str, topic: str, count: int) -> Iterator[Hypothesis]:
    """Words that more of the target's authors use, gathered into lexica by the posts that they share."""
    pair = splits.pair(target, contrast, topic)
    words = _common_words(pair)
    if not words:
        return
    users = _users(pair, words)
    z = log_odds_z(users)[0]
    telling = [
        n for n in np.argsort(-z, kind="stable") if z[n] >= _LEAST_Z and users[0, n] >= _FEWEST_AUTHORS
    ]
    telling = telling[: 5 * count * TERMS]
    terms, strength = [words[n] for n in telling], z[telling]
    if not terms:
        return
    in_posts = vstack(list(_open_half(pair, terms)), format="csr")
    holders, posts = in_posts.sum(axis=1), np.count_nonzero(~pair.held_out)

    unused = list(range(len(terms)))
    for _ in range(count):
        if not unused:
            return
        first, *rest = unused
        # How many more posts than by chance each word shares with the first, in standard deviations.
        expected = holders[first] * holders / posts
        affinity = (in_posts @ in_posts[[first]].toarray()[0] - expected) / np.sqrt(expected + 1)
        # A weak and unrelated word would only dilute a strong one.
        fit = [n for n in rest if affinity[n] >= _RELATED or strength[n] >= _COMPARABLE * strength[first]]
        chosen = [first, *sorted(fit, key=(-affinity).item)[: TERMS - 1]]
        unused = [each for each in unused if each not in chosen]
        lexicon = tuple(terms[each] for each in chosen)
        yield Hypothesis(target=target, contrast=contrast, topic=topic, lexicon=lexicon, origin="data")


def _common_words(pair: SplitPair) -> list[str]:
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
    return sorted(word for word, posts in rows if posts >= _FEWEST_AUTHORS and not word.isdecimal())


def _open_half(pair: SplitPair, words: list[str]) -> Iterator[csr_array]:
    """Blocks of a row for each word, with a 1 for each post that holds it and is not held out."""
    for block in pair.scores([[(word,)] for word in words]):
        block.data = (~pair.held_out[block.indices]).astype(np.int32)
        block.eliminate_zeros()
        yield block


def _users(pair: SplitPair, words: list[str]) -> NDArray[np.float64]:
    """For each side and word, how many authors of the open half use it."""
    places = np.arange(len(pair.authors))
    wrote = csr_array((np.ones(len(places), np.int32), (places, pair.authors)))
    is_target = np.arange(wrote.shape[1]) < pair.first_contrast_author
    sides = np.column_stack([is_target, ~is_target]).astype(float)
    return np.concatenate([(block @ wrote).sign() @ sides for block in _open_half(pair, words)]).T
