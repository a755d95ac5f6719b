"""T5, up to the first word of its answer, written down as a computation in int8."""

from typing import Any

import numpy as np

from folkgraph.models.backends.computation import Computation
from folkgraph.models.backends.int8_layers import ALONG_ROWS, product, values, word_vectors
from folkgraph.models.backends.interface import MAX_TOKENS


def t5_program(model: Any) -> bytes:
    """From `ids` and `places` to the decoder's last state, a row for each text. It has no `types`."""
    add = Computation(ids=np.int64, types=np.int64, places=np.int64)
    read, texts = _encoded(add, model), add("Shape", "ids", end=1)
    start = values(model.decoder.embed_tokens.weight[model.config.decoder_start_token_id])
    states = add("Expand", start, add("Concat", texts, np.array([1]), axis=0))
    for own, across, feed in (block.layer for block in model.decoder.block):
        # A first word has only itself to attend to.
        attended = product(add, _normalised(add, states, own.layer_norm), own.SelfAttention.v)
        states = add("Add", states, product(add, attended, own.SelfAttention.o))
        asking = _normalised(add, states, across.layer_norm)
        states = add("Add", states, _attended(add, across.EncDecAttention, asking, read))
        states = _fed(add, states, feed)
    return add.program(_normalised(add, states, model.decoder.final_layer_norm))


def _encoded(add: Computation, model: Any) -> str:
    encoder = model.encoder
    states = add("Reshape", word_vectors(add, encoder.embed_tokens), np.array([-1, model.config.d_model]))
    by_distance = values(encoder.block[0].layer[0].SelfAttention.compute_bias(MAX_TOKENS, MAX_TOKENS))
    bias = add("Gather", add("Gather", by_distance, "places", axis=2), "places", axis=3)
    for own, feed in (block.layer for block in encoder.block):
        normal = _normalised(add, states, own.layer_norm)
        states = _fed(add, add("Add", states, _attended(add, own.SelfAttention, normal, normal, bias)), feed)
    return _normalised(add, states, encoder.final_layer_norm)


def _attended(add: Computation, attention: Any, asking: str, read: str, bias: str | None = None) -> str:
    heads, size = attention.n_heads, attention.key_value_proj_dim
    shape = add("Concat", add("Shape", "ids", end=1), np.array([-1, heads, size]), axis=0)
    queries, keys, answers = (
        add("Transpose", add("Reshape", product(add, states, linear), shape), perm=[0, 2, 1, 3])
        for states, linear in ((asking, attention.q), (read, attention.k), (read, attention.v))
    )
    scores = add("FusedMatMul", queries, keys, transB=1)
    weights = add("Softmax", add("Add", scores, bias) if bias else scores)
    by_token = add("Transpose", add("MatMul", weights, answers), perm=[0, 2, 1, 3])
    return product(add, add("Reshape", by_token, np.array([-1, heads * size])), attention.o)


def _fed(add: Computation, states: str, feed: Any) -> str:
    wide = add("Relu", product(add, _normalised(add, states, feed.layer_norm), feed.DenseReluDense.wi))
    return add("Add", states, product(add, wide, feed.DenseReluDense.wo, lowest=np.float32(0)))


def _normalised(add: Computation, states: str, norm: Any) -> str:
    square = add("ReduceMean", add("Mul", states, states), ALONG_ROWS)
    size = add("Sqrt", add("Add", square, np.float32(norm.variance_epsilon)))
    return add("Mul", add("Div", states, size), values(norm.weight))
