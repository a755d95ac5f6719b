"""The claims nearest in meaning to a claim or a text, by the cosine of their sentence embeddings."""

import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from folkgraph.models.embedder import Embedder
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.workspace import Workspace

Vector = NDArray[np.float32]
Mask = NDArray[np.bool_]

#: Below this cosine, two sentences have little in common.
LEAST_SIMILARITY = 0.25


class Vectors:
    """A unit vector for each claim of a build, hidden ones included."""

    def __init__(self, build: Path) -> None:
        table = pq.ParquetFile(build / "vectors.parquet").read()
        self._ids: list[str] = table.column(0).to_pylist()
        self._places = {id: place for place, id in enumerate(self._ids)}
        values = table.column(1).combine_chunks().flatten().to_numpy()
        self._matrix: Vector = values.reshape(len(self._ids), -1) if self._ids else values
        self._models = json.loads((build / "provenance.json").read_text(encoding="utf-8"))["models"]

    def __len__(self) -> int:
        return len(self._ids)

    def settings(self, present: ModelSettings) -> ModelSettings:
        """A query must be embedded by the model that made the vectors, whatever the settings say by now."""
        return present.model_copy(update={"embedder": self._models.get("embedder", present.embedder)})

    def of(self, claims: Iterable[str]) -> dict[str, Vector]:
        return {id: self._matrix[self._places[id]] for id in claims if id in self._places}

    def mask(self, claims: Iterable[str] | None) -> Mask:
        """True for these claims, or for all."""
        mask = np.full(len(self), claims is None)
        mask[[self._places[id] for id in claims or () if id in self._places]] = True
        return mask

    def nearest(self, vector: Vector, allowed: Mask, most: int) -> dict[str, float]:
        """Claims' ids with their cosines, the nearest first."""
        cosines = self._matrix @ vector
        near = np.flatnonzero(allowed & (cosines >= LEAST_SIMILARITY))
        best = near[np.argsort(-cosines[near], kind="stable")[:most]]
        return {self._ids[place]: min(float(cosines[place]), 1.0) for place in best}


def vectors_of(ws: Workspace) -> Vectors | None:
    """Read at first use, and kept until there is another build."""
    build = ws.build_folder()
    return _read(build) if build else None


_read = lru_cache(maxsize=1)(Vectors)


def embed_query(settings: ModelSettings, text: str) -> Vector:
    """This loads a model, so a server calls it in its model process."""
    vector: Vector = _embedder(settings).embed([text])[0]
    return vector


@lru_cache(maxsize=1)
def _embedder(settings: ModelSettings) -> Embedder:
    return Embedder(settings)
