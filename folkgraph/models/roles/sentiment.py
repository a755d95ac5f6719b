"""Ternary sentiment."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from folkgraph.models.backends.interface import Floats, apply_head, softmax
from folkgraph.models.backends.network import Network
from folkgraph.models.roles.labels import outputs, probabilities
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import SENTIMENTS
from folkgraph.schema.settings.models import ModelSettings

#: Made by scripts/fit_sentiment_head.py, on the states of the default model.
HEAD = Path(__file__).with_name("sentiment_head.npz")


@cache
def _head_digest() -> str:
    return digest(HEAD.read_bytes())


class Sentiment:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._network = Network("sentiment", settings, progress)
        self.fingerprint = digest(self._network.fingerprint, _head_digest())

    def scores(self, texts: Sequence[str]) -> Floats:
        """The probabilities of `SENTIMENTS` for each text."""
        if not texts:
            return np.empty((0, len(SENTIMENTS)), np.float32)
        with np.load(HEAD) as file:
            head = dict(file)
        # Its configuration tells a copy of the default model in a folder.
        if self._network.name == ModelSettings().sentiment or digest(self._network.config) == head["config"]:
            return softmax(apply_head(self._network.run("pool", texts), head))
        if len(outputs(self._network)) == 2:  # it knows no neutral, so nothing is
            polar = probabilities(self._network, SENTIMENTS[::2], texts)
            return np.insert(polar, 1, 0, axis=1)
        return probabilities(self._network, SENTIMENTS, texts)
