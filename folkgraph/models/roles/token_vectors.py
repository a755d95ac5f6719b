"""A vector for each token of a text, from the last layer of a BERT-like encoder.

Texts are packed end to end into blocks of one size, and attend only to themselves. So hardly any work is
padding, and every matrix product has one shape, which keeps a text's vectors the same in any block.
A GPU takes many blocks at once, and keeps their texts apart by a mask.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from folkgraph.models.backends.interface import Floats
from folkgraph.models.backends.network import Network
from folkgraph.models.backends.pretrained import pretrained

BLOCK = 512  # tokens; also the longest text that BERT takes
BLOCKS_AT_ONCE = {"cpu": 1, "cuda": 32}


class _Span(NamedTuple):
    """Where a text stands in a batch of blocks."""

    row: int
    own: slice
    seen: slice  # the part that is attended to


class TokenVectors:
    def __init__(self, network: Network) -> None:
        from transformers import AttentionInterface

        AttentionInterface.register("packed", _packed_attention)
        self._model, self.tokenizer = pretrained(network, "AutoModel", attn_implementation="packed")
        self.tokenizer.split_special_tokens = True  # "[MASK]" in a post is text
        if self._model.config.model_type != "bert":
            raise network.error(f"it is a {self._model.config.model_type}, not a BERT")

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's token ids, whole and without [CLS] and [SEP]."""
        return list(self.tokenizer(list(texts), add_special_tokens=False, verbose=False)["input_ids"])

    def encode(self, sequences: Sequence[list[int]]) -> Iterator[tuple[int, Floats]]:
        """The place and the vectors of each sequence of ids, in no set order.

        [MASK] tokens get vectors but are not attended to, as in ColBERT's queries.
        """
        import torch

        device, mask = self._model.device, self.tokenizer.mask_token_id
        blocks, rows = list(pack([len(ids) for ids in sequences])), BLOCKS_AT_ONCE[device.type]
        for first in range(0, len(blocks), rows):
            inputs, spans = np.zeros((2, rows, BLOCK), np.int64), {}
            for row, places in enumerate(blocks[first : first + rows]):
                start = 0
                for place in places:
                    ids, end = sequences[place], start + len(sequences[place])
                    inputs[:, row, start:end] = ids, range(len(ids))
                    spans[place] = _Span(row, slice(start, end), slice(start, end - ids.count(mask)))
                    start = end
            tokens, positions = torch.from_numpy(inputs).to(device)
            texts = list(spans.values())
            layout = (
                {"spans": texts}
                if rows == 1
                else {"allowed": torch.from_numpy(_mask(texts, rows)).to(device)}
            )
            with torch.inference_mode():
                states = self._model(tokens, position_ids=positions, **layout).last_hidden_state
            vectors = states.float().cpu().numpy()
            yield from ((place, vectors[span.row, span.own]) for place, span in spans.items())


def pack(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Fill each block with the longest sequences that still fit.

    >>> list(pack([300, 100, 400, 200]))
    [[2, 1], [0, 3]]
    """
    waiting: list[list[int]] = [[] for _ in range(BLOCK + 1)]
    for place, length in enumerate(lengths):
        waiting[length].append(place)
    while any(waiting):
        block, room = [], BLOCK
        for length in range(BLOCK, 0, -1):
            while waiting[length] and length <= room:
                block.append(waiting[length].pop())
                room -= length
        yield block


def _mask(spans: Sequence[_Span], rows: int) -> NDArray[np.bool_]:
    """Which token may attend to which. Padding attends to itself, since no row may be empty."""
    allowed = np.tile(np.eye(BLOCK, dtype=bool), (rows, 1, 1, 1))
    for row, own, seen in spans:
        allowed[row, 0, own] = False
        allowed[row, 0, own, seen] = True
    return allowed


def _packed_attention(
    module: Any,
    query: Any,
    key: Any,
    value: Any,
    *_: Any,
    spans: Sequence[_Span] = (),
    allowed: Any = None,
    **__: Any,
) -> tuple[Any, None]:
    """Attention within each text: all at once under the mask `allowed`, or with less work text by text."""
    import torch
    from torch.nn.functional import scaled_dot_product_attention as attention

    if allowed is not None:
        return attention(query, key, value, allowed).transpose(1, 2), None
    output = torch.zeros_like(query)
    for _row, own, seen in spans:
        output[:, :, own] = attention(query[:, :, own], key[:, :, seen], value[:, :, seen])
    return output.transpose(1, 2), None
