"""MiniLM, tuned to read what is said of a group. One pass gives traits, warmth, competence and harm.

folkgraph ships only the low-rank changes to its weights, and three linear heads.
"""

import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from folkgraph.models.backends.interface import Floats, softmax
from folkgraph.models.backends.network import Network
from folkgraph.models.download import hub
from folkgraph.models.heads import load_head
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.files import atomically

#: Made by benchmarks/fit_traits.py.
HEAD = Path(__file__).with_name("saying_encoder.npz")

SCORES = ("warmth", "competence", "harm")
_LOWEST = np.array([-1, -1, 0], np.float32)
_WEIGHTS = "model.safetensors"


class SayingEncoder:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._head = load_head(HEAD)
        self._untuned = self._head.network("embedder", settings, progress)
        #: The sides that it knows, each a trait's id with + or -.
        self.sides: list[str] = self._head.arrays["sides"].tolist()

    @property
    def fingerprint(self) -> str:
        return digest(self._head.fingerprint, self._untuned.fingerprint)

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

    @cached_property
    def _embedder(self) -> Embedder:
        folder = hub.cache_folder() / f"{self._head.fingerprint}.tuned"
        if not folder.exists():
            with atomically(folder) as draft:
                self._write_tuned(self._untuned, draft)
        settings = self._untuned.settings.model_copy(update={"embedder": str(folder)})
        return Embedder(settings, self._untuned.progress)

    def _write_tuned(self, untuned: Network, folder: Path) -> None:
        from safetensors.numpy import load_file, save_file

        shutil.copytree(
            untuned.folder, folder, ignore=shutil.ignore_patterns("*.safetensors", "*.bin", "onnx")
        )
        tensors, arrays = load_file(untuned.folder / _WEIGHTS), self._head.arrays
        for layer in (name.removesuffix(".up") for name in arrays if name.endswith(".up")):
            change = arrays[f"{layer}.up"].astype(float) @ arrays[f"{layer}.down"].astype(float)
            tensors[f"{layer}.weight"] = (tensors[f"{layer}.weight"] + change).astype(np.float32)
        save_file(tensors, folder / _WEIGHTS, {"format": "pt"})
