"""Deciding whether two wordings that differ in a few words are paraphrases, opposites or neither.

Embeddings cannot tell: "cheap" is as near to "expensive" as to "inexpensive". They only pick the pairs
that are worth showing to an entailment model, which needs no list of antonyms.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, product

import numpy as np

from folkgraph.ingest.clustering.lexicon import listed_opposites, negated_by_affix
from folkgraph.ingest.clustering.wording import Words
from folkgraph.ingest.verbalize import verbalize
from folkgraph.models.embedder import Embedder
from folkgraph.models.entailment import RELATIONS, Entailment
from folkgraph.schema.progress import Progress
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings

#: The cosine that the differing words must reach on their own, without the sentence that they share.
_RELATED = 0.5


@dataclass(frozen=True, slots=True)
class Pair:
    """Two triples, by index, and the words that each has in place of the other's."""

    first: int
    second: int
    ours: Words
    theirs: Words


class Judge:
    def __init__(self, triples: Sequence[Triple], settings: Settings, progress: Progress) -> None:
        self._triples = triples
        self._embedder = Embedder(settings.models, progress)
        self._entailment = Entailment(settings.models, progress)
        self._sure = settings.clustering.entailment

    def paraphrases(self, pairs: list[Pair]) -> list[Pair]:
        """The pairs in which each, affirmed, entails the other."""
        pairs = self._related([pair for pair in pairs if not _look_opposite(pair)])
        pairs = self._holding("entailment", pairs)
        return self._holding("entailment", pairs, backwards=True)

    def opposites(self, pairs: list[Pair]) -> list[Pair]:
        """The pairs that rule each other out, and in which denying one amounts to the other.

        The model finds any two objects contradictory ("eat rice", "eat bread"). The second test sets
        opposites apart: who is not rich is poor, but who does not eat rice need not eat bread.
        """
        pairs = self._holding("contradiction", self._related(pairs))
        pairs = self._holding("entailment", pairs, denied=True)
        return self._holding("entailment", pairs, denied=True, backwards=True)

    def _related(self, pairs: list[Pair]) -> list[Pair]:
        phrases = sorted({phrase for pair in pairs for phrase in (pair.ours, pair.theirs)})
        vectors = dict(
            zip(phrases, self._embedder.embed([" ".join(words) for words in phrases]), strict=True)
        )
        return [pair for pair in pairs if np.dot(vectors[pair.ours], vectors[pair.theirs]) >= _RELATED]

    def _holding(
        self, relation: str, pairs: list[Pair], *, backwards: bool = False, denied: bool = False
    ) -> list[Pair]:
        ends = [(pair.second, pair.first) if backwards else (pair.first, pair.second) for pair in pairs]
        asked = [(self._sentence(premise, denied), self._sentence(other, False)) for premise, other in ends]
        scores = self._entailment.scores(asked)[:, RELATIONS.index(relation)]
        return list(compress(pairs, scores >= self._sure))

    def _sentence(self, index: int, negated: bool) -> str:
        # With a pronoun for a subject, the model's own view of the group cannot sway it.
        triple = self._triples[index]
        singular = triple.predicate.partition(" ")[0].endswith("s")
        return verbalize(replace(triple, subject="it" if singular else "they", negated=negated))


def _look_opposite(pair: Pair) -> bool:
    return any(
        theirs in listed_opposites(ours) or negated_by_affix(ours, theirs)
        for ours, theirs in product(pair.ours, pair.theirs)
    )
