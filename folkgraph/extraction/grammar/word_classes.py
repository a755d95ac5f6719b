"""How likely each word is to be a noun, a verb and so on."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from folkgraph.english.predicates import AUXILIARIES, is_adverb
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.words import Word, function_words
from folkgraph.groups.matching import Role

_TEMPERATURE = 2.0  # the tagger is too sure of itself on text unlike the news that it learnt from

#: The Penn Treebank tags of each field of `Odds`, in order.
_CLASSES = ("NN NNP", "NNS NNPS", "JJ JJR JJS CD", "RB RBR RBS", "VB VBP", "VBZ", "VBD", "VBN", "VBG")


class Odds(NamedTuple):
    """The probability that a word is of each class."""

    singular: float = 0
    plural: float = 0
    adjective: float = 0
    adverb: float = 0
    base: float = 0
    third: float = 0
    past: float = 0
    participle: float = 0
    gerund: float = 0

    @property
    def noun(self) -> float:
        return self.singular + self.plural

    @property
    def finite(self) -> float:
        return self.base + self.third + self.past

    @property
    def nominal(self) -> float:
        """That it is part of a noun phrase."""
        return self.noun + self.adjective + 0.3 * (self.participle + self.gerund)

    def if_nominal(self, probability: float) -> float:
        """One of its probabilities, given that it is part of a noun phrase."""
        return min(1, probability / max(self.nominal, 1e-6))


def odds_of(words: Sequence[Word], scores: NDArray[np.float32], tags: tuple[str, ...]) -> list[Odds]:
    """From the tagger's logits, except where a word's class is known."""
    weights = np.exp((scores - scores.max(axis=1, keepdims=True)) / _TEMPERATURE)
    rows = (weights / weights.sum(axis=1, keepdims=True)) @ _membership(tags)
    odds = [_known(word) or Odds._make(row) for word, row in zip(words, rows.tolist(), strict=False)]
    for place in range(len(odds)):
        if _is_hidden_verb(words, place) and not any(
            later.finite > 0.5 for later in odds[place + 1 : place + 6]
        ):
            odds[place] = odds[place]._replace(base=max(odds[place].base, 0.4))
    return odds


def _is_hidden_verb(words: Sequence[Word], place: int) -> bool:
    """A tagger of news reads "the French love cheese" and "the French protest loudly" as noun phrases."""
    if words[place].lower in phrases("attitudes"):
        return True
    if len(words) != place + 3 or not place or not words[place - 1].is_("members"):
        return False
    word, adverb, mark = (each.lower for each in words[place:])
    is_manner = adverb in ("well", "everywhere") or (adverb.endswith("ly") and is_adverb(adverb))
    return (
        word.isalpha()
        and is_manner
        and adverb not in phrases("interjections", "intensifiers")
        and mark == "."
    )


@cache
def _membership(tags: tuple[str, ...]) -> NDArray[np.float32]:
    return np.array([[tag in members.split() for members in _CLASSES] for tag in tags], dtype=np.float32)


def _known(word: Word) -> Odds | None:
    return _known_by(word.lower, word.alias.roles if word.alias else frozenset())


@lru_cache(maxsize=1 << 16)
def _known_by(lower: str, roles: frozenset[Role]) -> Odds | None:
    if "members" in roles or lower in phrases("plural_nouns"):
        return Odds(plural=1)
    if lower in phrases("collective_nouns"):
        return Odds(singular=1, plural=1)
    if "names" in roles:
        return Odds(singular=1)
    if "adjectives" in roles:
        return Odds(adjective=1)
    is_closed = lower in function_words() and lower not in AUXILIARIES and lower != "like"
    return Odds() if is_closed or Word.of(lower).is_punctuation else None
