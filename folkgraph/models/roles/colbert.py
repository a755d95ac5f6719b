"""ColBERT (Khattab and Zaharia, 2020): relevance is how well each query token is matched in a post."""

import string
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from folkgraph.models.backends.interface import Floats
from folkgraph.models.backends.network import Network
from folkgraph.models.roles.token_vectors import TokenVectors
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings

#: As ColBERTv2 was trained: a short query is filled with [MASK], and a post is cut.
_QUERY_TOKENS = 32
_POST_TOKENS = 180
_LONGEST_QUERY = 256  # a topic's keywords are many, and cutting at 32 would lose most of them
_PROJECTION = "linear.weight"


class ColBERT:
    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._network = Network("reranker", settings, progress)

    @property
    def fingerprint(self) -> str:
        return self._network.fingerprint

    def scores(self, queries: Sequence[str], posts: Sequence[str]) -> list[float]:
        """Each post's best cosine to a query's token, averaged over its tokens and then over the queries."""
        encoder, projection = TokenVectors(self._network), self._projection()
        tokenizer = encoder.tokenizer
        query_mark, post_mark = tokenizer.convert_tokens_to_ids(["[unused0]", "[unused1]"])
        punctuation = tokenizer.convert_tokens_to_ids(list(string.punctuation))

        def marked(mark: int, ids: list[int], most: int) -> list[int]:
            return [tokenizer.cls_token_id, mark, *ids[: most - 3], tokenizer.sep_token_id]

        def projected(vectors: Floats) -> Floats:
            small = vectors @ projection.T
            return np.asarray(small / np.linalg.norm(small, axis=1, keepdims=True))

        asked = [marked(query_mark, ids, _LONGEST_QUERY) for ids in encoder.pieces(queries)]
        filled = [ids + [tokenizer.mask_token_id] * (_QUERY_TOKENS - len(ids)) for ids in asked]
        wanted = [projected(vectors) for _, vectors in encoder.encode(filled)]
        sequences = [marked(post_mark, ids, _POST_TOKENS) for ids in encoder.pieces(posts)]
        scores = [0.0] * len(posts)
        for place, vectors in encoder.encode(sequences):
            offered = projected(vectors[~np.isin(sequences[place], punctuation)])
            scores[place] = fmean(float((query @ offered.T).max(axis=1).mean()) for query in wanted)
        return scores

    def _projection(self) -> Floats:
        from safetensors import safe_open

        for file in self._network.folder.glob("*.safetensors"):
            with safe_open(file, "pt") as weights:
                if _PROJECTION in weights.keys():  # noqa: SIM118 (it is no mapping)
                    return np.asarray(weights.get_tensor(_PROJECTION).float().numpy())
        raise self._network.error(f"it is not a ColBERT: no safetensors file of it has {_PROJECTION}")
