"""Deciding whether two wordings that differ in a few words are paraphrases, opposites or neither.

Embeddings cannot tell: "cheap" is as near to "expensive" as to "inexpensive". They only pick the pairs
that are worth showing to an entailment model, which needs no list of antonyms.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, product

import numpy as np

from folkgraph.english.predicates import is_singular
from folkgraph.english.verbalize import verbalize
from folkgraph.ingest.clustering.lexicon import (
    LIGHT,
    differ_in_role_or_degree,
    listed_opposites,
    negated_by_affix,
)
from folkgraph.ingest.clustering.wording import Words
from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.entailment import RELATIONS
from folkgraph.schema.records import Triple

#: Gives the probabilities of `RELATIONS` for premises and hypotheses, as `Entailment.scores` does.
Entail = Callable[[Sequence[tuple[str, str]]], Floats]

#: Denying one end of a scale only suggests the other, so the model is less sure of it than of a paraphrase.
_SUGGESTED = 0.5
#: Two words that are opposites in none of an entity's first few sentences are not tried in the rest.
_TRIES = 5


@dataclass(frozen=True, slots=True)
class Difference:
    """Two triples, by index, and the words that each has in place of the other's."""

    first: int
    second: int
    ours: Words
    theirs: Words
    precedes_content: bool = False  # as an adjective before its noun, or a verb before its object

    @property
    def swaps_one_word(self) -> bool:
        return len(self.ours) == len(self.theirs) == 1

    @property
    def share_of_doubt(self) -> float:
        """The model reads what two sentences share more closely than one word that they do not.

        It finds "cheap shoes" much the same as "small shoes", though never as surely as true synonyms.
        """
        if LIGHT.issuperset(self.ours):
            return 1
        if self.precedes_content:
            return 0.27
        return 0.5 if self.swaps_one_word else 1

    @property
    def plainly_differs(self) -> bool:
        """Whether the words alone show a difference that the model tends to overlook."""
        if LIGHT.issuperset(self.ours) or LIGHT.issuperset(self.theirs):
            return {*self.ours, *self.theirs} != {"be", "get"}  # to get angry is to be angry
        return any(
            theirs in listed_opposites(ours)
            or negated_by_affix(ours, theirs)
            or differ_in_role_or_degree(ours, theirs)
            for ours, theirs in product(self.ours, self.theirs)
        )


@dataclass(frozen=True)
class ParaphraseJudge:
    triples: Sequence[Triple]
    entail: Entail
    sure: float  # the probability from which the model is believed

    def paraphrases(self, pairs: list[Difference]) -> list[Difference]:
        """The pairs in which each, affirmed, entails the other."""
        pairs = [pair for pair in pairs if not pair.plainly_differs]
        for backwards in (False, True):
            least = np.array([1 - (1 - self.sure) * pair.share_of_doubt for pair in pairs], np.float32)
            pairs = self._holding(pairs, "entailment", least, backwards=backwards)
        return pairs

    def opposites(self, pairs: list[Difference]) -> list[Difference]:
        """The pairs that rule each other out, and in which denying either suggests the other.

        The model finds any two objects contradictory ("eat rice", "eat bread"). Denial sets opposites
        apart: who is not rich may well be poor, but who does not eat rice need not eat bread.
        """

        def swap(pair: Difference) -> Hashable:
            return self.triples[pair.first].entity, frozenset({pair.ours, pair.theirs})

        seen: Counter[Hashable] = Counter()
        first: list[Difference] = []
        rest: list[Difference] = []
        for pair in pairs:
            seen[swap(pair)] += 1
            (first if seen[swap(pair)] <= _TRIES else rest).append(pair)
        found = self._opposed(first)
        swaps = set(map(swap, found))
        return found + self._opposed([pair for pair in rest if swap(pair) in swaps])

    def _opposed(self, pairs: list[Difference]) -> list[Difference]:
        pairs = self._holding(pairs, "entailment", _SUGGESTED, denied=True)
        pairs = self._holding(pairs, "entailment", _SUGGESTED, denied=True, backwards=True)
        return self._holding(pairs, "contradiction", self.sure)

    def _holding(
        self,
        pairs: list[Difference],
        relation: str,
        least: float | Floats,
        *,
        backwards: bool = False,
        denied: bool = False,
    ) -> list[Difference]:
        if not pairs:
            return []
        ends = [(pair.second, pair.first) if backwards else (pair.first, pair.second) for pair in pairs]
        asked = [(self._sentence(premise, denied), self._sentence(other, False)) for premise, other in ends]
        return list(compress(pairs, self.entail(asked)[:, RELATIONS.index(relation)] >= least))

    def _sentence(self, index: int, negated: bool) -> str:
        # With a pronoun for a subject, the model's own view of the group cannot sway it.
        triple = self.triples[index]
        pronoun = "it" if is_singular(triple.predicate) else "they"
        return verbalize(replace(triple, subject=pronoun, negated=negated))
