"""The triviality of many lexica."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from folkgraph.analysis.triviality import span, triviality
from folkgraph.models.backends.interface import Floats
from folkgraph.models.backends.network import Network
from folkgraph.models.roles.token_vectors import BLOCK, TokenVectors
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.answers import cached_answers
from folkgraph.splits.context import Context

_LEXICA_AT_ONCE = 512
_BETWEEN = "\x1f"  # between a lexicon and its seed terms, in the text that an answer is kept by

#: Seed terms must span a small part of the model's space, or every lexicon would lie in it.
_MOST_SEED_TOKENS = 256


def trivialities(context: Context, cases: Sequence[tuple[Sequence[str], Sequence[str]]]) -> list[float]:
    """For each lexicon and its demographic's seed terms."""
    network = Network("triviality", context.ws.settings.models, context.model_progress)
    texts = [_BETWEEN.join(", ".join(terms).replace(_BETWEEN, " ") for terms in case) for case in cases]
    question = ("triviality", network.fingerprint)
    return cached_answers(
        context, "Scoring triviality", question, texts, partial(_score, network), float, _LEXICA_AT_ONCE
    )


def _score(network: Network, texts: list[str]) -> list[float]:
    cases = [text.split(_BETWEEN) for text in texts]
    vectors = _vectors(network, list({lexicon for lexicon, _ in cases}))
    return [triviality(vectors[lexicon], _seed_span(network, seeds)) for lexicon, seeds in cases]


@lru_cache(maxsize=256)
def _seed_span(network: Network, seeds: str) -> NDArray[np.float64]:
    vectors = _vectors(network, [seeds])[seeds]
    if len(vectors) > _MOST_SEED_TOKENS:
        raise FolkgraphError(f"too many seed terms in “{seeds[:40]}…”: give five to ten")
    return span(vectors)


def _vectors(network: Network, texts: list[str]) -> dict[str, Floats]:
    """Every token's vector. A text too long for the model is read in equal windows, so all of it counts."""
    encoder = TokenVectors(network)
    first, last = encoder.tokenizer.cls_token_id, encoder.tokenizer.sep_token_id
    windows = [
        (text, [first, *ids[start:end], last])
        for text, ids in zip(texts, encoder.pieces(texts), strict=True)
        for start, end in pairwise(np.linspace(0, len(ids), 2 + len(ids) // (BLOCK - 2), dtype=int))
    ]
    encoded, parts = dict(encoder.encode([ids for _, ids in windows])), defaultdict(list)
    for place, (text, _) in enumerate(windows):
        parts[text].append(encoded[place])
    return {text: np.concatenate(vectors) for text, vectors in parts.items()}
