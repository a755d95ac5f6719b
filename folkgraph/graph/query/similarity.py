"""The claims nearest in meaning to a claim or a text, by the cosine of their sentence embeddings."""

import json
import threading
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.reader import Graph
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.workspace import Workspace

Vector = NDArray[np.float32]
Places = NDArray[np.intp]

#: Below this cosine, two sentences have little in common.
LEAST_SIMILARITY = 0.25
#: How many near claims are tried against a filter, before the store is asked for all that pass it.
CANDIDATES = 1000

_BATCH_ROWS = 8192


class Vectors:
    """A unit vector for each claim of a build, hidden ones included."""

    def __init__(self, build: Path) -> None:
        self._ids: list[str] = []
        self._matrix: Vector = np.empty((0, 0), np.float32)
        with pq.ParquetFile(build / "vectors.parquet", pre_buffer=False, buffer_size=1 << 20) as file:
            for batch in file.iter_batches(_BATCH_ROWS):  # read whole, it would be in memory three times
                vectors = batch.column(1).flatten().to_numpy().reshape(len(batch), -1)
                if not self._ids:
                    self._matrix = np.empty((file.metadata.num_rows, vectors.shape[1]), np.float32)
                self._matrix[len(self._ids) : len(self._ids) + len(batch)] = vectors
                self._ids += batch.column(0).to_pylist()
        self._places = {id: place for place, id in enumerate(self._ids)}
        self._models = json.loads((build / "provenance.json").read_text(encoding="utf-8"))["models"]

    def __len__(self) -> int:
        return len(self._ids)

    def settings(self, present: ModelSettings) -> ModelSettings:
        """A query must be embedded by the model that made the vectors, whatever the settings say by now."""
        return present.model_copy(update={"embedder": self._models.get("embedder", present.embedder)})

    def of(self, claims: Iterable[str]) -> dict[str, Vector]:
        return {id: self._matrix[self._places[id]] for id in claims if id in self._places}

    def nearest(
        self, graph: Graph, asked: Mapping[str, Vector], where: Where | None, most: int
    ) -> dict[str, dict[str, float]]:
        """For each vector, the ids of claims that pass a filter with their cosines, the nearest first."""
        # One question of the store serves many vectors best, and a few candidates serve one.
        found, passing = {}, self._passing(graph, where) if where and len(asked) > 1 else None
        for key, vector in asked.items():
            cosines = self._matrix @ vector
            near = np.flatnonzero(cosines >= LEAST_SIMILARITY)
            best = _best(cosines, near, CANDIDATES if where else most)
            if where and passing is None:
                best = best[np.isin(best, self._passing(graph, where, best))]
                if len(best) < most and len(near) > CANDIDATES:
                    passing = self._passing(graph, where)
            if passing is not None:
                best = _best(cosines, near[np.isin(near, passing)], most)
            found[key] = {self._ids[place]: min(float(cosines[place]), 1.0) for place in best[:most]}
        return found

    def _passing(self, graph: Graph, where: Where, among: Places | None = None) -> Places:
        ids = graph.ids("Claim", where, None if among is None else [self._ids[place] for place in among])
        return np.array([self._places[id] for id in ids if id in self._places], np.intp)


def _best(cosines: Vector, places: Places, most: int) -> Places:
    """Those of the places with the highest cosines, the earlier first among equals."""
    if len(places) > most:
        places = places[cosines[places] >= np.partition(cosines[places], -most)[-most]]
    return places[np.argsort(-cosines[places], kind="stable")[:most]]


def vectors_of(ws: Workspace) -> Vectors | None:
    """Read at first use, and kept until there is another build."""
    build = ws.build_folder()
    with _READING:  # or each of several requests would read a copy
        return _read(build) if build else None


_READING = threading.Lock()
_read = lru_cache(maxsize=1)(Vectors)


def embed_query(settings: ModelSettings, text: str) -> Vector:
    """This loads a model, so a server calls it in its model process."""
    vector: Vector = _embedder(settings).embed([text])[0]
    return vector


@lru_cache(maxsize=1)
def _embedder(settings: ModelSettings) -> Embedder:
    return Embedder(settings)
