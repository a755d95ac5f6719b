"""How near posts are to a topic, by the meanings of their words.

The embedder reads each distinct word once, and no post. So this ranks thousands of posts in the time that
ColBERT takes for one.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from folkgraph.analysis.bm25 import idf
from folkgraph.english.stop_words import is_content_word
from folkgraph.models.backends.interface import Floats
from folkgraph.splits.index.segment import word_stream
from folkgraph.splits.meanings import Meanings

_COMMONEST_WORDS = 8000
_POSTS_AT_ONCE = 20_000  # bounds the memory of their vectors


def nearness(posts: Sequence[str], topic: Floats, meanings: Meanings) -> Floats:
    """The cosine of each post to a topic. A post is the sum of its content words, the rarer weighing more."""
    vocabulary, stream = word_stream(pa.array(posts, pa.string()))
    starts = np.append(0, np.flatnonzero(stream == 0) + 1)
    holds = csr_array((np.ones(len(stream), np.float32), stream.copy(), starts))
    holds.sum_duplicates()
    words, frequencies = vocabulary.to_pylist(), np.bincount(holds.indices)
    commonest = sorted(range(len(words)), key=lambda number: (-frequencies[number], words[number]))
    chosen = [number for number in commonest if is_content_word(words[number])][:_COMMONEST_WORDS]
    if not chosen:
        return np.zeros(len(posts), np.float32)
    vectors = meanings.of([words[number] for number in chosen])
    # What all words have in common would make every long post look the same.
    vectors = (vectors - vectors.mean(axis=0)) * idf(frequencies[chosen], len(posts))[:, None]
    holds, cosines = holds[:, chosen].sign().sorted_indices(), []
    for start in range(0, len(posts), _POSTS_AT_ONCE):
        sums = holds[start : start + _POSTS_AT_ONCE] @ vectors.astype(np.float32)
        cosines.append((sums * topic).sum(axis=1) / np.linalg.norm(sums, axis=1).clip(min=1e-9))
    return np.concatenate(cosines)
