"""Which of a researcher's own traits a saying expresses. The encoder was not tuned on them.

Its vectors, which a build keeps, pick the few sayings that are worth showing to the entailment model.
"""

from collections.abc import Sequence

import numpy as np

from folkgraph.ingest.clustering.judge import Entail
from folkgraph.ingest.traits.assigning import Expression, best_of_each_trait
from folkgraph.ingest.traits.catalogue import Trait, sides_of_wordings
from folkgraph.ingest.traits.sayings import Saying, sayings
from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.entailment import RELATIONS
from folkgraph.models.roles.saying_encoder import SayingEncoder

#: The cosine from which a saying is compared with a wording, and how surely it must then entail it.
_NEAR, _SURE = 0.65, 0.85


class OwnAssigner:
    def __init__(self, traits: Sequence[Trait], encoder: SayingEncoder, entail: Entail) -> None:
        self._entail = entail
        # Two traits may share a wording.
        self._wordings = [each for trait in traits for each in sides_of_wordings([trait]).items()]
        self._vectors = encoder.vectors([text for text, _ in self._wordings]).astype(float)

    def assign(self, predicates: Sequence[str], vectors: Floats) -> list[list[Expression]]:
        """The traits of each predicate, given the vector of its `Meaning`."""
        asked = [
            (row, part, wording, side)
            for row, column in np.argwhere(vectors @ self._vectors.T >= _NEAR).tolist()
            for wording, side in [self._wordings[int(column)]]
            for part in sayings(predicates[row])
        ]
        pairs = [(part.sentence, Saying(wording, False).sentence) for _, part, wording, _ in asked]
        chances = self._entail(pairs)[:, RELATIONS.index("entailment")].tolist()
        found: list[list[Expression]] = [[] for _ in predicates]
        for (row, part, wording, side), chance in zip(asked, chances, strict=True):
            if (score := 1.0 if part.text == wording else round(chance, 3)) >= _SURE:
                found[row].append(Expression(side.trait, side.holds != part.negated, score))
        return list(map(best_of_each_trait, found))
