"""Batches of texts that rarely share a length, in which no text's result depends on the others."""

from collections.abc import Iterator
from typing import Any

from folkgraph.models.backends import runtime


def padded_batches(
    tokenizer: Any, encoded: Any, multiple: int, tokens: int, side: str = "right"
) -> Iterator[tuple[list[int], Any]]:
    """The places and tensors of each batch of about `tokens` tokens.

    A text's own length, rounded up to a `multiple`, decides both dimensions of the batch that it is in.
    """
    lengths = [-(-len(ids) // multiple) * multiple for ids in encoded["input_ids"]]
    for batch in runtime.batches(lengths, tokens, filled=True):
        rows = {name: [column[place] for place in batch] for name, column in encoded.items()}
        yield batch, tokenizer.pad(rows, pad_to_multiple_of=multiple, padding_side=side, return_tensors="pt")
