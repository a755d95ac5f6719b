"""Whether a sentence says what its triple says, judged by its words alone.

A verbalizer may add grammar, such as articles, a copula or agreement, and nothing else. The test is strict:
it also rejects a good paraphrase, which costs little, since the rules' sentence is there to take its place.
"""

import re

from folkgraph.english.predicates import spell_out, stem
from folkgraph.english.tokens import words
from folkgraph.english.verbalize import verbalize
from folkgraph.schema.records import Triple

GRAMMAR = frozenset({"a", "an", "the", "is", "are", "am", "be", "of", "to", "that", "which", "who"})
NEGATIONS = frozenset({"not", "no", "never", "nor", "neither", "none", "nobody", "nothing"})


def content(text: str) -> list[str]:
    """The words that carry a text's meaning, without the endings of agreement.

    >>> content("The Germans don't love a queue") == content("German does not loves queues")
    True
    """
    spelt = re.sub(r"\bdo(?:es)? not\b", "not", " ".join(words(spell_out(text))))
    return [stem(word.removesuffix("'s")) for word in spelt.split() if word not in GRAMMAR]


def fault(sentence: str, triple: Triple) -> str | None:
    """Why a sentence is unfaithful to its triple, or None if it is faithful.

    >>> triple = Triple("german", "germans", "tease", "americans", negated=True)
    >>> [fault(text, triple) for text in ("The Germans don't tease Americans.", "Germans tease Americans.")]
    [None, 'loses the polarity']
    """
    said, meant = content(sentence), content(verbalize(triple))
    if _negations(said) != _negations(meant):
        return "loses the polarity"
    if set(said) - set(meant):
        return "adds content"
    if set(meant) - set(said):
        return "drops content"
    # Order tells who does what to whom, and what the negation falls on.
    return None if said == meant else "changes the order"


def _negations(stems: list[str]) -> int:
    return sum(word in NEGATIONS for word in stems)
