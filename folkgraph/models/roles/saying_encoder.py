"""MiniLM, tuned to read what is said of a group. One pass gives traits, warmth, competence and harm.

folkgraph ships only the low-rank changes to its weights, and three linear heads.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from folkgraph.models.backends.interface import Floats, softmax
from folkgraph.models.heads import load_head
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings

#: Made by benchmarks/fit_traits.py.
HEAD = Path(__file__).with_name("saying_encoder.npz")

SCORES = ("warmth", "competence", "harm")
_LOWEST = np.array([-1, -1, 0], np.float32)


class SayingEncoder:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._head = load_head(HEAD)
        self._embedder = Embedder(settings, progress, self._head)
        #: The sides that it knows, each a trait's id with + or -.
        self.sides: list[str] = self._head.arrays["sides"].tolist()

    @property
    def fingerprint(self) -> str:
        return digest(self._head.fingerprint, self._embedder.fingerprint)

    def vectors(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each of at least one saying."""
        return self._embedder.embed(texts)

    def chances(self, vectors: Floats) -> Floats:
        """For each, the probability of each of `sides`. What is left of 1 is that of none."""
        return softmax(self._linear("side", vectors))[:, :-1]

    def scores(self, vectors: Floats) -> Floats:
        """For each, the `SCORES` of saying it and of denying it. Harm runs from 0, the others from -1."""
        return self._linear("score", vectors).reshape(-1, 2, len(SCORES)).clip(_LOWEST, 1)

    def _linear(self, name: str, vectors: Floats) -> Floats:
        # In double precision, since a product of matrices rounds by their shapes.
        weight, bias = (self._head.arrays[f"{name}_{part}"].astype(float) for part in ("weight", "bias"))
        return np.asarray(vectors @ weight.T + bias, np.float32)
