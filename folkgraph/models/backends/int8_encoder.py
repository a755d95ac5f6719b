"""A BERT-like encoder written down as a computation in int8."""

from typing import Any

import numpy as np
import torch

from folkgraph.models.backends.computation import Computation, has_exact_signed_products
from folkgraph.models.backends.interface import Floats

_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)


def encoder_program(model: Any, first_token: bool) -> bytes:
    """From `ids`, `types` and `places` to the last states: of all tokens, or only of the first."""
    add = Computation(ids=np.int64, types=np.int64, places=np.int64)
    states = _embeddings(add, model.embeddings)
    layers = (model.transformer if hasattr(model, "transformer") else model.encoder).layer
    head_size = model.config.hidden_size // model.config.num_attention_heads
    for layer in layers:
        *attention, merge, widen, narrow = _of_kind(layer, torch.nn.Linear)
        first_norm, second_norm = _of_kind(layer, torch.nn.LayerNorm)
        parts = add.results(3, "Split", _product(add, states, *attention), axis=-1, num_outputs=3)
        heads = merge.weight.shape[1] // head_size
        attended = add("MultiHeadAttention", *parts, _joined(attention, "bias"), num_heads=heads)
        if first_token and layer is layers[-1]:
            states, attended = (add("Gather", each, np.array([0]), axis=1) for each in (states, attended))
        states = _added(add, states, attended, merge, first_norm)
        wide = add("BiasGelu", _product(add, states, widen), _values(widen.bias))
        states = _added(add, states, wide, narrow, second_norm)
    return add.program(states)


def _embeddings(add: Computation, embeddings: Any) -> str:
    words, steps = _whole_rows(_values(embeddings.word_embeddings.weight))
    states = add("Mul", add("Cast", add("Gather", words, "ids"), to=1), add("Gather", steps[:, None], "ids"))
    positions = embeddings.position_embeddings
    first = 0 if positions.padding_idx is None else positions.padding_idx + 1  # RoBERTa counts from there
    states = add("Add", states, add("Gather", _values(positions.weight)[first:], "places"))
    if hasattr(embeddings, "token_type_embeddings"):
        types = _values(embeddings.token_type_embeddings.weight)
        states = add("Add", states, add("Gather", types, "types") if len(types) > 1 else types)
    return _normalised(add, states, embeddings.LayerNorm)


def _product(add: Computation, states: str, *linears: Any) -> str:
    """Without the biases. Each token has a scale of its own, so that no text affects another."""
    weights, steps = _whole_rows(_joined(linears, "weight"))
    largest = add("ReduceMax", add("Abs", states), np.array([-1]))
    rounded = add("QuantizeLinear", add("Mul", states, add("Div", np.float32(1), largest)), _STEP, _ZERO)
    if not has_exact_signed_products():
        weights = (weights.astype(int) + _ZERO).astype(np.uint8)
    zero = np.int8(0) if weights.dtype == np.int8 else _ZERO
    return add("Mul", add("MatMulIntegerToFloat", rounded, weights.T, _STEP, steps, _ZERO, zero), largest)


def _added(add: Computation, states: str, change: str, linear: Any, norm: Any) -> str:
    return _normalised(
        add, add("Add", states, add("Add", _product(add, change, linear), _values(linear.bias))), norm
    )


def _normalised(add: Computation, states: str, norm: Any) -> str:
    return add("LayerNormalization", states, _values(norm.weight), _values(norm.bias), epsilon=norm.eps)


def _whole_rows(matrix: Floats) -> tuple[Any, Floats]:
    steps = np.abs(matrix).max(axis=1).clip(min=1e-12) * _STEP
    return np.rint(matrix / steps[:, None]).astype(np.int8), steps


def _of_kind(layer: Any, kind: type) -> list[Any]:
    return [module for module in layer.modules() if isinstance(module, kind)]


def _joined(linears: Any, name: str) -> Floats:
    return np.concatenate([_values(getattr(linear, name)) for linear in linears])


def _values(weights: Any) -> Floats:
    return np.asarray(weights.detach().numpy(), np.float32)
