"""Ternary sentiment."""

from collections.abc import Sequence

import numpy as np

from folkgraph.models.network import Floats, Network, softmax
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings


class Sentiment:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._network = Network("sentiment", settings, progress)
        self.fingerprint = self._network.fingerprint

    def scores(self, texts: Sequence[str]) -> Floats:
        """The probabilities of `SENTIMENTS` for each text."""
        if not texts:
            return np.empty((0, 3), np.float32)
        # Until the ternary head is fitted, neutral is the binary classifier's region of doubt.
        logits = self._network.run("classify", texts, "Scoring sentiment")
        return softmax(np.insert(logits, 1, 3.0, axis=1))
