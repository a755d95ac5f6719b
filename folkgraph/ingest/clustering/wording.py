"""A triple reduced to the words that carry its meaning, and the difference between two of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from folkgraph.ingest.clustering.lexicon import EMPTY, is_exact, usual_words
from folkgraph.ingest.groups import Groups
from folkgraph.schema.records import Triple

Words = tuple[str, ...]

#: The most words that a paraphrase may replace: "are afraid of" for "fear".
MAX_REPLACED = 3

# Unlike in a triple's id, "1.5" is not "1 5", nor "5%" "$5".
_TOKEN = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:'\w+)*|[%$€£+#]")


@dataclass(frozen=True, slots=True, order=True)
class Wording:
    """Triples with one wording differ only in inflection, articles, intensifiers or a group's alias."""

    subject: Words
    negated: bool
    said: Words  # the predicate and the object

    @property
    def frame(self) -> tuple[Words, Words]:
        """What two wordings must share, beside their polarity, to be paraphrases."""
        return self.subject, tuple(filter(is_exact, self.said))


def wordings(triples: Sequence[Triple], groups: Groups) -> list[Wording]:
    @lru_cache(maxsize=4096)
    def reduced(text: str) -> Words:
        return _content(text, groups)

    return [
        Wording(reduced(triple.subject), triple.negated, reduced(f"{triple.predicate} {triple.object}"))
        for triple in triples
    ]


def _content(text: str, groups: Groups) -> Words:
    tokens, end = [], 0
    for mention in groups.mentions(text):
        if "other_senses" not in mention.alias.roles:
            # A country is not its people, nor a religion its followers.
            sense = "itself" if mention.alias.roles == {"names"} else "people"
            tokens += [*_tokens(text[end : mention.start]), f"<{mention.alias.entity.id}:{sense}>"]
            end = mention.end
    found = usual_words([*tokens, *_tokens(text[end:])])
    return tuple(
        word
        for before, word in zip(["", *found], found, strict=False)
        if word not in EMPTY and not (word == "people" and before.endswith(":people>"))
    )


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("’", "'"))


def substitution(one: Words, other: Words) -> tuple[Words, Words] | None:
    """The few words that each has in place of the other's, if that is all that sets them apart.

    >>> substitution(("love", "big", "car"), ("adore", "big", "car"))
    (('love',), ('adore',))

    A wording that only adds words is narrower, and one that reorders them may have swapped roles.

    >>> substitution(("love", "car"), ("love", "big", "car"))
    >>> substitution(("like", "tea", "over", "coffee"), ("prefer", "coffee", "over", "tea"))
    """
    ours = tuple(word for word in one if word not in other)
    if not 0 < len(ours) <= MAX_REPLACED:
        return None
    theirs = tuple(word for word in other if word not in one)
    if not 0 < len(theirs) <= MAX_REPLACED:
        return None
    in_order = [word for word in one if word in other] == [word for word in other if word in one]
    return (ours, theirs) if in_order else None
