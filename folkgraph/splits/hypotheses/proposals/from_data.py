"""Themes found in the splits themselves.

They are found on one half of the authors and tested on the other, so that finding them proves nothing.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import vstack

from folkgraph.analysis.associations import log_odds_z
from folkgraph.english.predicates import stem, verb_lemma
from folkgraph.english.stop_words import is_content_word
from folkgraph.models.roles.embedder import Embedder
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.demographics import describe
from folkgraph.splits.hypotheses.hypothesis import Hypothesis
from folkgraph.splits.hypotheses.proposals.screening import screened
from folkgraph.splits.hypotheses.proposals.vocabulary import (
    FEWEST_AUTHORS,
    common_words,
    posts_with,
    users_of,
)
from folkgraph.splits.hypotheses.split_pair import SplitPair
from folkgraph.splits.index.store import Splits
from folkgraph.splits.meanings import Meanings

TERMS = 8  # in each lexicon, at most

_FEWEST_TERMS = 3  # not counting inflections; fewer are no theme
_LEAST_Z = 1.28
_OUTSTANDING_Z = 4.0
_TELLING_WORDS = 800
#: A word belongs to a theme from this sum of cosine and normalised PMI, averaged over the theme's words.
_RELATED = 0.72


def from_data(
    context: Context, comparisons: Sequence[tuple[str, str, str]], count: int, function_words: bool
) -> Iterator[Hypothesis]:
    """Words that more of the target's authors use, gathered by meaning and by the posts that they share."""
    splits, meanings = Splits(context.ws), Meanings(Embedder(context.ws.settings.models, context.progress))
    for target, contrast, topic in comparisons:
        pair = splits.pair(target, contrast, topic, "searched")
        # Any group uses its own names.
        own = {stem(term.lower()) for term in describe(context.ws, target).seed_terms}
        telling = {
            word: z
            for word, z in _telling_words(pair).items()
            if stem(word) not in own and (function_words or is_content_word(word))
        }
        candidates = [
            Hypothesis(target=target, contrast=contrast, topic=topic, lexicon=lexicon, origin="data")
            for lexicon in _lexica(pair, telling, meanings)
        ]
        yield from screened(pair, candidates, count) or candidates[:count]


def _telling_words(pair: SplitPair) -> dict[str, float]:
    """With their z-scores, the most distinctive first."""
    if not (words := common_words(pair)):
        return {}
    users = users_of(pair, words)
    z = log_odds_z(users)[0]
    order = np.argsort(-z, kind="stable")
    return {words[n]: z.item(n) for n in order if z[n] >= _LEAST_Z and users[0, n] >= FEWEST_AUTHORS}


def _lexica(pair: SplitPair, telling: dict[str, float], meanings: Meanings) -> Iterator[tuple[str, ...]]:
    words, top = list(telling)[:_TELLING_WORDS], max(telling.values(), default=0)
    # A few words that stand far above the rest are the difference, whether or not they mean the same.
    outstanding = [word for word in words if telling[word] >= top / 2]
    if top >= _OUTSTANDING_Z and len(outstanding) <= TERMS:
        yield tuple(outstanding)
        words = words[len(outstanding) :]
    if words:
        vectors = meanings.of(words)
        yield from _themes(words, vectors @ vectors.T + _company(pair, words))


def _company(pair: SplitPair, words: list[str]) -> NDArray[np.float64]:
    """The normalised PMI of each two words in the target's posts, from 0. It is less where few hold both."""
    in_posts = vstack(list(posts_with(pair, words)), format="csr")[:, : pair.first_contrast]
    both, posts = (in_posts @ in_posts.T).toarray(), pair.targets + 1
    joint, alone = np.maximum(both, 0.5) / posts, both.diagonal() / posts
    npmi = np.log(joint / np.outer(alone, alone)) / -np.log(joint)
    return np.asarray(npmi.clip(0) * both / (both + 3))


def _themes(words: list[str], affinity: NDArray[np.float64]) -> Iterator[tuple[str, ...]]:
    """Each grows from the most distinctive word that is left, by the word nearest to all that it has."""
    free = np.ones(len(words), bool)
    for first in range(len(words)):
        if not free[first]:
            continue
        chosen = [first]
        while len(chosen) < TERMS:
            nearness = np.where(free, affinity[chosen].mean(axis=0), 0)
            nearness[chosen] = 0
            if nearness.max() < _RELATED:
                break
            chosen.append(int(nearness.argmax()))
        if len({verb_lemma(words[each]) for each in chosen}) >= _FEWEST_TERMS:
            free[chosen] = False
            yield tuple(words[each] for each in chosen)
