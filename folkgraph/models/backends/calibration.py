"""How large an encoder's states get, so that their scales in int8 can be fixed beforehand."""

import random
from collections.abc import Callable
from typing import Any

import torch

from folkgraph.models.backends.int8_layers import layers_of, of_kind, values
from folkgraph.models.backends.interface import Floats

#: For a linear layer, the largest size of each of its inputs.
Sizes = dict[Any, Floats]

#: The largest numbers stand at marks and at the commonest words, which random words would miss.
_FRAMES = (
    "{}",
    "They are {}.",
    "Why do the people of {} never say what they think?",
    "i don't know, but my friend said that « {} | is not so bad » . ¶ lol, 90% of us hate it!",
    'He wrote: "{}" (and then left); she was - as it were - happy to have been there...',
)
_LENGTHS = (1, 2, 4, 8, 16, 32) * 2  # in random tokens


@torch.no_grad()
def centre(encoder: Any, tokenizer: Any, read: Callable[[str], object]) -> Sizes:
    """Move biases so that what is multiplied lies round 0. The encoder's answers stay the same."""
    ranges = _ranges(encoder, tokenizer, read)
    sizes: Sizes = {}

    def shift(source: Any, readers: list[Any], measured: Any) -> Any:
        lowest, highest = measured
        middle = (lowest + highest) / 2
        source.bias -= middle
        for reader in readers:
            reader.bias += reader.weight @ middle
            sizes[reader] = values(highest - middle).clip(min=1e-3)
        return middle

    norm = encoder.embeddings.LayerNorm
    for layer in layers_of(encoder):
        query, key, value, merge, widen, narrow = of_kind(layer, torch.nn.Linear)
        first_norm, second_norm = of_kind(layer, torch.nn.LayerNorm)
        # A state is also added to the change that is made of it.
        merge.bias += shift(norm, [query, key, value], ranges[query][0])
        narrow.bias += shift(first_norm, [widen], ranges[widen][0])
        shift(value, [merge], ranges[value][1])  # attention takes a mean of values, which is within them
        norm = second_norm
    return sizes


def _ranges(encoder: Any, tokenizer: Any, read: Callable[[str], object]) -> dict[Any, list[Any]]:
    """For each linear layer, the least and greatest of each of its inputs, and of each of its outputs."""
    ranges: dict[Any, list[Any]] = {}

    def note(linear: Any, inputs: tuple[Any, ...], outputs: Any) -> None:
        seen = [each.flatten(end_dim=-2) for each in (inputs[0], outputs)]
        known = zip(seen, ranges.get(linear, seen), strict=True)
        ranges[linear] = [torch.stack(torch.cat(rows).aminmax(dim=0)) for rows in known]

    hooks = [linear.register_forward_hook(note) for linear in of_kind(encoder, torch.nn.Linear)]
    lot = random.Random(0)
    for frame in _FRAMES:
        for length in _LENGTHS:
            tokens = lot.choices(range(len(tokenizer)), k=length)
            read(frame.format(tokenizer.decode(tokens, skip_special_tokens=True)))
    for hook in hooks:
        hook.remove()
    return ranges
