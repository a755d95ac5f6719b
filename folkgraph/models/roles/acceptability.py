"""How grammatical a sentence is, in the sense of the Corpus of Linguistic Acceptability (CoLA)."""

from collections.abc import Sequence

import numpy as np

from folkgraph.models.backends.interface import VERDICTS, Floats, softmax
from folkgraph.models.backends.network import Network
from folkgraph.models.roles.labels import probabilities
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.fingerprints import code_fingerprint

#: T5 accepts too much. This shift of its logits gave the best MCC on 1,500 of CoLA's training sentences.
_T5_LENIENCE = np.array([0, 1], np.float32)


class Acceptability:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._network = Network("acceptability", settings, progress)

    @property
    def fingerprint(self) -> str:
        return digest(
            self._network.fingerprint, _T5_LENIENCE, code_fingerprint("folkgraph.models.backends.int8_t5")
        )

    def scores(self, texts: Sequence[str]) -> Floats:
        """The probability that each text is acceptable English."""
        if not texts:
            return np.empty(0, np.float32)
        if "T5ForConditionalGeneration" in self._network.config.get("architectures", ()):
            # CoLA was among T5's training tasks: it answers this prompt with one of the two verdicts.
            prompts = [f"cola sentence: {text}" for text in texts]
            return softmax(self._network.run("judge", prompts) - _T5_LENIENCE)[:, 1]
        return probabilities(self._network, VERDICTS, texts)[:, 1]
