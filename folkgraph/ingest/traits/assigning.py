"""Which traits a claim expresses, and on which side."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.traits.catalogue import Trait
from folkgraph.ingest.traits.sayings import Saying, saying, sayings
from folkgraph.ingest.traits.subjects import predicate_of, said_of
from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.fingerprints import code_fingerprint

_NEAR = 0.85


class Expression(NamedTuple):
    trait: str
    holds: bool
    score: float


class Assigner:
    def __init__(self, settings: Settings, traits: Sequence[Trait], progress: Progress = silent) -> None:
        self._groups, self._traits = groups_of(settings), traits
        self._embedder = Embedder(settings.models, progress)

    @property
    def fingerprint(self) -> str:
        here = Path(__file__)
        code = code_fingerprint(*(here.with_stem(name) for name in ("assigning", "sayings", "subjects")))
        return digest(code, self._embedder.fingerprint, *self._traits)

    def assign(self, claims: Sequence[Triple | str]) -> list[list[Expression]]:
        """For each triple or typed sentence, its traits."""
        said = [
            sayings(
                predicate_of(claim, self._groups) if isinstance(claim, str) else said_of(claim, self._groups)
            )
            for claim in claims
        ]
        distinct = list(dict.fromkeys(part for parts in said for part in parts))
        found: dict[Saying, Expression] = {}
        if distinct and self._traits:
            vectors = self._embedder.embed([part.sentence for part in distinct])
            for part, vector in zip(distinct, vectors, strict=True):
                cosines = self._vectors @ vector
                wording, trait, holds = self._wordings[int(np.argmax(cosines))]
                if cosines.max() >= _NEAR and wording.prescribes == part.prescribes:
                    found[part] = Expression(
                        trait, holds ^ wording.negated ^ part.negated, float(cosines.max())
                    )
        return [
            list({found[part].trait: found[part] for part in parts if part in found}.values())
            for parts in said
        ]

    @cached_property
    def _wordings(self) -> list[tuple[Saying, str, bool]]:
        return [
            (saying(wording), trait.id, holds)
            for trait in self._traits
            for holds in (True, False)
            for wording in trait.wordings(holds)
        ]

    @cached_property
    def _vectors(self) -> Floats:
        return self._embedder.embed([wording.sentence for wording, _, _ in self._wordings])
