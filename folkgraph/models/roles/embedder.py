"""Sentence embeddings."""

from collections.abc import Sequence

import numpy as np

from folkgraph.models.backends.interface import Floats
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import Head
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings


class Embedder:
    def __init__(
        self, settings: ModelSettings, progress: Progress = silent, head: Head | None = None
    ) -> None:
        """With a `head`, it is the embedder that the head was fitted on."""
        self._network = (head.network if head else Network)("embedder", settings, progress)

    @property
    def fingerprint(self) -> str:
        return self._network.fingerprint

    def embed(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text, so that a dot product is a cosine. No texts give no columns."""
        if not texts:
            return np.empty((0, 0), np.float32)
        vectors = self._network.run("embed", texts)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(min=1e-12)[:, None]
        return vectors
