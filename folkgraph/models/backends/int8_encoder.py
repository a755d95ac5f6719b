"""A BERT-like encoder written down as a computation in int8."""

from typing import Any

import numpy as np
import torch

from folkgraph.models.backends.computation import Computation
from folkgraph.models.backends.int8_layers import joined, of_kind, product, values, word_vectors

_LOWEST_GELU = np.float32(-0.17)


def encoder_program(model: Any, first_token: bool) -> bytes:
    """From `ids`, `types` and `places` to the last states, a row for each token or only for each first."""
    add = Computation(ids=np.int64, types=np.int64, places=np.int64)
    width, shape = model.config.hidden_size, add("Shape", "ids")
    states = add("Reshape", _embeddings(add, model.embeddings), np.array([-1, width]))
    layers = (model.transformer if hasattr(model, "transformer") else model.encoder).layer
    for layer in layers:
        *attention, merge, widen, narrow = of_kind(layer, torch.nn.Linear)
        first_norm, second_norm = of_kind(layer, torch.nn.LayerNorm)
        attended = _attended(add, states, attention, shape, width // model.config.num_attention_heads)
        if first_token and layer is layers[-1]:
            bounds = np.array([0]), np.array([2**31]), np.array([0]), add("Shape", "places")
            states, attended = (add("Slice", each, *bounds) for each in (states, attended))
        states = _added(add, states, product(add, attended, merge), merge, first_norm)
        wide = add("BiasGelu", product(add, states, widen), values(widen.bias))
        states = _added(add, states, product(add, wide, narrow, lowest=_LOWEST_GELU), narrow, second_norm)
    return add.program(states)


def _attended(add: Computation, states: str, linears: list[Any], shape: str, head_size: int) -> str:
    """On short texts, these steps are quicker than ONNX Runtime's own attention."""
    heads = len(linears[0].weight) // head_size
    parts = add("Add", product(add, states, *linears), joined(linears, "bias"))
    by_head = add("Reshape", parts, add("Concat", shape, np.array([3, heads, head_size]), axis=0))
    by_part = add("Transpose", by_head, perm=[2, 0, 3, 1, 4])
    queries, keys, answers = add.results(3, "Split", by_part, num_outputs=3)
    weights = add("Softmax", add("FusedMatMul", queries, keys, transB=1, alpha=head_size**-0.5))
    by_token = add("Transpose", add("MatMul", weights, answers), perm=[0, 1, 3, 2, 4])
    return add("Reshape", by_token, np.array([-1, heads * head_size]))


def _embeddings(add: Computation, embeddings: Any) -> str:
    states = word_vectors(add, embeddings.word_embeddings)
    positions = embeddings.position_embeddings
    first = 0 if positions.padding_idx is None else positions.padding_idx + 1  # RoBERTa counts from there
    states = add("Add", states, add("Gather", values(positions.weight)[first:], "places"))
    if hasattr(embeddings, "token_type_embeddings"):
        types = values(embeddings.token_type_embeddings.weight)
        states = add("Add", states, add("Gather", types, "types") if len(types) > 1 else types)
    return _normalised(add, states, embeddings.LayerNorm)


def _added(add: Computation, states: str, change: str, linear: Any, norm: Any) -> str:
    return _normalised(add, add("Add", states, add("Add", change, values(linear.bias))), norm)


def _normalised(add: Computation, states: str, norm: Any) -> str:
    return add("LayerNormalization", states, values(norm.weight), values(norm.bias), epsilon=norm.eps)
