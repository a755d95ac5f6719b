"""What every backend takes and gives, and the arithmetic that they share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Text = str | tuple[str, str]

#: What is read from a network: a sentence-transformers embedding, an encoder's mean state after
#: `POOLED_LAYERS` layers, a classifier's logits, T5's logits for `VERDICTS`, up to a constant, or the
#: `tuned_logits` of an encoder that folkgraph has tuned.
Task = Literal["embed", "pool", "classify", "judge", "tuned"]
VERDICTS = ("unacceptable", "acceptable")

#: Sentiment is read as well from the middle of an encoder as from its end, and sooner.
POOLED_LAYERS = 4

#: Longer texts are cut. A claim has about ten tokens and a tweet forty.
MAX_TOKENS = 256


class Backend(Protocol):
    batch_tokens: int
    needs_filled_batches: bool

    def lengths(self, texts: Sequence[Text]) -> list[int]: ...

    def forward_each(self, batches: Iterable[Sequence[Text]]) -> Iterator[Floats]:
        """For each batch of texts of one length, a row for each text."""


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def tuned_logits(states: Floats, head: Mapping[str, Floats]) -> Floats:
    """For each text, a logit for each of `MAX_TOKENS` tokens (0 past its end), then those of the whole."""
    by_token = np.zeros((len(states), MAX_TOKENS), np.float32)
    by_token[:, : states.shape[1]] = (states * head["token_weight"]).sum(axis=2)
    return np.hstack([by_token, apply_head(states.mean(axis=1), head)])


def apply_head(states: Floats, head: Mapping[str, Floats], tanh: bool = False) -> Floats:
    """The logits of a linear head, or of one with a hidden layer, whose activation is ReLU unless `tanh`."""
    rows = states[:, None, :]  # one product for each row, since a matrix product rounds by the batch's shape
    if "hidden_weight" in head:
        rows = rows @ head["hidden_weight"].T + head["hidden_bias"]
        rows = np.tanh(rows) if tanh else np.maximum(rows, 0)
    return np.asarray(rows @ head["output_weight"].T + head["output_bias"])[:, 0]
