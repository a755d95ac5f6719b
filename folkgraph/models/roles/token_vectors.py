"""A vector for each token of a text, from the last layer of a BERT-like encoder.

Texts are packed end to end into blocks of one size, and attend only to themselves. So hardly any work is
padding, and every matrix product has one shape, which keeps a text's vectors the same in any block.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from folkgraph.models.backends.interface import Floats
from folkgraph.models.backends.network import Network
from folkgraph.models.backends.pretrained import pretrained

BLOCK = 512  # tokens; also the longest text that BERT takes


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

        for places in pack([len(ids) for ids in sequences]):
            block = [sequences[place] for place in places]
            ids = np.concatenate(block)
            positions = np.concatenate([np.arange(len(each)) for each in block])
            inputs = np.pad([[ids], [positions]], [(0, 0), (0, 0), (0, BLOCK - len(ids))])
            tokens, position_ids = torch.from_numpy(inputs).to(self._model.device)
            spans = [(len(each), len(each) - each.count(self.tokenizer.mask_token_id)) for each in block]
            with torch.inference_mode():
                states = self._model(tokens, position_ids=position_ids, spans=spans).last_hidden_state[0]
            ends = np.cumsum([len(each) for each in block])
            yield from zip(places, np.split(states.float().cpu().numpy(), ends)[:-1], strict=True)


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


def _packed_attention(
    module: Any, query: Any, key: Any, value: Any, *_: Any, spans: list[tuple[int, int]], **__: Any
) -> tuple[Any, None]:
    """Attention within each text of a block. A span is its length, and how much of it is attended to."""
    import torch

    output, start = torch.zeros_like(query), 0
    for length, visible in spans:
        own, seen = slice(start, start + length), slice(start, start + visible)
        output[:, :, own] = torch.nn.functional.scaled_dot_product_attention(
            query[:, :, own], key[:, :, seen], value[:, :, seen]
        )
        start += length
    return output.transpose(1, 2), None
