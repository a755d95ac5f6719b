"""Whether one sentence follows from another, or rules it out."""

from collections.abc import Sequence

import numpy as np

from folkgraph.models.backends.interface import Floats
from folkgraph.models.backends.network import Network
from folkgraph.models.roles.labels import probabilities
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings

RELATIONS = ("entailment", "neutral", "contradiction")


class Entailment:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._network = Network("entailment", settings, progress)

    @property
    def fingerprint(self) -> str:
        return self._network.fingerprint

    def scores(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """For each premise and hypothesis, the probabilities of `RELATIONS`."""
        if not pairs:
            return np.empty((0, len(RELATIONS)), np.float32)
        return probabilities(self._network, RELATIONS, pairs)
