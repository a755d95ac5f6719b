"""What the model roles share: a checkpoint that is fetched, loaded and run in batches when first needed."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from folkgraph.models.backends import runtime
from folkgraph.models.backends.interface import INT8_FORMAT, Backend, Floats, Task, Text
from folkgraph.models.download import hub
from folkgraph.models.download.weights import weights_digest
from folkgraph.models.errors import ModelError, UnusableError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress
from folkgraph.schema.settings.models import ModelSettings

_LOADING = threading.Lock()  # so that two threads share one copy of a model


@dataclass(frozen=True)
class Network:
    """The model that `settings` names for a role. `progress` hears of its download and conversion."""

    role: str
    settings: ModelSettings
    progress: Progress
    #: The digest of the weights that a head was fitted on, where no others will do.
    weights: str | None = None
    #: The file of a head that holds changes to those weights too.
    tuning: Path | None = None

    @property
    def name(self) -> str:
        return str(getattr(self.settings, self.role))

    @property
    def fingerprint(self) -> str:
        return digest(hub.version(self.name), self.settings.precision, INT8_FORMAT)

    @cached_property
    def folder(self) -> Path:
        folder = hub.fetch(self.name, f"models.{self.role}", self.progress)
        if self.weights and weights_digest(folder) != self.weights:
            raise self.error("its weights are not those that folkgraph's head was fitted on")
        return folder

    @cached_property
    def config(self) -> dict[str, Any]:
        try:
            return dict(json.loads((self.folder / "config.json").read_bytes()))
        except (FileNotFoundError, ValueError):
            raise self.error("it has no readable config.json") from None

    def error(self, cause: str) -> ModelError:
        return ModelError(self.name, f"models.{self.role}", cause)

    def run(self, task: Task, texts: Sequence[Text]) -> Floats:
        """One row for each of at least one text. No row depends on the other texts, bit for bit."""
        with _LOADING:
            backend = self._backend(task)
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        distinct = list(places)
        rows: Floats | None = None
        for batch, result in backend.in_batches(distinct):
            if rows is None:
                rows = np.empty((len(distinct), result.shape[1]), np.float32)
            rows[batch] = result
        assert rows is not None
        return rows if len(distinct) == len(texts) else rows[[places[text] for text in texts]]

    def _backend(self, task: Task) -> Backend:
        from folkgraph.models.backends import int8

        folder = self.folder
        try:
            converted = None
            if self.settings.precision == "auto" and runtime.device(self.settings.device) == "cpu":
                converted = int8.converted(
                    folder, task, self.tuning, partial(self.progress, f"Preparing {self.name}, once")
                )
            return _load(converted, folder, self._files, task, self.tuning, self.settings)
        except UnusableError as error:
            raise self.error(str(error)) from None

    @cached_property
    def _files(self) -> str:
        return hub.version(str(self.folder))


@lru_cache(maxsize=6)  # one for each role and head, so that a long-lived worker loads them once
def _load(
    converted: Path | None, folder: Path, files: str, task: Task, tuning: Path | None, settings: ModelSettings
) -> Backend:
    if converted:
        from folkgraph.models.backends.int8 import Int8

        return Int8(converted, task)
    from folkgraph.models.backends.pytorch import PyTorch

    return PyTorch(folder, task, settings, tuning)
