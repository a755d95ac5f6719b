"""The entailment model's answers, kept between builds.

Clustering asks in many small rounds, each depending on the last, so they are looked up in memory.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pyarrow as pa

from folkgraph.ingest.stage import Run
from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.entailment import RELATIONS, Entailment
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.cache import Cache

_SCORES = pa.schema({"scores": pa.list_(pa.float64())})


@contextmanager
def cached_entailment(run: Run) -> Iterator[Callable[[Sequence[tuple[str, str]]], Floats]]:
    model = Entailment(run.ws.settings.models, run.progress)
    cache = Cache(run.ws.folder("cache") / f"verdicts-{digest(model.fingerprint)}", _SCORES)
    cache.results(run.db, "verdicts")
    known: dict[str, list[float]] = dict(run.db.execute("FROM verdicts").fetchall())
    new: set[str] = set()  # two threads may ask the same at once

    def scores(pairs: Sequence[tuple[str, str]]) -> Floats:
        keys = [digest(*pair) for pair in pairs]
        missing = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}
        known.update(zip(missing, model.scores(list(missing.values())).tolist(), strict=True))
        new.update(missing)
        return np.array([known[key] for key in keys], np.float32).reshape(-1, len(RELATIONS))

    yield scores
    if new:
        cache.store([{"key": key, "scores": known[key]} for key in new])
