"""Arc-eager dependency parsing, with the repairs of Honnibal and Johnson (2015), on many sentences at once.

Words move from a buffer to a stack. Each step shifts one, reduces the stack, or draws an arc between the top
of the stack and the front of the buffer. The words of all sentences are numbered in one run.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from folkgraph.models.backends.interface import Floats

Numbers = NDArray[np.intp]

_NONE = -1  # no word; it indexes a spare last entry of each array
_KINDS = "SDLR"  # how spaCy's names of moves begin: shift, reduce, left arc, right arc
_LIFTED = "||"


class _States:
    """Stacks and buffers are linked lists: each sentence has its `top` and `front`, each word its links."""

    def __init__(self, bounds: Numbers) -> None:
        size = bounds[-1] + 1
        self.front = bounds[:-1][np.diff(bounds) > 0]
        self.top = np.full_like(self.front, _NONE)
        self.after = np.arange(1, size + 1)
        self.after[bounds[1:] - 1] = self.after[_NONE] = _NONE
        self.below, self.head, self.move = np.full((3, size), _NONE)
        # Of a word's children on each side, the latest.
        self.left_child, self.right_child, self.older_sibling = np.full((3, size), _NONE)
        self.returned = np.zeros(size, bool)  # to the buffer, and so not to be shifted again

    def context(self) -> list[Numbers]:
        """The words that decide the next move, in the order of spaCy's features."""
        top, front, second = self.top, self.front, self.below[self.top]
        children = self.left_child[front], self.left_child[top], self.right_child[top]
        return [front, self.after[front], top, second, self.below[second], *children]

    def allowed(self) -> NDArray[np.bool_]:
        """For each sentence, which of `_KINDS` it may take. The last word on the stack stays till the end."""
        has_top, has_front = self.top != _NONE, self.front != _NONE
        shifts = ~has_top | ((self.after[self.front] != _NONE) & ~self.returned[self.front])
        reduces = has_top & (~has_front | (self.below[self.top] != _NONE))
        return np.array([shifts, reduces, has_top & has_front, has_top & has_front]).T

    def take(self, moves: Numbers, kinds: Numbers) -> None:
        top, front = self.top, self.front
        shift, reduce, left, right = (kinds == kind for kind in range(len(_KINDS)))
        back = reduce & (self.head[top] == _NONE) & (self.below[top] != _NONE)
        self.returned[top[back]], self.after[top[back]] = True, front[back]

        repaired = top[left & (self.head[top] != _NONE)]
        self.right_child[self.head[repaired]] = self.older_sibling[repaired]
        child, head = top[left], front[left]
        self.head[child], self.move[child] = head, moves[left]
        self.left_child[head], self.returned[head] = child, False

        child, head = front[right], top[right]
        self.head[child], self.move[child] = head, moves[right]
        self.older_sibling[child], self.right_child[head] = self.right_child[head], child

        push = shift | right
        self.below[front[push]] = top[push]
        top, front = (
            np.where(push, front, self.below[top]),
            np.where(push, self.after[front], np.where(back, top, front)),
        )
        unfinished = (top != _NONE) | (front != _NONE)
        self.top, self.front = top[unfinished], front[unfinished]


def best_trees(
    bounds: Numbers, moves: Sequence[str], score: Callable[[Numbers], Floats]
) -> tuple[Numbers, Numbers]:
    """For each word, the place of its head in its sentence, and the move that drew the arc; -1 for a root.

    `score` is given rows of the words that decide a move, with -1 for no word, and gives each row a score
    for each of `moves`. A sentence runs from one bound to the next.
    """
    kinds = np.array([_KINDS.find(move[0]) for move in moves])  # the others would break the sentence
    sets = np.arange(1 << len(_KINDS))[:, None] >> np.arange(len(_KINDS)) & 1  # of kinds, as binary numbers
    penalties = np.where(sets[:, kinds] & (kinds >= 0), 0, -np.inf).astype(np.float32)
    states = _States(bounds)
    while len(states.top):
        rows = np.array(states.context()).T
        # A product of one row is summed in another order.
        scores = score(rows) if len(rows) > 1 else score(rows.repeat(2, axis=0))[:1]
        scores += penalties[states.allowed() @ (1 << np.arange(len(_KINDS)))]
        best = scores.argmax(axis=1)
        states.take(best, kinds[best])
    heads = np.where(states.head[:-1] == _NONE, np.arange(bounds[-1]), states.head[:-1])
    return heads - np.repeat(bounds[:-1], np.diff(bounds)), states.move[:-1]


def lower_lifted_arcs(heads: list[int], relations: list[str]) -> None:
    """Arcs cannot cross, so one that would is drawn higher up, and names its true head's relation.

    That head is the nearest such word under the one that it was lifted to (Nivre and Nilsson, 2005).

    >>> heads, relations = [1, 1, 1], ["nsubj", "ROOT", "relcl||nsubj"]
    >>> lower_lifted_arcs(heads, relations)
    >>> heads, relations
    ([1, 1, 0], ['nsubj', 'ROOT', 'relcl'])
    """
    if _LIFTED not in "".join(relations):
        return
    for word, relation in enumerate(relations):
        relations[word], _, wanted = relation.partition(_LIFTED)
        level = [heads[word]] if wanted else []
        while level:
            level = [
                at
                for parent in level
                for at, head in enumerate(heads)
                if head == parent and at not in (parent, word)
            ]
            if found := [at for at in level if relations[at] == wanted]:
                heads[word], level = found[0], []
