"""Narrow the tuned encoder of sayings, and have it imitate the whole one. Its heads stay as they are."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy, linear, mse_loss, normalize
from transformers import BatchEncoding

from benchmarks import predicates
from benchmarks.shrinking import narrowed
from benchmarks.tuning import Example, Tuned
from folkgraph.ingest.traits.sayings import saying
from folkgraph.models.backends.tuned_weights import tune

LAYERS, HEADS, NEURONS = 6, 42, 3456
BATCH, RATE, EPOCHS = 128, 4e-4, 5
#: Of the squared errors of the vector, the scores and the tokens' states, beside the sides' cross-entropy.
VECTOR_WEIGHT, SCORE_WEIGHT, STATE_WEIGHT = 10, 30, 10


class Sayings(Tuned):
    def __init__(self, folder: Path, arrays: dict[str, np.ndarray]) -> None:
        super().__init__(folder, LAYERS, 1, BATCH)
        tune(self.encoder, arrays)
        self.change_words()
        self.heads = {name: each for name, each in arrays.items() if name.startswith(("side_", "score_"))}

    def forward(self, inputs: BatchEncoding) -> tuple:
        """A researcher's own traits need the whole vector, so its numbers count as answers too."""
        states, mean = self.states(inputs)
        vectors = normalize(mean)
        return self.linear("side", vectors), 20 * vectors, (vectors, states[inputs["attention_mask"].bool()])

    def linear(self, name: str, vectors: torch.Tensor) -> torch.Tensor:
        weight, bias = (torch.tensor(self.heads[f"{name}_{part}"]).float() for part in ("weight", "bias"))
        return linear(vectors, weight, bias)

    def arrays(self) -> dict[str, np.ndarray]:
        return self.changes() | self.heads


def shrunk(whole: Sayings, learnt: Sequence[Sequence[str]], said: list[str]) -> Sayings:
    """`learnt` has for each epoch the sayings that matter most. What is `said` is shown half at a time."""
    lot, epochs = random.Random(0), []
    for number, own in enumerate(learnt):
        others = [*said[number % 2 :: 2], *predicates.of_words(whole.tokenizer.get_vocab(), lot)]
        epochs.append(list(map(Example, [*own, *(saying(each).text for each in others)])))
    part = narrowed(whole, epochs[0], HEADS, NEURONS)
    if whole.is_in_bf16:
        whole.encoder.bfloat16()  # once, and not for each batch

    def loss(batch: Sequence[Example]) -> torch.Tensor:
        inputs = whole.inputs(batch)
        with torch.no_grad():
            wanted_sides, _, (wanted, wanted_states) = whole(inputs)
        sides, _, (vectors, states) = part(inputs)
        return (
            2 * cross_entropy(sides, wanted_sides.softmax(dim=1))
            + VECTOR_WEIGHT * (vectors - wanted).square().sum(dim=1).mean()
            + SCORE_WEIGHT * mse_loss(part.linear("score", vectors), part.linear("score", wanted))
            + STATE_WEIGHT * mse_loss(states, wanted_states) / wanted_states.var()
        )

    list(part.fit(epochs, RATE, loss))
    return part
