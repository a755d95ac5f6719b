"""A BERT-like encoder written down as a computation in int8."""

from typing import Any

import numpy as np
import torch

from folkgraph.models.backends.computation import Computation, Operand, has_exact_signed_products
from folkgraph.models.backends.interface import Floats

_STEP, _ZERO = np.float32(1 / 127), np.uint8(128)
_ALONG_ROWS = np.array([1])
_LOWEST_GELU = np.float32(-0.17)


def encoder_program(model: Any, first_token: bool) -> bytes:
    """From `ids`, `types` and `places` to the last states, a row for each token or only for each first."""
    add = Computation(ids=np.int64, types=np.int64, places=np.int64)
    width, shape = model.config.hidden_size, add("Shape", "ids")
    states = add("Reshape", _embeddings(add, model.embeddings), np.array([-1, width]))
    layers = (model.transformer if hasattr(model, "transformer") else model.encoder).layer
    for layer in layers:
        *attention, merge, widen, narrow = _of_kind(layer, torch.nn.Linear)
        first_norm, second_norm = _of_kind(layer, torch.nn.LayerNorm)
        attended = _attended(add, states, attention, shape, width // model.config.num_attention_heads)
        if first_token and layer is layers[-1]:
            bounds = np.array([0]), np.array([2**31]), np.array([0]), add("Shape", "places")
            states, attended = (add("Slice", each, *bounds) for each in (states, attended))
        states = _added(add, states, _product(add, attended, merge), merge, first_norm)
        wide = add("BiasGelu", _product(add, states, widen), _values(widen.bias))
        states = _added(add, states, _product(add, wide, narrow, lowest=_LOWEST_GELU), narrow, second_norm)
    return add.program(states)


def _attended(add: Computation, states: str, linears: list[Any], shape: str, head_size: int) -> str:
    """On short texts, these steps are quicker than ONNX Runtime's own attention."""
    heads = len(linears[0].weight) // head_size
    joined = add("Add", _product(add, states, *linears), _joined(linears, "bias"))
    by_head = add("Reshape", joined, add("Concat", shape, np.array([3, heads, head_size]), axis=0))
    by_part = add("Transpose", by_head, perm=[2, 0, 3, 1, 4])
    queries, keys, values = add.results(3, "Split", by_part, num_outputs=3)
    weights = add("Softmax", add("FusedMatMul", queries, keys, transB=1, alpha=head_size**-0.5))
    by_token = add("Transpose", add("MatMul", weights, values), perm=[0, 1, 3, 2, 4])
    return add("Reshape", by_token, np.array([-1, heads * head_size]))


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


def _product(add: Computation, states: str, *linears: Any, lowest: Operand | None = None) -> str:
    """Without the biases. Each token has a scale of its own, so that no text affects another."""
    weights, steps = _whole_rows(_joined(linears, "weight"))
    lowest = add("ReduceMin", states, _ALONG_ROWS, keepdims=0) if lowest is None else lowest
    largest = add("Max", add("ReduceMax", states, _ALONG_ROWS, keepdims=0), add("Neg", lowest))
    scales = add("Mul", largest, _STEP)
    rounded = add("QuantizeLinear", states, scales, add("Expand", _ZERO, add("Shape", scales)), axis=0)
    zero = np.int8(0) if has_exact_signed_products() else _ZERO
    weights = (weights.astype(int) + zero).astype(zero.dtype)
    return add(
        "MatMulIntegerToFloat", rounded, weights.T, add("Unsqueeze", scales, _ALONG_ROWS), steps, _ZERO, zero
    )


def _added(add: Computation, states: str, change: str, linear: Any, norm: Any) -> str:
    return _normalised(add, add("Add", states, add("Add", change, _values(linear.bias))), norm)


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
