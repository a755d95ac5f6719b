"""A BERT-like encoder written down as a computation in int8."""

from typing import Any

import numpy as np
import torch

from folkgraph.models.backends.calibration import Sizes
from folkgraph.models.backends.computation import Computation
from folkgraph.models.backends.int8_layers import affine, layers_of, of_kind, product, values, word_vectors
from folkgraph.models.backends.interface import Floats

_LOWEST_GELU = np.float32(-0.17)
_MARGIN = np.float32(1.1)  # beyond the largest that was measured


def encoder_program(model: Any, sizes: Sizes, first_token: bool) -> bytes:
    """From `ids`, `types` and `places` to the last states, a row for each token or only for each first.

    Within it, the rows of all texts' first tokens come first, and so on. Attention then reads them in place.
    """
    add = Computation(ids=np.int64, types=np.int64, places=np.int64)
    width = model.config.hidden_size
    head_size = width // model.config.num_attention_heads
    by_place = add("Transpose", _embeddings(add, model.embeddings), perm=[1, 0, 2])
    states, texts = add("Reshape", by_place, np.array([-1, width])), add("Shape", "ids", end=1)
    layers = layers_of(model)
    for layer in layers:
        *attention, merge, widen, narrow = of_kind(layer, torch.nn.Linear)
        first_norm, second_norm = of_kind(layer, torch.nn.LayerNorm)
        parts = affine(add, states, attention, _limits(sizes[attention[0]]))
        attended = _attended(add, parts, texts, len(attention[0].weight) // head_size, head_size)
        if first_token and layer is layers[-1]:
            states, attended = (add("Slice", each, np.array([0]), texts) for each in (states, attended))
        (change,) = affine(add, attended, [merge], _MARGIN * sizes[merge].max())
        states = _normalised(add, add("Add", states, change), first_norm)
        (wide,) = affine(add, states, [widen], _limits(sizes[widen]))
        # A neuron may be silent but for one rare word, so no limit can be measured for these.
        change = product(add, add("Gelu", wide), narrow, lowest=_LOWEST_GELU)
        states = _normalised(add, add("Add", states, add("Add", change, values(narrow.bias))), second_norm)
    by_place = add("Reshape", states, add("Concat", np.array([-1]), texts, np.array([width]), axis=0))
    return add.program(add("Reshape", add("Transpose", by_place, perm=[1, 0, 2]), np.array([-1, width])))


def _limits(sizes: Floats) -> Floats:
    """A few columns are far larger than the rest. States and weights bear half of that each (SmoothQuant)."""
    return np.asarray(_MARGIN * np.sqrt(sizes * sizes.max()))


def _attended(add: Computation, parts: list[str], texts: str, heads: int, head_size: int) -> str:
    """On short texts, these steps are quicker than ONNX Runtime's own attention."""
    shape = add("Concat", np.array([-1]), texts, np.array([heads, head_size]), axis=0)
    queries, keys, answers = (add("Reshape", part, shape) for part in parts)
    scores = add("FusedMatMul", queries, keys, transB=1, transBatchA=1, transBatchB=1, alpha=head_size**-0.5)
    by_head = add("FusedMatMul", add("Softmax", scores), answers, transBatchB=1)
    return add("Reshape", add("Transpose", by_head, perm=[2, 0, 1, 3]), np.array([-1, heads * head_size]))


def _embeddings(add: Computation, embeddings: Any) -> str:
    states = word_vectors(add, embeddings.word_embeddings)
    positions = embeddings.position_embeddings
    first = 0 if positions.padding_idx is None else positions.padding_idx + 1  # RoBERTa counts from there
    states = add("Add", states, add("Gather", values(positions.weight)[first:], "places"))
    if hasattr(embeddings, "token_type_embeddings"):
        types = values(embeddings.token_type_embeddings.weight)
        states = add("Add", states, add("Gather", types, "types") if len(types) > 1 else types)
    return _normalised(add, states, embeddings.LayerNorm)


def _normalised(add: Computation, states: str, norm: Any) -> str:
    return add("LayerNormalization", states, values(norm.weight), values(norm.bias), epsilon=norm.eps)
