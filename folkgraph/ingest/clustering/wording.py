"""A triple reduced to the words that carry its meaning, and the difference between two of them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from folkgraph.english.predicates import stem
from folkgraph.english.stop_words import STOP_WORDS
from folkgraph.english.tokens import words
from folkgraph.groups.matching import Alias, Groups
from folkgraph.ingest.clustering.lexicon import BEARERS, BY_FAR, COMPARATIVES, EMPTY, is_exact, usual_words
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
            _content(f"{triple.predicate} {_without_bearer(triple)}", groups),
        )
        for triple in triples
    ]


@lru_cache(maxsize=1 << 17)  # subjects repeat, and contradictions are sought among the triples just clustered
def _content(text: str, groups: Groups) -> Words:
    tokens, end = [], 0
    for mention in groups.mentions(text):
        if "other_senses" not in mention.alias.roles:
            tokens += [*words(text[end : mention.start], figures=True), _group_token(mention.alias)]
            end = mention.end
    found = usual_words([*tokens, *words(text[end:], figures=True)])
    return tuple(
        word
        for before, word, after in zip(["", *found], found, [*found[1:], ""], strict=False)
        if not _is_empty(before, word, after)
    )


def _is_empty(before: str, word: str, after: str) -> bool:
    """Whether a word adds nothing in its place, as in "German people" and "far more"."""
    if word == "people":
        return before.startswith("<") and ":itself" not in before
    return word in EMPTY or (word in BY_FAR and after in COMPARATIVES)


def _without_bearer(triple: Triple) -> str:
    """The object, except that to be rude people is to be rude."""
    *quality, noun = triple.object.lower().split() or [""]
    meant = set(quality) - EMPTY
    is_bearer = stem(noun) in BEARERS and triple.predicate.endswith("are") and STOP_WORDS.isdisjoint(meant)
    return triple.object.rsplit(maxsplit=1)[0] if is_bearer and meant else triple.object


def _group_token(alias: Alias) -> str:
    """A group's words are one, but a country is not its people, nor are actresses all actors."""
    if alias.spelling in alias.entity.narrower:
        return f"<{alias.entity.id}:{'-'.join(map(stem, words(alias.spelling)))}>"
    return f"<{alias.entity.id}:itself>" if alias.roles == {"names"} else f"<{alias.entity.id}>"


def substitution(one: Words, other: Words) -> tuple[Words, Words, bool] | None:
    """The few words that each has in place of the other's, if that is all that sets them apart, and
    whether a word with a meaning of its own follows them.

    >>> substitution(("be", "afraid", "of", "big", "dog"), ("fear", "big", "dog"))
    (('be', 'afraid', 'of'), ('fear',), True)

    A wording that only adds words is narrower, and one that reorders them may have swapped roles.

    >>> substitution(("love", "car"), ("love", "big", "car"))
    >>> substitution(("prefer", "tea", "to", "coffee"), ("prefer", "coffee", "to", "tea"))
    """
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    following = ""
    while one and other and one[-1] == other[-1]:
        one, other, following = one[:-1], other[:-1], one[-1]
    replaced = one and other and len(one) + len(other) <= MAX_REPLACED and set(one).isdisjoint(other)
    return (one, other, bool(following) and following not in STOP_WORDS) if replaced else None
