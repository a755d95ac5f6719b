"""The claims nearest in meaning to a claim or a text, by the cosine of their sentence embeddings."""

import json
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from folkgraph.graph.build.vectors import BARE, record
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

_BLOCK_ROWS = 512  # which fit in a core's cache
_AT_ONCE = 16


class Vectors:
    """A unit vector for each claim of a build, hidden ones included.

    They are read from a file of bare numbers for each request, so all processes share the system's one copy.
    """

    def __init__(self, build: Path) -> None:
        self._ids = pq.read_table(build / "vectors.parquet", columns=["id"])["id"].combine_chunks()
        self._models = json.loads((build / "provenance.json").read_text(encoding="utf-8"))["models"]
        self._file = build / BARE
        size = self._file.stat().st_size // len(self) if self else record(0).itemsize
        self._record = record(size - record(0).itemsize)

    def __len__(self) -> int:
        return len(self._ids)

    def settings(self, present: ModelSettings) -> ModelSettings:
        """A query must be embedded by the model that made the vectors, whatever the settings say by now."""
        return present.model_copy(update={"embedder": self._models.get("embedder", present.embedder)})

    def of(self, claims: list[str]) -> dict[str, Vector]:
        places, size = self._places(claims), self._record.itemsize
        records = (np.fromfile(self._file, self._record, 1, offset=size * place)[0] for place in places)
        vectors = (each["numbers"] * each["step"] for each in records)
        return dict(zip(self._named(places), vectors, strict=True))

    def nearest(
        self, graph: Graph, asked: Mapping[str, Vector], where: Where | None, most: int
    ) -> dict[str, dict[str, float]]:
        """For each vector, the ids of claims that pass a filter with their cosines, the nearest first."""
        # One question of the store serves many vectors best, and a few candidates serve one.
        found, passing = {}, self._passing(graph, where) if where and len(asked) > 1 else None
        for key, cosines in zip(asked, self._cosines(list(asked.values())), strict=True):
            near = np.flatnonzero(cosines >= LEAST_SIMILARITY)
            best = _best(cosines, near, CANDIDATES if where else most)
            if where and passing is None:
                best = best[np.isin(best, self._passing(graph, where, best))]
                if len(best) < most and len(near) > CANDIDATES:
                    passing = self._passing(graph, where)
            if passing is not None:
                best = _best(cosines, near[np.isin(near, passing)], most)
            found[key] = dict(
                zip(self._named(best[:most]), cosines[best[:most]].clip(max=1).tolist(), strict=True)
            )
        return found

    def _cosines(self, vectors: list[Vector]) -> Iterator[Vector]:
        """Of each vector with all the claims'. One pass over the file serves several."""
        block = np.empty(_BLOCK_ROWS, self._record)
        for first in range(0, len(vectors), _AT_ONCE):
            some = vectors[first : first + _AT_ONCE]
            cosines = np.empty((len(some), len(self)), np.float32)
            with self._file.open("rb") as file:
                for start in range(0, len(self), _BLOCK_ROWS):
                    file.readinto((rows := block[: len(self) - start]).data)
                    numbers, steps = rows["numbers"].astype(np.float32), rows["step"]
                    # One by one, or a cosine's last digit would depend on what else was asked.
                    cosines[:, start : start + len(rows)] = [numbers @ vector * steps for vector in some]
            yield from cosines

    def _passing(self, graph: Graph, where: Where, among: Places | None = None) -> Places:
        return self._places(graph.ids("Claim", where, None if among is None else self._named(among)))

    def _places(self, claims: list[str]) -> Places:
        return np.flatnonzero(pc.is_in(self._ids, pa.array(claims, pa.string())))

    def _named(self, places: Places) -> list[str]:
        return list(self._ids.take(places).to_pylist())


def _best(cosines: Vector, places: Places, most: int) -> Places:
    """Those of the places with the highest cosines, the earlier first among equals."""
    if len(places) > most:
        places = places[cosines[places] >= np.partition(cosines[places], -most)[-most]]
    return places[np.argsort(-cosines[places], kind="stable")[:most]]


def vectors_of(ws: Workspace) -> Vectors | None:
    build = ws.build_folder()
    return _opened(build) if build else None


_opened = lru_cache(maxsize=1)(Vectors)


def embed_query(settings: ModelSettings, text: str) -> Vector:
    """This loads a model, so a server calls it in its model process."""
    vector: Vector = _embedder(settings).embed([text])[0]
    return vector


@lru_cache(maxsize=1)
def _embedder(settings: ModelSettings) -> Embedder:
    return Embedder(settings)
