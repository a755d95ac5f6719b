"""A BERT-like encoder written down as a computation in int8."""

from typing import Any

import numpy as np
import torch

from folkgraph.models.backends.computation import Computation
from folkgraph.models.backends.int8_layers import of_kind, product, products, values, word_vectors

_LOWEST_GELU = np.float32(-0.17)


def encoder_program(model: Any, first_token: bool) -> bytes:
    """From `ids`, `types` and `places` to the last states, a row for each token or only for each first.

    Within it, the rows of all texts' first tokens come first, and so on. Attention then reads them in place.
    """
    add = Computation(ids=np.int64, types=np.int64, places=np.int64)
    width = model.config.hidden_size
    by_place = add("Transpose", _embeddings(add, model.embeddings), perm=[1, 0, 2])
    states, texts = add("Reshape", by_place, np.array([-1, width])), add("Shape", "ids", end=1)
    layers = (model.transformer if hasattr(model, "transformer") else model.encoder).layer
    for layer in layers:
        *attention, merge, widen, narrow = of_kind(layer, torch.nn.Linear)
        first_norm, second_norm = of_kind(layer, torch.nn.LayerNorm)
        attended = _attended(add, states, attention, texts, width // model.config.num_attention_heads)
        if first_token and layer is layers[-1]:
            states, attended = (add("Slice", each, np.array([0]), texts) for each in (states, attended))
        states = _added(add, states, product(add, attended, merge), merge, first_norm)
        wide = add("BiasGelu", product(add, states, widen), values(widen.bias))
        change = product(add, wide, narrow, lowest=_LOWEST_GELU)
        states = _added(add, states, change, narrow, second_norm)
    by_place = add("Reshape", states, add("Concat", np.array([-1]), texts, np.array([width]), axis=0))
    return add.program(add("Reshape", add("Transpose", by_place, perm=[1, 0, 2]), np.array([-1, width])))


def _attended(add: Computation, states: str, linears: list[Any], texts: str, head_size: int) -> str:
    """On short texts, these steps are quicker than ONNX Runtime's own attention."""
    heads = len(linears[0].weight) // head_size
    shape = add("Concat", np.array([-1]), texts, np.array([heads, head_size]), axis=0)
    parts = products(add, states, [values(linear.weight) for linear in linears])
    queries, keys, answers = (
        add("Reshape", add("Add", part, values(linear.bias)), shape)
        for part, linear in zip(parts, linears, strict=True)
    )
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


def _added(add: Computation, states: str, change: str, linear: Any, norm: Any) -> str:
    return _normalised(add, add("Add", states, add("Add", change, values(linear.bias))), norm)


def _normalised(add: Computation, states: str, norm: Any) -> str:
    return add("LayerNormalization", states, values(norm.weight), values(norm.bias), epsilon=norm.eps)
