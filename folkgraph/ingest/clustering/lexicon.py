"""What is known about single words; `lexicon.toml` holds the lists."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product

from folkgraph.english.predicates import stem

_LISTS = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8"))


def _stems(phrase: str) -> str:
    return " ".join(map(stem, phrase.split()))


def _listed(name: str) -> frozenset[str]:
    return frozenset(map(stem, _LISTS[name].split()))


INTENSIFIERS, HEDGES, STRONG = _listed("intensifiers"), _listed("hedges"), _listed("strong")
EMPTY = _listed("empty") | INTENSIFIERS | HEDGES
BY_FAR, COMPARATIVES, BEARERS = _listed("by_far"), _listed("comparatives"), _listed("bearers")
LIGHT, DENYING, HABITUAL = _listed("light"), _listed("denying"), _listed("habitual")
_EXACT = _listed("exact")

_USUAL_PHRASE = {
    _stems(phrase): _stems(line.partition(",")[0])
    for line in _LISTS["same"].strip().splitlines()
    for phrase in line.split(",")[1:]
}
_VARIANT = re.compile(rf"(?<!\S)(?:{'|'.join(sorted(_USUAL_PHRASE, key=len, reverse=True))})(?!\S)")


def usual_words(words: list[str]) -> list[str]:
    """Stems, with each listed variant in its usual form.

    >>> usual_words(["seldom", "have", "2", "films"])
    ['rarely', 'have', 'two', 'movie']
    """
    return _VARIANT.sub(lambda found: _USUAL_PHRASE[found[0]], " ".join(map(stem, words))).split()


@lru_cache(maxsize=1 << 17)
def is_exact(word: str) -> bool:
    """Whether no other word may stand for this one: a number, a group, a frequency, a modal, a denial."""
    return word in _EXACT or not word.replace("'", "").isalpha() or word.endswith("n't")


def listed_opposites(word: str) -> Collection[str]:
    return _opposites().get(word, ())


@cache
def _opposites() -> dict[str, set[str]]:
    opposites = defaultdict(set)
    for line in _LISTS["opposites"].strip().splitlines():
        for left, right in product(*(usual_words(end.split()) for end in line.split("|"))):
            opposites[left].add(right)
            opposites[right].add(left)
    return opposites


def negated_by_affix(one: str, other: str) -> bool:
    """Whether two words look like opposites. Some only look so: "famous" and "infamous".

    >>> negated_by_affix("polite", "impolite"), negated_by_affix("careless", "careful")
    (True, True)
    """
    short, long = sorted((one, other), key=lambda word: (len(word), word))
    prefixed = long.removesuffix(short) in ("un", "in", "im", "il", "ir", "dis", "non", "a", "anti", "mis")
    return prefixed or long == short.removesuffix("ful") + "less"


def differ_in_role_or_degree(one: str, other: str) -> bool:
    """Whether two words have one root, and only one of them is a passive or a comparative.

    >>> differ_in_role_or_degree("scared", "scary"), differ_in_role_or_degree("happy", "happier")
    (True, True)
    >>> differ_in_role_or_degree("hypocrite", "hypocritical")
    False
    """
    root = min(4, max(3, min(len(one), len(other)) - 1))
    endings = ("ed", "er", "est")
    return one[:root] == other[:root] and any(one.endswith(end) != other.endswith(end) for end in endings)
