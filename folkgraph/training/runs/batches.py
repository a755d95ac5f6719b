"""Which examples make up each step of an epoch."""

import random
from collections.abc import Sequence

#: Examples are sorted within pools of this many batches: enough to avoid nearly all padding, while
#: the examples that share a batch still change from one epoch to the next.
POOL = 50


def epoch_batches(lengths: Sequence[int], size: int, seed: int, epoch: int) -> list[list[int]]:
    """Batches of examples of like length, as indices, in an order that the seed and the epoch decide.

    >>> sorted(map(sorted, epoch_batches([9, 3, 9, 3], size=2, seed=0, epoch=0)))
    [[0, 2], [1, 3]]
    """
    chance = random.Random(f"{seed} {epoch}")
    order = chance.sample(range(len(lengths)), len(lengths))
    batches = []
    for start in range(0, len(order), POOL * size):
        pool = sorted(order[start : start + POOL * size], key=lengths.__getitem__)
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    chance.shuffle(batches)
    return batches
