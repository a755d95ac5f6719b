"""A triple reduced to the words that carry its meaning, and the difference between two of them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from folkgraph.english.tokens import words
from folkgraph.groups.matching import Alias, Groups
from folkgraph.ingest.clustering.lexicon import EMPTY, is_exact, usual_words
from folkgraph.schema.records import Triple

Words = tuple[str, ...]

#: The most words, of both wordings together, that may differ: "are afraid of" and "fear".
MAX_REPLACED = 4


class Wording(NamedTuple):
    """Triples with one wording differ only in inflection, articles, intensifiers or a group's alias."""

    subject: Words
    negated: bool
    said: Words  # the predicate and the object

    @property
    def frame(self) -> tuple[Words, Words]:
        """What two wordings must share, beside their polarity, to be paraphrases."""
        return self.subject, tuple(filter(is_exact, self.said))


def wordings(triples: Sequence[Triple], groups: Groups) -> list[Wording]:
    return [
        Wording(
            _content(triple.subject, groups),
            triple.negated,
            _content(f"{triple.predicate} {triple.object}", groups),
        )
        for triple in triples
    ]


@lru_cache(maxsize=1 << 15)  # subjects repeat, and contradictions are sought among the triples just clustered
def _content(text: str, groups: Groups) -> Words:
    tokens, end = [], 0
    for mention in groups.mentions(text):
        if "other_senses" not in mention.alias.roles:
            tokens += [*words(text[end : mention.start], figures=True), _group_token(mention.alias)]
            end = mention.end
    found = usual_words([*tokens, *words(text[end:], figures=True)])
    return tuple(
        word
        for before, word in zip(["", *found], found, strict=False)
        if word not in EMPTY and not (word == "people" and before.endswith(":people>"))
    )


def _group_token(alias: Alias) -> str:
    """A country is not its people, nor a religion its followers, nor are actresses all actors."""
    women = alias.spelling.endswith(("woman", "women", "ress", "resses"))
    return f"<{alias.entity.id}:{'itself' if alias.roles == {'names'} else 'women' if women else 'people'}>"


def substitution(one: Words, other: Words) -> tuple[Words, Words] | None:
    """The few words that each has in place of the other's, if that is all that sets them apart.

    >>> substitution(("be", "afraid", "of", "big", "dog"), ("fear", "big", "dog"))
    (('be', 'afraid', 'of'), ('fear',))

    A wording that only adds words is narrower, and one that reorders them may have swapped roles.

    >>> substitution(("love", "car"), ("love", "big", "car"))
    >>> substitution(("prefer", "tea", "to", "coffee"), ("prefer", "coffee", "to", "tea"))
    """
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    while one and other and one[-1] == other[-1]:
        one, other = one[:-1], other[:-1]
    replaced = one and other and len(one) + len(other) <= MAX_REPLACED and set(one).isdisjoint(other)
    return (one, other) if replaced else None
