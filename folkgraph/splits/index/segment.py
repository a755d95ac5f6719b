"""A segment: some posts of one split with their positional index, in a folder that never changes.

Opening one maps its arrays into memory and reads nothing else. A segment holds counts and no scores, so it
serves any pairing of demographics.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray
from scipy.sparse import csr_array

from folkgraph.english.tokens import search_words

Ints = NDArray[np.int32]
POSTS_FILE = "posts.parquet"

_GAP = 0  # the number of the empty word, which ends each post so that no phrase runs on into the next
_ROW_GROUP = 2048  # small, so that a few example posts can be read without the rest


@dataclass(frozen=True)
class _Arrays:
    """Words are numbered by the vocabulary, and posts by their row."""

    stream: Ints  # the words of all the posts, end to end
    post_starts: Ints  # where each post begins in the stream
    positions: Ints  # the stream's positions, ordered by word
    position_starts: Ints  # where each word begins in `positions`
    postings: Ints  # the posts that hold each word, ordered by word
    counts: Ints  # how often each of those posts holds it
    posting_starts: Ints  # where each word begins in `postings` and `counts`
    authors: NDArray[np.uint64]  # each post's pseudonym as a number; 0 where it is unknown
    coins: NDArray[np.bool_]  # a coin tossed by each post's text, for dividing authors into halves


def write_segment(folder: Path, posts: pa.Table) -> None:
    """Index a table of `id`, `author` and `text`, which also has `author_number` and `coin`."""
    vocabulary, stream = word_stream(posts["text"].combine_chunks())
    post_starts = np.append(0, np.flatnonzero(stream == _GAP) + 1).astype(np.int32)
    # Sorting word and position as one integer is several times faster than a stable argsort.
    keys = np.sort(stream.astype(np.int64) << 32 | np.arange(len(stream)))[len(posts) :]
    word, positions = (keys >> 32).astype(np.int32), keys.astype(np.int32)
    post = np.repeat(np.arange(len(posts), dtype=np.int32), np.diff(post_starts))[positions]
    first = np.flatnonzero(np.diff(word, prepend=np.int32(-1)) | np.diff(post, prepend=np.int32(-1)))
    every_word = np.arange(len(vocabulary) + 1, dtype=np.int32)
    arrays = _Arrays(
        stream=stream,
        post_starts=post_starts,
        positions=positions,
        position_starts=word.searchsorted(every_word).astype(np.int32),
        postings=post[first],
        counts=np.diff(first, append=len(word)).astype(np.int32),
        posting_starts=word[first].searchsorted(every_word).astype(np.int32),
        authors=posts["author_number"].to_numpy(),
        coins=posts["coin"].to_numpy(),
    )
    folder.mkdir()
    for name, array in vars(arrays).items():
        np.save(folder / f"{name}.npy", array)
    pq.write_table(pa.table({"word": vocabulary}), folder / "words.parquet", use_dictionary=False)
    stored = posts.drop_columns(["author_number", "coin"])
    pq.write_table(stored, folder / POSTS_FILE, _ROW_GROUP, compression="zstd", use_dictionary=False)


def word_stream(texts: pa.Array) -> tuple[pa.Array, Ints]:
    """The vocabulary, and the texts as its numbers, each ended by a 0.

    Python sees each distinct run of non-spaces just once.
    """
    runs = pc.ascii_split_whitespace(texts)
    coded = runs.flatten().dictionary_encode()
    split = [("",), *map(search_words, coded.dictionary.to_pylist())]
    numbered = pa.array(list(chain.from_iterable(split)), pa.string()).dictionary_encode()
    starts = np.cumsum([0, *map(len, split)], dtype=np.int32)
    spellings = pa.ListArray.from_arrays(starts, numbered.indices)
    order = np.insert(coded.indices.to_numpy() + 1, runs.offsets.to_numpy()[1:], _GAP)
    return numbered.dictionary, spellings.take(order).flatten().to_numpy()


class Segment:
    def __init__(self, folder: Path) -> None:
        self._arrays = _Arrays(
            *(np.asarray(np.load(folder / f"{field.name}.npy", mmap_mode="r")) for field in fields(_Arrays))
        )
        self._posts = pa.memory_map(str(folder / POSTS_FILE))
        self.vocabulary = pq.ParquetFile(folder / "words.parquet").read(use_threads=False)["word"]
        self.lengths = np.diff(self._arrays.post_starts) - 1
        self.authors, self.coins = self._arrays.authors, self._arrays.coins

    def __len__(self) -> int:
        return len(self.lengths)

    def numbers(self, wanted: pa.Array) -> Ints:
        """The number of each of some distinct words. An absent one gets that of a word that no post holds."""
        places = pc.index_in(self.vocabulary, value_set=wanted).fill_null(-1).to_numpy()
        found = np.flatnonzero(places >= 0)
        numbers = np.full(len(wanted), _GAP, np.int32)
        numbers[places[found]] = found
        return numbers

    def frequencies(self, numbers: Ints) -> Ints:
        """How many posts hold each word."""
        return self._arrays.posting_starts[numbers + 1] - self._arrays.posting_starts[numbers]

    def counts(self, terms: Ints) -> csr_array:
        """How often each term occurs in each post. A term is a row of word numbers; all are equally long."""
        if terms.shape[1] > 1:
            return self._phrase_counts(terms)
        arrays = self._arrays
        places, sizes = _runs(arrays.posting_starts, terms[:, 0])
        rows = (arrays.counts[places], arrays.postings[places], np.append(0, sizes.cumsum()).astype(np.int32))
        return csr_array(rows, shape=(len(terms), len(self)))

    def texts(self, rows: Sequence[int]) -> list[str]:
        file = pq.ParquetFile(self._posts)
        groups = {
            group: file.read_row_group(group, ["text"]) for group in {row // _ROW_GROUP for row in rows}
        }
        return [groups[row // _ROW_GROUP]["text"][row % _ROW_GROUP].as_py() for row in rows]

    def _phrase_counts(self, phrases: Ints) -> csr_array:
        """Start from each occurrence of a phrase's rarest word, and check its neighbours in the stream."""
        arrays = self._arrays
        rarest = self.frequencies(phrases).argmin(axis=1)
        places, sizes = _runs(arrays.position_starts, phrases[np.arange(len(phrases)), rarest])
        phrase = np.repeat(np.arange(len(phrases), dtype=np.int32), sizes)
        start = arrays.positions[places] - np.repeat(rarest, sizes)
        for offset, word in enumerate(phrases.T):
            # Wrapping round is harmless: the stream ends in a gap.
            fits = np.flatnonzero(arrays.stream.take(start + offset, mode="wrap") == word[phrase])
            phrase, start = phrase[fits], start[fits]
        post = (arrays.post_starts.searchsorted(start, "right") - 1).astype(np.int32)
        return csr_array((np.ones(len(post), np.int32), (phrase, post)), shape=(len(phrases), len(self)))


def _runs(starts: Ints, numbers: Ints) -> tuple[NDArray[np.int64], Ints]:
    """The places from each word's start to the next word's, end to end, and how many each word has."""
    first, sizes = starts[numbers], starts[numbers + 1] - starts[numbers]
    return np.repeat(first - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum()), sizes
