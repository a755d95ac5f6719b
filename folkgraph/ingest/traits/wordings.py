"""Finding the traits' wordings that are nearest to what a claim says, and how alike the two are."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from platformdirs import user_cache_path

from folkgraph.english.predicates import verb_lemma
from folkgraph.english.stop_words import STOP_WORDS
from folkgraph.ingest.traits.catalogue import Trait
from folkgraph.ingest.traits.sayings import Saying, saying
from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.files import atomically

#: A wording is a candidate from this cosine on, unless another is nearer by more than the gap.
_NEAR, _GAP = 0.62, 0.08
_CANDIDATES = 2
_LOOKED_AT = 30
#: The vectors of so many wordings take seconds to compute, and are kept on disk.
_MANY = 1000


class Side(NamedTuple):
    trait: str
    holds: bool  # if the saying is not negated


class Candidate(NamedTuple):
    said: Saying
    wording: Saying
    side: Side
    likeness: list[float]

    @property
    def holds(self) -> bool:
        return self.side.holds != self.said.negated


class Wordings:
    def __init__(self, traits: Sequence[Trait], embedder: Embedder) -> None:
        self._embedder = embedder
        self._wordings: dict[str, tuple[Saying, Side]] = {}
        for trait in traits:
            for holds in (True, False):
                for each in map(saying, trait.wordings(holds)):
                    self._wordings.setdefault(each.text, (each, Side(trait.id, holds != each.negated)))
        self._listed = list(self._wordings.values())
        self._places: defaultdict[Side, list[int]] = defaultdict(list)
        self._vocabulary: defaultdict[Side, set[str]] = defaultdict(set)
        for place, (each, side) in enumerate(self._listed):
            self._places[side].append(place)
            self._vocabulary[side] |= _content(each.text)

    def exactly(self, said: Saying) -> Side | None:
        """The side that has these very words, which takes no model."""
        return self._wordings[said.text][1] if said.text in self._wordings else None

    def candidates(self, sayings: Sequence[Saying]) -> Iterator[Candidate]:
        """For each saying, the nearest wording of each of the nearest sides."""
        prescribes = np.array([each.prescribes for each, _ in self._listed])
        for said, vector in zip(
            sayings, self._embedder.embed([each.sentence for each in sayings]), strict=True
        ):
            # One saying at a time, since a product of matrices rounds by their shapes.
            cosines = np.where(prescribes == said.prescribes, self._vectors @ vector, 0)
            near = np.flatnonzero(cosines >= max(_NEAR, cosines.max() - _GAP))
            nearest: dict[Side, int] = {}
            for place in near[np.argsort(-cosines[near], kind="stable")][:_LOOKED_AT]:
                nearest.setdefault(self._listed[place][1], place)
            for side, place in list(nearest.items())[:_CANDIDATES]:
                wording = self._listed[place][0]
                likeness = [*self._nearness(cosines, side, vector), *self._overlap(said, wording, side)]
                yield Candidate(said, wording, side, likeness)

    def _nearness(self, cosines: Floats, side: Side, vector: Floats) -> list[float]:
        best = np.sort(cosines[self._places[side]])[::-1]
        centre = self._vectors[self._places[side]].sum(axis=0)
        opposite = cosines[self._places[Side(side.trait, not side.holds)]].max(initial=0)
        return [
            best[0],
            best[:3].mean(),
            vector @ centre / np.linalg.norm(centre),
            cosines.max() - best[0],
            best[0] == cosines.max(),
            max(0, opposite - best[0] + 0.1),
        ]

    def _overlap(self, said: Saying, wording: Saying, side: Side) -> list[float]:
        ours, theirs = _content(said.text), _content(wording.text)
        first, *_ = said.text.partition(" ")
        return [
            len(ours & theirs) / max(1, len(ours)),
            len(ours & theirs) / max(1, len(theirs)),
            len(ours & self._vocabulary[side]) / max(1, len(ours)),
            min(4, len(ours - self._vocabulary[side])),
            np.log1p(len(ours)),
            np.log1p(len(theirs)),
            not ours,
            said.negated,
            said.negated != wording.negated,
            first == wording.text.partition(" ")[0],
            (first == "are") != wording.text.startswith("are "),
            said.text.startswith(f"{wording.text} "),
            said.text.endswith(wording.text.rpartition(" ")[2]),
        ]

    @cached_property
    def _vectors(self) -> Floats:
        sentences = [each.sentence for each, _ in self._listed]
        if len(sentences) < _MANY:
            return self._embedder.embed(sentences)
        file = (
            user_cache_path("folkgraph") / "traits" / f"{digest(self._embedder.fingerprint, *sentences)}.npy"
        )
        if not file.exists():
            with atomically(file) as draft:
                np.save(draft, self._embedder.embed(sentences))
        return np.asarray(np.load(file))


@lru_cache(maxsize=1 << 14)
def _content(text: str) -> frozenset[str]:
    return frozenset(verb_lemma(word) for word in text.split() if word not in STOP_WORDS)
