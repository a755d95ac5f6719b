"""The phrases that name groups, and an index that finds them in text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, get_args

from folkgraph.english.tokens import LETTERS_OF_ANY_SCRIPT, letter_runs
from folkgraph.groups import senses
from folkgraph.schema.entities import Entity

#: The field of an entity that a phrase stands in. "Chinese" has two roles: members and adjectives.
Role = Literal["members", "singulars", "adjectives", "names", "other_senses"]

_WITHIN_A_NAME = re.compile(r"\s*|[-.'’]| ?& ?")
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


@dataclass(frozen=True, slots=True)
class Mention:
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
        keyed = [(key, alias) for alias in aliases if (key := letter_runs(alias.spelling))]
        # A user's "Native Americans" beats the same phrase as another sense of "Americans".
        keyed.sort(key=lambda each: (-len(each[0]), not each[1].wanted))
        self._by_first_word: dict[str, list[tuple[list[str], Alias]]] = defaultdict(list)
        for key, alias in keyed:
            self._by_first_word[key[0]].append((key, alias))
        self._longest_words = frozenset(max(reversed(key), key=len) for key, _ in keyed)

    def find(self, text: str) -> Iterator[Mention]:
        """From left to right. Of the phrases that begin at one word, the longest counts."""
        lower = letter_runs(text)
        if self._longest_words.isdisjoint(lower):  # most texts, and much sooner told
            return
        found = list(LETTERS_OF_ANY_SCRIPT.finditer(text))
        end = 0
        for place, first in enumerate(lower):
            if first not in self._by_first_word or found[place].start() < end:
                continue
            for key, alias in self._by_first_word[first]:
                stop = place + len(key)
                if lower[place:stop] == key and _names_its_group(alias, found, place, stop):
                    end = found[stop - 1].end()
                    end += len(key) > 1 and len(key[-1]) == 1 == len(key[0]) and text[end : end + 1] == "."
                    yield Mention(found[place].start(), end, alias)
                    break


def _names_its_group(alias: Alias, found: list[re.Match[str]], place: int, stop: int) -> bool:
    """Whether the words from `place` to `stop`, which spell the alias, mean it."""
    if len(_joined(found[place:stop])) < stop - place:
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
