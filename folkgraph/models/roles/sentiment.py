"""Ternary sentiment."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from folkgraph.models.backends.interface import Floats, softmax
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import load_head
from folkgraph.models.roles.labels import outputs, probabilities
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import SENTIMENTS
from folkgraph.schema.settings.models import ModelSettings

#: Made by benchmarks/fit_sentiment.py: changes to the default model's weights, and a head on it.
TUNING = Path(__file__).with_name("sentiment_encoder.npz")
#: Made by benchmarks/fit_sentiment_head.py, on the entailment model. The default has learnt from it.
HEAD = Path(__file__).with_name("sentiment_head.npz")


class Sentiment:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._network = Network("sentiment", settings, progress)
        self._tuning, self._head = load_head(TUNING), load_head(HEAD)

    @property
    def fingerprint(self) -> str:
        return digest(self._network.fingerprint, self._tuning.fingerprint, self._head.fingerprint)

    def scores(self, texts: Sequence[str]) -> Floats:
        """The probabilities of `SENTIMENTS` for each text."""
        if not texts:
            return np.empty((0, len(SENTIMENTS)), np.float32)
        labels = [label.lower() for label in outputs(self._network).values()]
        is_default = self._tuning.fits(self._network)
        if is_default or "entailment" in labels:  # such models know sentiment only through folkgraph
            head = self._tuning if is_default else self._head
            return softmax(head.logits(head.applied_to(self._network).run("pool", texts)))
        if len(labels) == 2:  # it knows no neutral, so nothing is
            polar = probabilities(self._network, SENTIMENTS[::2], texts)
            return np.insert(polar, 1, 0, axis=1)
        return probabilities(self._network, SENTIMENTS, texts)
