"""What every backend takes and gives, and the arithmetic that they share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from tokenizers import Encoding

    from folkgraph.models.backends.word_pieces import Tokens

Floats = NDArray[np.float32]
Text = str | tuple[str, str]

#: What is read from a network: a sentence-transformers embedding, an encoder's mean state after
#: `POOLED_LAYERS` layers or as many as were tuned, a classifier's logits, T5's logits for `VERDICTS`, or
#: the `tuned_answers` of an encoder that folkgraph has tuned.
Task = Literal["embed", "pool", "classify", "judge", "tuned"]
VERDICTS = ("unacceptable", "acceptable")

#: Sentiment is read as well from the middle of an encoder as from its end, and sooner.
POOLED_LAYERS = 4

#: Raise it when `convert` writes something else, since that changes the last digits of every answer.
INT8_FORMAT = 7

#: Longer texts are cut. A claim has about ten tokens and a tweet forty.
MAX_TOKENS = 256


class Backend(Protocol):
    def in_batches(self, texts: Sequence[Text]) -> Iterator[tuple[list[int], Floats]]:
        """The places of some of the texts and a row for each, until all have one."""


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def tuned_answers(
    states: Floats, encodings: Sequence["Encoding | Tokens"], head: Mapping[str, Floats]
) -> Floats:
    """For each text, the place in it of the token that the encoder points at, and then its logits."""
    tokens = np.einsum("btw,w->bt", states, head["token_weight"]).argmax(axis=1).tolist()
    spans = (each.token_to_chars(token) or (0, 0) for each, token in zip(encodings, tokens, strict=True))
    places = np.array([start for start, _ in spans], np.float32)
    return np.column_stack([places, apply_head(states.mean(axis=1), head)])


def apply_head(states: Floats, head: Mapping[str, Floats], tanh: bool = False) -> Floats:
    """The logits of a linear head, or of one with a hidden layer, whose activation is ReLU unless `tanh`."""
    rows = states[:, None, :]  # one product for each row, since a matrix product rounds by the batch's shape
    if "hidden_weight" in head:
        rows = rows @ head["hidden_weight"].T + head["hidden_bias"]
        rows = np.tanh(rows) if tanh else np.maximum(rows, 0)
    return np.asarray(rows @ head["output_weight"].T + head["output_bias"])[:, 0]
