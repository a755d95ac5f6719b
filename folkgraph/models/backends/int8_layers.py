"""The layers that every network in int8 is written with."""

from typing import Any

import numpy as np

from folkgraph.models.backends.computation import Computation, Operand, has_exact_signed_products
from folkgraph.models.backends.interface import Floats

ALONG_ROWS = np.array([1])
_ONE, _STEP, ZERO = np.float32(1), np.float32(1 / 127), np.uint8(128)


def word_vectors(add: Computation, embedding: Any) -> str:
    """Of the input `ids`."""
    words, steps = _whole_rows(values(embedding.weight))
    return add("Mul", add("Cast", add("Gather", words, "ids"), to=1), add("Gather", steps[:, None], "ids"))


def product(add: Computation, states: str, linear: Any, lowest: Operand | None = None) -> str:
    """Without the bias."""
    return multiplied(add, states, values(linear.weight), lowest)


def multiplied(add: Computation, states: str, matrix: Floats, lowest: Operand | None = None) -> str:
    """The matrix has a row for each output. Each token has its own scale, so no text affects another."""
    lowest = add("ReduceMin", states, ALONG_ROWS, keepdims=0) if lowest is None else lowest
    largest = add("Max", add("ReduceMax", states, ALONG_ROWS, keepdims=0), add("Neg", lowest))
    scales = add("Mul", largest, _STEP)
    rounded = add("QuantizeLinear", states, scales, add("Expand", ZERO, add("Shape", scales)), axis=0)
    whole, steps = _whole_rows(matrix)
    weights, zero = for_exact_products(whole)
    scales = add("Unsqueeze", scales, ALONG_ROWS)
    return add("MatMulIntegerToFloat", rounded, weights.T, scales, steps, ZERO, zero)


def affine(add: Computation, states: str, linears: list[Any], limits: Floats) -> list[str]:
    """Each with its bias, for states within fixed `limits`: one for all, or one for each of their columns.

    It is quicker than `multiplied`, which must look for each token's scale and apply it afterwards.
    """
    steps = limits * _STEP
    rounded = (
        add("QuantizeLinear", add("Mul", states, 1 / steps), _ONE, ZERO)
        if steps.ndim
        else add("QuantizeLinear", states, steps, ZERO)
    )
    found = []
    for linear in linears:
        whole, scales = _whole_rows(values(linear.weight) * steps)
        weights, zero = for_exact_products(whole)
        found.append(
            add("MatMulIntegerToFloat", rounded, weights.T, _ONE, scales, ZERO, zero, values(linear.bias))
        )
    return found


def for_exact_products(weights: Any) -> tuple[Any, Any]:
    """Signed bytes in the form that this processor multiplies exactly, and what stands for 0 in it."""
    zero = np.int8(0) if has_exact_signed_products() else ZERO
    return (weights.astype(int) + zero).astype(zero.dtype), zero


def layers_of(encoder: Any) -> Any:
    return (encoder.transformer if hasattr(encoder, "transformer") else encoder.encoder).layer


def of_kind(layer: Any, kind: type) -> list[Any]:
    return [module for module in layer.modules() if isinstance(module, kind)]


def values(weights: Any) -> Floats:
    return np.asarray(weights.detach().numpy(), np.float32)


def _whole_rows(matrix: Floats) -> tuple[Any, Floats]:
    steps = np.abs(matrix).max(axis=1).clip(min=1e-12) * _STEP
    return np.rint(matrix / steps[:, None]).astype(np.int8), steps
