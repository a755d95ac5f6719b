"""What the screen sees: the words round each word for a group, and round each "they"."""

import re
from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from folkgraph.extraction.candidates import Named
from folkgraph.groups.matching import Alias, Groups, Mention

Numbers = NDArray[np.int32]

#: What stands for a group, whichever it is. They come first in a vocabulary, and the words for "they" next.
MASKS = ("_members", "_either", "_singular", "_adjective", "_place", "_name", "_sense")
THEY = ("they", "theyre", "they're", "they've", "they'll")
#: An unknown word is known by its ending.
_ENDINGS = ("ing", "ed", "ly", "s", "")
_DISTANCES = tuple(f"_back_{steps}" for steps in range(7))
FIRST_WORDS = (*MASKS, *THEY, *_DISTANCES, "_blank", "_title", "_number", *(f"-{each}" for each in _ENDINGS))

_AROUND = np.arange(-5, 11)
WIDTH = len(_AROUND) + 6
_MOST_CHUNKS = 200_000
_TOKEN = re.compile(r"\w+(?:'\w+)?|\S")


class Vocabulary(dict[str, bytes]):
    """For what stands between two spaces, the numbers of its tokens. It keeps them as it is asked."""

    def __init__(self, words: Iterable[str]) -> None:
        self.numbers = {word: number for number, word in enumerate(words)}

    def __missing__(self, chunk: str) -> bytes:
        if len(self) > _MOST_CHUNKS:
            self.clear()
        return self.setdefault(chunk, array("i", map(self._number, _TOKEN.findall(chunk))).tobytes())

    def numbered(self, text: str) -> bytes:
        return b"".join(map(self.__getitem__, text.split()))

    def _number(self, word: str) -> int:
        if word not in self.numbers:
            word = "_number" if word[0].isdigit() else f"-{next(filter(word.endswith, _ENDINGS))}"
        return self.numbers[word]


def tokens(text: str, mentions: Sequence[Mention]) -> list[str]:
    return _TOKEN.findall(_masked(text, mentions))


def _masked(text: str, mentions: Sequence[Mention]) -> str:
    parts: list[str] = []
    end = 0
    for mention in mentions:
        before, end = text[end : mention.start].lower(), mention.end
        if before.endswith("the ") and mention.alias.takes_article:
            before = before.removesuffix("the ")
        parts += before, _mask(mention.alias)
    return " ".join([*parts, text[end:].lower()])


def windows(sentences: Sequence[Named], groups: Groups, vocabulary: Vocabulary) -> tuple[Numbers, Numbers]:
    """A row of `WIDTH` words for each place, in order, and the number of its sentence."""
    pieces: list[bytes] = []
    gap = vocabulary["_blank"] * int(_AROUND.max())
    for text, earlier, mentions in sentences:
        before = vocabulary.numbered(_masked(earlier, groups.mentions(earlier))) if earlier else b""
        own = vocabulary.numbered(_masked(text, mentions))
        pieces += gap + before, vocabulary["_title" if _is_title(text) else "_blank"] + own
    words = np.frombuffer(b"".join([*pieces, gap]), np.int32)
    starts, ends = np.cumsum(list(map(len, pieces))).reshape(-1, 2).T // words.itemsize
    places = np.flatnonzero(words < len(MASKS) + len(THEY))
    owners = np.searchsorted(ends, places, side="right")
    is_own = places > starts[owners]
    places, owners = places[is_own], owners[is_own]
    # The nearest group, which is the place itself unless that is a "they".
    group = np.maximum.accumulate(np.where(words < len(MASKS), np.arange(len(words)), 0))[places]
    has_group = group > np.concatenate([[0], ends])[owners]
    places, owners, group = places[has_group], owners[has_group], group[has_group]
    distance = vocabulary.numbers[_DISTANCES[0]] + np.minimum((places - group + 4) // 5, len(_DISTANCES) - 1)
    seen = [places[:, None] + _AROUND, group[:, None] + (-1, 0, 1), starts[owners], ends[owners] - 1]
    return np.column_stack([words[np.column_stack(seen)], distance]), owners.astype(np.int32)


def _is_title(text: str) -> bool:
    rest = text[1:]
    if (rest.encode() if rest.isascii() else rest).islower():  # bytes tell it sooner
        return False
    words = text.split()
    return sum(map(str.istitle, words)) > 0.6 * len(words) > 2


def _mask(alias: Alias) -> str:
    roles = alias.roles
    if "other_senses" in roles:
        return "_sense"
    if "members" in roles:
        return "_either" if "adjectives" in roles else "_members"
    if "names" in roles:
        return "_place" if alias.is_place else "_name"
    return "_adjective" if "adjectives" in roles else "_singular"
