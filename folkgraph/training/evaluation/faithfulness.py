"""Whether a sentence says what its triple says, judged by its words alone.

A verbalizer may add grammar, such as articles, a copula or agreement, and nothing else. The test is strict:
it also rejects a good paraphrase, which costs little, since the rules' sentence is there to take its place.
"""

import re
from functools import lru_cache

from folkgraph.english.verbalize import verbalize
from folkgraph.schema.identifiers import words
from folkgraph.schema.records import Triple

GRAMMAR = frozenset({"a", "an", "the", "is", "are", "am", "be", "of", "to", "that", "which", "who"})
NEGATIONS = frozenset({"not", "no", "never", "nor", "neither", "none", "nobody", "nothing"})

_DENIALS = {"cannot": "can not", "can't": "can not", "won't": "will not", "shan't": "shall not"}
_ENDING = re.compile(r"(?<=\w\w)(?:'s|(?<!s)e?s|e)$")


def content(text: str) -> list[str]:
    """The words that carry a text's meaning, without the endings of agreement.

    >>> content("The Germans don't love a queue") == content("German does not loves queues")
    True
    """
    spelt = " ".join(_DENIALS.get(word, word) for word in words(text)).replace("n't", " not")
    spelt = re.sub(r"\bdo(?:es)? not\b", "not", spelt)
    return [_stem(word) for word in spelt.split() if word not in GRAMMAR]


def fault(sentence: str, triple: Triple) -> str | None:
    """Why a sentence is unfaithful to its triple, or None if it is faithful.

    >>> triple = Triple("german", "germans", "tease", "americans", negated=True)
    >>> [fault(text, triple) for text in ("The Germans don't tease Americans.", "Germans tease Americans.")]
    [None, 'loses the polarity']
    """
    said, meant = content(sentence), content(verbalize(triple))
    fields = content(f"{triple.subject} {triple.predicate} {triple.object}")
    if _denials(said) != _denials(fields) + triple.negated:
        return "loses the polarity"
    if set(said) - set(meant):
        return "adds content"
    if set(meant) - set(said):
        return "drops content"
    # Order tells who does what to whom, and what the negation falls on.
    return None if said == meant else "changes the order"


def _denials(stems: list[str]) -> int:
    return sum(stem in NEGATIONS for stem in stems)


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    if word in NEGATIONS:
        return word
    stem = {"has": "hav", "does": "do"}.get(word) or _ENDING.sub("", word)
    return f"{stem}e" if stem in NEGATIONS else re.sub(r"y$", "i", stem)  # "note" is no negation
