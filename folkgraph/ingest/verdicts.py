"""The entailment model's answers, kept between builds.

Clustering asks in many small rounds, each depending on the last, so they are looked up in memory.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from folkgraph.ingest.run import Run
from folkgraph.models.backends.network import Floats
from folkgraph.models.roles.entailment import RELATIONS, Entailment
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.cache import Cache

_SCORES = pa.schema([("scores", pa.list_(pa.float64()))])


class Verdicts:
    def __init__(self, run: Run) -> None:
        self._model = Entailment(run.ws.settings.models, run.progress)
        self._cache = Cache(run.ws.root / "cache" / f"verdicts-{digest(self._model.fingerprint)}", _SCORES)
        self._cache.results(run.db, "verdicts")
        self._known: dict[str, list[float]] = dict(run.db.execute("FROM verdicts").fetchall())
        self._new: list[str] = []

    def scores(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        keys = [digest(*pair) for pair in pairs]
        missing = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in self._known}
        self._known.update(zip(missing, self._model.scores(list(missing.values())).tolist(), strict=True))
        self._new += missing
        return np.array([self._known[key] for key in keys], np.float32).reshape(-1, len(RELATIONS))

    def save(self) -> None:
        if self._new:
            self._cache.store([{"key": key, "scores": self._known[key]} for key in self._new])
