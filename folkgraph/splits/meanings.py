"""What words mean, as vectors."""

from collections.abc import Sequence

import numpy as np

from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.embedder import Embedder

_ONE_SUBJECT = 0.38  # a cosine between words


class Meanings:
    """Each word's vector is worked out once, however many splits hold the word."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._known: dict[str, Floats] = {}

    def of(self, words: Sequence[str]) -> Floats:
        missing = sorted(set(words) - self._known.keys())
        self._known.update(zip(missing, self._embedder.embed(missing), strict=True))
        return np.array([self._known[word] for word in words])

    def centre(self, terms: Sequence[str]) -> Floats:
        total = self.of(terms).sum(axis=0)
        return np.asarray(total / np.linalg.norm(total))

    def near(self, terms: Sequence[str], phrases: Sequence[str], least: float) -> list[str]:
        """The terms whose cosine to the phrases' centre reaches `least`, the nearest first."""
        if not terms:
            return []
        cosines = self.of(terms) @ self.centre(phrases)
        return [terms[place] for place in np.argsort(-cosines, kind="stable") if cosines[place] >= least]

    def core(self, terms: Sequence[str]) -> tuple[str, ...]:
        """Terms that are on one subject stay. Of others, only the most telling one and those near it do."""
        vectors, pairs = self.of(terms), len(terms) * (len(terms) - 1)
        if (vectors @ vectors.T).sum() - len(terms) >= _ONE_SUBJECT * pairs or not pairs:
            return tuple(terms)
        telling = self.near(terms, [" ".join(terms)], -1)[:1]
        return tuple(self.near(terms, telling, _ONE_SUBJECT))
