"""Unlabelled things that are said of people, on which a small encoder imitates a larger one."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from benchmarks.fit_meaning import IMITATED
from benchmarks.labelled import is_held_out, read_texts

#: A plural subject, and the rest of its clause.
_CLAUSE = re.compile(
    r"(?:\b(?:[Tt]hey|[Pp]eople|[Ww]e)(?: |(?=['’]re ))|(?<=[a-z]{3}s) (?=(?:are|aren't|have|don't|can't) ))"
    r"(?!(?:who|that|in|of|with|and|to|on|at|from|for|were|had|did|didn't|said)\b)"
    r"((?:['’]re )?[a-z][a-z'’ -]{4,90}?)(?=[.,;:!?\n]| because | but |$)"
)
_WORD = re.compile(r" ([a-z]{3,}(?:-[a-z]+)?)(?=[ .,!?])")
_FRAMES = ("are {}", "{}", "have {}", "like {}", "are very {} people", "{} too much", "are not {}", "hate {}")


def _texts(data: Path) -> Iterator[str]:
    texts = (text for pattern in IMITATED for file in data.glob(pattern) for _, text in read_texts(file))
    return (text for text in texts if not is_held_out(text))


def commonest_words(data: Path, most: int) -> list[str]:
    counts = Counter(chain.from_iterable(map(_WORD.findall, _texts(data))))
    return sorted(counts, key=lambda word: (-counts[word], word))[:most]


def of_posts(data: Path) -> list[str]:
    """What follows "they" and the like, found without a parser. They are in a fixed, random order."""
    found = {each for text in _texts(data) for each in _CLAUSE.findall(text)}
    said = sorted({re.sub("^'re", "are", each.replace("’", "'")).strip() for each in found})
    return random.Random(0).sample(said, len(said))


def of_words(vocabulary: Iterable[str], lot: random.Random) -> list[str]:
    """Each word after "are" and in one other frame, since posts use few of them."""
    words = sorted(word for word in vocabulary if word.isascii() and word.isalpha() and len(word) > 2)
    return [frame.format(word) for word in words for frame in (_FRAMES[0], lot.choice(_FRAMES[1:]))]
