"""Small heads that folkgraph has fitted on a model's states. A head means nothing on other weights."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from folkgraph.models.backends.interface import Floats, apply_head
from folkgraph.models.backends.network import Network
from folkgraph.models.download.weights import weights_digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings


@dataclass(frozen=True)
class Head:
    path: Path
    fingerprint: str
    arrays: dict[str, Any]  # without its changes to the weights, which only the backends read
    is_tuned: bool  # whether it has such changes
    fitted_on: dict[str, dict[str, str]]  # for each role, its `model` and the digest of its `weights`
    data: str  # where the labels came from

    def fits(self, network: Network) -> bool:
        return weights_digest(network.folder) == self.fitted_on[network.role]["weights"]

    def applied_to(self, network: Network) -> Network:
        """That network with the head's changes, if any. Its use is an error unless the head fits it."""
        weights = self.fitted_on[network.role]["weights"]
        return replace(network, weights=weights, tuning=self.path if self.is_tuned else None)

    def network(self, role: str, settings: ModelSettings, progress: Progress = silent) -> Network:
        """The model that the head was fitted on, with the head's changes if it has any.

        The role's own model is ignored, but a copy in a folder is used.
        """
        chosen = Network(role, settings, progress)
        if not (Path(chosen.name).expanduser().is_dir() and self.fits(chosen)):
            settings = settings.model_copy(update={role: self.fitted_on[role]["model"]})
        return self.applied_to(Network(role, settings, progress))

    def logits(self, states: Floats) -> Floats:
        """From `output_weight` and `output_bias`, after `hidden_weight` and `hidden_bias` if it has them."""
        return apply_head(states, self.arrays)


@cache
def load_head(path: Path) -> Head:
    with np.load(path) as file:
        arrays = {name: file[name] for name in file if not name.startswith(("change ", "step "))}
        is_tuned = len(arrays) < len(file)
    about = json.loads(str(arrays.pop("about")))
    return Head(path, sha256(path.read_bytes()).hexdigest(), arrays, is_tuned, **about)


def save_head(path: Path, networks: Sequence[Network], data: str, **arrays: Any) -> None:
    fitted_on = {each.role: {"model": each.name, "weights": weights_digest(each.folder)} for each in networks}
    np.savez_compressed(path, about=json.dumps({"fitted_on": fitted_on, "data": data}), **arrays)
    load_head.cache_clear()
