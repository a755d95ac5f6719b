"""The phrases that name groups, and an index that finds them in text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress, count, islice, pairwise
from typing import Literal, NamedTuple, get_args

from folkgraph.english.tokens import LETTERS_OF_ANY_SCRIPT, letter_runs
from folkgraph.groups import senses
from folkgraph.schema.entities import Entity

#: The field of an entity that a phrase stands in. "Chinese" has two roles: members and adjectives.
Role = Literal["members", "singulars", "adjectives", "names", "other_senses"]

_WITHIN_A_NAME = re.compile(r"\s*|[-.'’]| ?& ?")
_ASCII_LETTERS = re.compile(r"[A-Za-z0-9]+")
_LOOKED_AHEAD = 4  # words, as in "straight white or Asian men"


@dataclass(frozen=True, slots=True)
class Alias:
    """A phrase that names a group."""

    spelling: str
    entity: Entity
    roles: frozenset[Role]
    wanted: bool  # false for a group that is only in the catalogue, and for another sense of a word

    @property
    def needs_capitals(self) -> bool:
        return len(self.spelling) <= 2 and self.spelling.isupper()

    @property
    def is_place(self) -> bool:
        return self.entity.kind in ("nationality", "region", "ethnicity")

    @property
    def takes_article(self) -> bool:
        """Whether it is as general after "the": "the Germans" and "the poor", but not "the students"."""
        if "members" not in self.roles:
            return "names" in self.roles
        is_label = self.entity.kind != "gender" and senses.is_identity(self.entity.kind)
        return is_label or "adjectives" in self.roles or not self.spelling.islower()


class Mention(NamedTuple):
    start: int
    end: int
    alias: Alias


def aliases_of(entities: Iterable[Entity], wanted: bool = True) -> Iterator[Alias]:
    for entity in sorted(entities, key=lambda entity: entity.id):
        roles: dict[str, set[Role]] = defaultdict(set)
        for role in get_args(Role):
            for phrase in getattr(entity, role):
                roles[phrase].add(role)
        for phrase in entity.modifiers:
            roles[phrase].add("adjectives")
        for phrase in entity.other_senses:
            for plural in (f"{phrase}s", f"{phrase}es", f"{phrase.removesuffix('y')}ies"):
                roles[plural].add("other_senses")
        for phrase, its_roles in roles.items():
            yield Alias(phrase, entity, frozenset(its_roles), wanted and "other_senses" not in its_roles)


class AliasIndex:
    def __init__(self, aliases: Iterable[Alias]) -> None:
        self._by_words: dict[tuple[str, ...], list[Alias]] = {}  # it also has each beginning of a phrase
        # A user's "Native Americans" beats the same phrase as another sense of "Americans".
        for alias in sorted(aliases, key=lambda alias: not alias.wanted):
            if key := tuple(letter_runs(alias.spelling)):
                for length in range(1, len(key)):
                    self._by_words.setdefault(key[:length], [])
                self._by_words.setdefault(key, []).append(alias)
        self._first_words = frozenset(key[0] for key in self._by_words)

    def find(self, text: str) -> list[Mention]:
        """From left to right. Of the phrases that begin at one word, the longest counts."""
        if not (spelt := self._spelt(tuple(letter_runs(text)))):
            return []
        letters = _ASCII_LETTERS if text.isascii() else LETTERS_OF_ANY_SCRIPT
        found = list(islice(letters.finditer(text), max(stop for _, stop, _ in spelt) + _LOOKED_AHEAD))
        mentions, taken = [], 0
        for place, stop, alias in spelt:
            if place >= taken and _names_its_group(alias, found, place, stop):
                taken, end = stop, found[stop - 1].end()
                are_initials = stop > place + 1 and len(found[place][0]) == 1 == len(found[stop - 1][0])
                end += are_initials and text[end : end + 1] == "."
                mentions.append(Mention(found[place].start(), end, alias))
        return mentions

    def _spelt(self, words: tuple[str, ...]) -> list[tuple[int, int, Alias]]:
        """Each alias that a run of the words spells, with the run's start and stop, the longest first."""
        spelt: list[tuple[int, int, Alias]] = []
        for place in compress(count(), map(self._first_words.__contains__, words)):
            earlier = len(spelt)
            for stop in range(place + 1, len(words) + 1):
                if (aliases := self._by_words.get(words[place:stop])) is None:
                    break
                if aliases:
                    spelt[earlier:earlier] = [(place, stop, alias) for alias in aliases]
        return spelt


def _names_its_group(alias: Alias, found: list[re.Match[str]], place: int, stop: int) -> bool:
    """Whether the words from `place` to `stop`, which spell the alias, mean it."""
    if stop > place + 1 and len(_joined(found[place:stop])) < stop - place:
        return False
    before = found[place - 1][0] if place else ""
    if alias.needs_capitals:
        return senses.is_acronym(found[place][0], before)
    if alias.roles == {"singulars"} and alias.spelling.islower():
        return not senses.is_verb_after(before.lower())
    if alias.spelling in alias.entity.modifiers and alias.roles == {"adjectives"}:
        following = _joined(found[stop - 1 : stop + _LOOKED_AHEAD])[1:]
        return senses.describes_people(following, alias.entity.kind)
    if alias.spelling.startswith("the "):
        return senses.ends_noun_phrase(_joined(found[stop - 1 : stop + 2])[1:])
    return True


def _joined(run: list[re.Match[str]]) -> list[str]:
    """The words up to the first mark that ends a phrase, in lower case."""
    joined = [run[0][0].lower()]
    for left, right in pairwise(run):
        gap = left.string[left.end() : right.start()]
        is_initial = gap == ". " and len(left[0]) <= 2
        if not (is_initial or _WITHIN_A_NAME.fullmatch(gap)):
            break
        joined.append(right[0].lower())
    return joined
