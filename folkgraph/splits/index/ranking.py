"""Ranking the posts of some segments together, by phrase-aware BM25."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from folkgraph.analysis.bm25 import bm25, idf, length_penalty
from folkgraph.english.tokens import search_words
from folkgraph.splits.index.segment import Ints, Segment

#: A word or a phrase, as its tokens.
Term = tuple[str, ...]
#: The posts that match a lexicon, and their scores.
Matches = tuple[Ints, NDArray[np.float32]]

_POSTINGS_AT_ONCE = 2_000_000  # bounds the memory of a batch


def parse_lexica(lexica: Sequence[Sequence[str]]) -> list[list[Term]]:
    """Each lexicon's distinct terms.

    >>> parse_lexica([["Oy vey", "nosh", "oy, vey!"]])
    [[('oy', 'vey'), ('nosh',)]]
    """
    term = {text: search_words(text) for text in set(chain.from_iterable(lexica))}.__getitem__
    return [list(dict.fromkeys(filter(None, map(term, lexicon)))) for lexicon in lexica]


def each_lexicon(blocks: Iterable[csr_array]) -> Iterator[Matches]:
    for block in blocks:
        for start, end in pairwise(block.indptr.tolist()):
            yield block.indices[start:end], block.data[start:end]


class Ranking:
    """Posts are numbered through the segments in order. Word statistics are those of all the segments."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.starts = np.cumsum([0, *map(len, segments)])
        lengths = np.concatenate([segment.lengths for segment in segments])
        self.worded = int(np.count_nonzero(lengths))  # like Lucene, leave out posts that have no words
        self.penalties = length_penalty(lengths, lengths.sum() / self.worded if self.worded else 1)

    def __len__(self) -> int:
        return len(self.penalties)

    def search(self, lexica: Sequence[Sequence[Term]]) -> Iterator[Matches]:
        return each_lexicon(self.scores(lexica))

    def scores(self, lexica: Sequence[Sequence[Term]]) -> Iterator[csr_array]:
        """Blocks of a row for each lexicon, as a product of sparse matrices: lexica × terms × posts."""
        query = _Query(self, list(chain.from_iterable(lexica)))
        ends = np.cumsum([0, *map(len, lexica)], dtype=np.int32)
        postings = np.append(0, query.most_matches[query.rows].cumsum())[ends[:-1]]
        breaks = np.flatnonzero(np.diff(postings // _POSTINGS_AT_ONCE, prepend=-1))
        for first, last in pairwise([*breaks, len(lexica)]):
            rows, terms = np.unique(query.rows[ends[first] : ends[last]], return_inverse=True)
            members = (np.ones(len(terms)), terms.astype(np.int32), ends[first : last + 1] - ends[first])
            scored = csr_array(members, shape=(last - first, len(rows))) @ query.weights(rows)
            # Single precision, as in Lucene, keeps the order of additions from breaking a tie.
            scored.data = scored.data.astype(np.float32)
            yield scored

    def texts(self, posts: NDArray[np.integer]) -> list[str]:
        found: dict[int, str] = {}
        for segment, (start, end) in zip(self.segments, pairwise(self.starts), strict=True):
            own = posts[(start <= posts) & (posts < end)]
            found.update(zip(own.tolist(), segment.texts((own - start).tolist()), strict=True))
        return [found[post] for post in posts.tolist()]


class _Query:
    """The distinct terms of a batch, shortest first, each word looked up once in each segment."""

    def __init__(self, ranking: Ranking, terms: list[Term]) -> None:
        self._ranking = ranking
        distinct = sorted(dict.fromkeys(terms), key=len)
        row_of = {term: row for row, term in enumerate(distinct)}
        self.rows = np.array([row_of[term] for term in terms], np.int32)
        coded = pa.array(list(chain.from_iterable(distinct)), pa.string()).dictionary_encode()
        self._words = coded.indices.to_numpy()
        self._lengths = [len(term) for term in distinct]
        self._starts = np.cumsum([0, *self._lengths])[:-1]
        self._numbers = {segment: segment.numbers(coded.dictionary) for segment in ranking.segments}
        frequencies = np.sum([each.frequencies(numbers) for each, numbers in self._numbers.items()], axis=0)
        self._idfs = np.add.reduceat(idf(frequencies, ranking.worded)[self._words], self._starts)
        self.most_matches = np.minimum.reduceat(frequencies[self._words], self._starts)

    def weights(self, rows: Ints) -> csr_array:
        """What each of some terms, in ascending order, adds to each post's score."""
        blocks = [csr_array((0, len(self._ranking)), dtype=np.int32)]
        for length, alike in groupby(rows.tolist(), self._lengths.__getitem__):
            terms = self._words[self._starts[list(alike), None] + np.arange(length)]
            blocks.append(hstack([each.counts(numbers[terms]) for each, numbers in self._numbers.items()]))
        matrix = vstack(blocks, format="csr")
        idfs = np.repeat(self._idfs[rows], np.diff(matrix.indptr))
        matrix.data = bm25(matrix.data, idfs, self._ranking.penalties[matrix.indices])
        return matrix
