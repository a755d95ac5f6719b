"""How warm and competent a claim makes its group seem (the stereotype content model), and how offensive."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from folkgraph.models.backends.interface import Floats
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import load_head
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings

SCORES = ("warmth", "competence", "harm")
_LOWEST = np.array([-1, -1, 0], np.float32)

#: Made by scripts/fit_stereotype_head.py.
HEAD = Path(__file__).with_name("stereotype_content_head.npz")
#: The roles whose default models the head reads. One knows what a claim is about, the other its tone.
ROLES = ("embedder", "sentiment")


class StereotypeContent:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._head = load_head(HEAD)
        self._networks = [self._head.network(role, settings, progress) for role in ROLES]

    @property
    def fingerprint(self) -> str:
        return digest(self._head.fingerprint, *(network.fingerprint for network in self._networks))

    def scores(self, texts: Sequence[str]) -> Floats:
        """The `SCORES` of each text, whose groups should be masked. Harm runs from 0, the others from -1."""
        if not texts:
            return np.empty((0, len(SCORES)), np.float32)
        return self._head.logits(states(self._networks, texts)).clip(_LOWEST, 1)


def states(networks: Sequence[Network], texts: Sequence[str]) -> Floats:
    embedder, encoder = networks
    return np.hstack([embedder.run("embed", texts), encoder.run("pool", texts)])
