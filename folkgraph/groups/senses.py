"""Whether a word names its group, as far as the words beside it can tell. The parse tells the rest."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from folkgraph.english.stop_words import VAGUE_WORDS
from folkgraph.english.tokens import words
from folkgraph.groups.catalogue import catalogue

BEFORE_ACRONYM = ("the", "does")  # "the us" and "why does us ..." cannot be the pronoun
_BEFORE_VERB = frozenset(words("to not t can will i we you they who people men women always"))
#: Their adjectives say who somebody is, and never how well they do something.
_KINDS_OF_IDENTITY = ("ethnicity", "gender", "sexuality", "politics", "region", "migration", "group")


def is_acronym(word: str, before: str) -> bool:
    """Tells "the us" and "in US law" from "join us" and "JOIN US"."""
    return before.lower() in BEFORE_ACRONYM or (word.isupper() and not (before.isupper() and len(before) > 1))


def is_verb_after(before: str) -> bool:
    """Tells "they judge" and "parents judge" from "the judge"."""
    follows_plural = len(before) > 3 and before.endswith("s") and not before.endswith(("ss", "us", "is"))
    return follows_plural or before in _BEFORE_VERB


def ends_noun_phrase(following: Sequence[str]) -> bool:
    """Tells "the poor are" from "the poor quality"."""
    return not following or following[0] in VAGUE_WORDS or "t" in following  # as in "don't"


def describes_people(following: Sequence[str], kind: str) -> bool:
    """Tells "old men" and "black and Asian drivers" from "old cars" and "poor drivers"."""
    nouns = _nouns_for_people(with_roles=is_identity(kind))
    for word in following:
        if word in nouns:
            return True
        if word not in _adjectives():
            break
    return False


def is_identity(kind: str) -> bool:
    return kind in _KINDS_OF_IDENTITY


@cache
def _nouns_for_people(with_roles: bool) -> frozenset[str]:
    lists = tomllib.loads(files(__package__).joinpath("catalogue_data/people_nouns.toml").read_text("utf-8"))
    groups = [
        each for each in catalogue().values() if with_roles or each.kind not in ("occupation", "family")
    ]
    nouns = [noun.lower() for each in groups for noun in (*each.members, *each.singulars)]
    return frozenset([*nouns, *words(lists["people"]), *words(lists["roles"] if with_roles else "")])


@cache
def _adjectives() -> frozenset[str]:
    adjectives = (word for each in catalogue().values() for word in (*each.adjectives, *each.modifiers))
    return frozenset(words(" ".join([*adjectives, "and or"])))
