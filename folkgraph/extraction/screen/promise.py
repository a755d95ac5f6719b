"""How likely a sentence is to give a statement. `python -m benchmarks.fit_screen` fits the network.

It has learnt from the whole extractor, so it also knows why the extractor would drop a sentence.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from folkgraph.extraction.candidates import Named
from folkgraph.extraction.screen.windows import Vocabulary, windows
from folkgraph.groups.matching import Groups
from folkgraph.models.backends.computation import Computation, Program, has_exact_signed_products, stored
from folkgraph.models.backends.int8_layers import ZERO, for_exact_products
from folkgraph.models.backends.interface import softmax
from folkgraph.models.heads import load_head
from folkgraph.workspace.fingerprints import code_fingerprint

NETWORK = Path(__file__).with_name("network.npz")
_BATCH = 1000  # sentences
_PLAIN_WORDS = 10
_OPENING = re.compile(r"(?P<why>why \S+ |how come )?(?:(?:the|all|most|some|(?:so )?many) )?", re.IGNORECASE)


def reasons_to_drop(
    sentences: Sequence[Named], groups: Groups, least: float, full_length: int = 1
) -> list[str | None]:
    """The likeliest reason for each sentence whose chance of a statement is less than `least`.

    One of fewer words than `full_length` is cheaper to read, and needs that much less of a chance.
    """
    reasons = load_head(NETWORK).arrays["reasons"].tolist()
    found: list[str | None] = []
    for start in range(0, len(sentences), _BATCH):
        batch = sentences[start : start + _BATCH]
        chances, lengths = outcomes(batch, groups), np.array([each.text.count(" ") + 1 for each in batch])
        are_promising = chances[:, 0] >= (least * np.minimum(1, lengths / full_length)).astype(np.float32)
        likeliest = chances[:, 1:].argmax(axis=1).tolist()
        found += [
            None if is_promising or _is_plain(sentence) else reasons[reason]
            for sentence, is_promising, reason in zip(batch, are_promising.tolist(), likeliest, strict=True)
        ]
    return found


def _is_plain(sentence: Named) -> bool:
    """A why question or a short sentence that opens with a group is parsed, however rare its other words."""
    text, _, mentions = sentence
    opening = _OPENING.fullmatch(text, 0, mentions[0].start) if mentions else None
    if not opening or mentions[0].alias.roles == {"singulars"}:
        return False
    return bool(opening["why"]) or text.count(" ") < (
        _PLAIN_WORDS if text.endswith(".") else _PLAIN_WORDS / 2
    )


def outcomes(sentences: Sequence[Named], groups: Groups) -> np.ndarray:
    """For each sentence, the chance of a statement and then of each reason, at its most promising place."""
    vocabulary, first_layer = _network()
    arrays, (rows, owners) = load_head(NETWORK).arrays, windows(sentences, groups, vocabulary)
    (hidden,) = first_layer(rows=rows.astype(np.int32))
    by_place = softmax(np.einsum("ph,oh->po", hidden, arrays["output_weight"]) + arrays["output_bias"])
    chances = np.zeros((len(sentences), by_place.shape[1]), np.float32)
    chances[:, 1] = 1  # the first reason is `not_subject`, as it is where a "they" has no group in sight
    order = np.argsort(by_place[:, 0], kind="stable")
    chances[owners[order]] = by_place[order]  # the last one written stays
    return chances


@cache
def _network() -> tuple[Vocabulary, Program]:
    head = load_head(NETWORK)
    vocabulary = Vocabulary(head.arrays["words"].tobytes().decode().split())
    made_from = head.fingerprint, code_fingerprint(__name__), has_exact_signed_products()
    return vocabulary, stored(_first_layer, *made_from)


def _first_layer() -> bytes:
    """Its numbers are whole, so its sums are exact and do not depend on the batch."""
    add, arrays = Computation(rows=np.int32), load_head(NETWORK).arrays
    vectors = add("Flatten", add("Gather", (arrays["vectors"].astype(int) + ZERO).astype(np.uint8), "rows"))
    weights, zero = for_exact_products(arrays["hidden_weight"])
    sums = add("Cast", add("MatMulInteger", vectors, weights, ZERO, zero), to=1)
    return add.program(add("Relu", add("Add", sums, arrays["hidden_bias"])))
