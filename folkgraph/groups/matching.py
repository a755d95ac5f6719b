"""Finding the names of groups in text, and hiding them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal

from folkgraph.english.tokens import LETTERS, words
from folkgraph.groups.catalogue import catalogue, resolve_entities
from folkgraph.schema.entities import Entity
from folkgraph.schema.identifiers import digest
from folkgraph.schema.settings.root import Settings

#: The field of an entity that a phrase stands in. "Chinese" has two roles: members and adjectives.
Role = Literal["members", "singulars", "adjectives", "names", "other_senses"]
_ROLES: tuple[Role, ...] = ("members", "singulars", "adjectives", "names", "other_senses")

_WITHIN_A_NAME = re.compile(r"\s+|[-.'’]|\. | ?& ?")
_GAP = "[^a-z0-9]"
_BEFORE_ACRONYM = ("the", "does")  # "the us" and "why does us ..." cannot be the pronoun
_BEFORE_VERB = frozenset(words("to not t can will i we you they who people men women always"))

_HOLE = "\N{OBJECT REPLACEMENT CHARACTER}"
_NAMING_PHRASE = re.compile(
    rf"(?:\b(an?|the)\s+)?{_HOLE}(?:[\s-]+(?:{_HOLE}|(?:people|persons?|folks?)\b))*(['’]s\b|['’](?=\s+\w))?",
    re.IGNORECASE,
)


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


class Groups:
    """The entities that claims are collected about, among all those of the catalogue."""

    def __init__(self, entities: Iterable[Entity], mask_by_type: bool = False) -> None:
        self.entities = tuple(entities)
        self._mask_by_type = mask_by_type

    @cached_property
    def fingerprint(self) -> str:
        """Changes with whatever decides which posts and sentences name an entity."""
        return digest(*sorted(entity.model_dump_json(exclude={"subreddits"}) for entity in self.entities))

    @cached_property
    def pattern(self) -> str:
        """A regular expression, for RE2 or Python, that every text which names an entity matches."""
        choices = set()
        for alias in self._aliases(self.entities):
            spelt = f"{_GAP}+".join(_key(alias.spelling))
            if alias.needs_capitals:
                choices |= {f"(?-i:{alias.spelling})", *(f"{word}{_GAP}+{spelt}" for word in _BEFORE_ACRONYM)}
            elif alias.wanted:
                choices.add(spelt)
        return f"(?i)(?:^|{_GAP})(?:{'|'.join(sorted(choices))})(?:{_GAP}|$)" if choices else r"\b\B"

    def named_in(self, text: str) -> bool:
        """Whether the text holds a word of an entity, in whatever sense."""
        return any(_scan(text, self._own_names))

    def mentions(self, text: str) -> list[Mention]:
        """Every group of the catalogue in the text. Of phrases that overlap, the longest counts."""
        return list(_scan(text, self._all_phrases))

    def mentioned(self, text: str) -> list[str]:
        """The ids of the entities that the text names, in order of first appearance."""
        return list(
            dict.fromkeys(found.alias.entity.id for found in self.mentions(text) if found.alias.wanted)
        )

    def mask(self, text: str) -> str:
        """The text with every group hidden, so that a model cannot judge it by whom it names.

        Every group becomes "people", with its article and possessive brought into line, so that two texts
        which differ only in their groups become one text. Masking by type, as StereoKG does, writes "nation"
        or "religion" instead, and so hides only the differences within a kind.
        """
        pieces, end = [], 0
        for found in _scan(text, self._all_names):
            pieces += [text[end : found.start], _type_of(found.alias) if self._mask_by_type else _HOLE]
            end = found.end
        holed = "".join([*pieces, text[end:]])
        # The last full stop of "U.S." also ends a sentence.
        holed += "." if pieces and end == len(text) and text.endswith(".") else ""
        return _NAMING_PHRASE.sub(_people, holed)

    @cached_property
    def _own_names(self) -> "_Index":
        return _index(alias for alias in self._aliases(self.entities) if alias.wanted)

    @cached_property
    def _all_aliases(self) -> list[Alias]:
        own = {entity.id for entity in self.entities}
        others = [entity for entity in catalogue().values() if entity.id not in own]
        return [*self._aliases(self.entities), *self._aliases(others, wanted=False)]

    @cached_property
    def _all_phrases(self) -> "_Index":
        return _index(self._all_aliases)

    @cached_property
    def _all_names(self) -> "_Index":
        return _index(alias for alias in self._all_aliases if "other_senses" not in alias.roles)

    @staticmethod
    def _aliases(entities: Iterable[Entity], wanted: bool = True) -> Iterator[Alias]:
        for entity in sorted(entities, key=lambda entity: entity.id):
            roles: dict[str, set[Role]] = defaultdict(set)
            for role in _ROLES:
                for phrase in getattr(entity, role):
                    roles[phrase].add(role)
            for phrase in entity.other_senses:
                for plural in (f"{phrase}s", f"{phrase}es", f"{phrase.removesuffix('y')}ies"):
                    roles[plural].add("other_senses")
            for phrase, its_roles in roles.items():
                yield Alias(phrase, entity, frozenset(its_roles), wanted and "other_senses" not in its_roles)


def groups_of(settings: Settings) -> Groups:
    return _shared(resolve_entities(settings.entities), settings.extraction.mask_by_type)


_shared = lru_cache(maxsize=8)(Groups)  # its indexes take longer to make than most texts take to read


#: Phrases by their first word, the longest first.
_Index = dict[str, list[tuple[list[str], Alias]]]


def _key(phrase: str) -> list[str]:
    return LETTERS.findall(phrase.lower())


def _index(aliases: Iterable[Alias]) -> _Index:
    index: _Index = {}
    # A user's "Native Americans" beats the same phrase as another sense of "Americans".
    for alias in sorted(aliases, key=lambda alias: (-len(_key(alias.spelling)), not alias.wanted)):
        if key := _key(alias.spelling):
            index.setdefault(key[0], []).append((key, alias))
    return index


def _scan(text: str, index: _Index) -> Iterator[Mention]:
    if index.keys().isdisjoint(LETTERS.findall(text.lower())):  # most texts, and much sooner told
        return
    found = list(LETTERS.finditer(text))
    lower = [word[0].lower() for word in found]
    end = 0
    for place, first in enumerate(lower):
        if first not in index or found[place].start() < end:
            continue
        for key, alias in index[first]:
            run = found[place : place + len(key)]
            gaps = (text[left.end() : right.start()] for left, right in pairwise(run))
            if lower[place : place + len(key)] != key or not all(map(_WITHIN_A_NAME.fullmatch, gaps)):
                continue
            if alias.needs_capitals and not _is_acronym(found, place):
                continue
            if _is_verb(alias, lower[place - 1] if place else ""):
                continue
            end = run[-1].end()
            end += len(key) > 1 and len(key[-1]) == 1 == len(key[0]) and text[end : end + 1] == "."
            yield Mention(run[0].start(), end, alias)
            break


def _is_acronym(found: list[re.Match[str]], place: int) -> bool:
    """Tells "the us" and "in US law" from "join us" and "JOIN US"."""
    before = found[place - 1][0] if place else ""
    return before.lower() in _BEFORE_ACRONYM or (
        found[place][0].isupper() and not (before.isupper() and len(before) > 1)
    )


def _type_of(alias: Alias) -> str:
    return f"{alias.entity.mask} people" if alias.roles == {"members"} else alias.entity.mask


def _people(phrase: re.Match[str]) -> str:
    article, possessive = phrase.groups()
    noun = "a person" if (article or "the").lower() != "the" else "people"
    return (noun if phrase.start() else noun.capitalize()) + ("'s" if possessive else "")


def _is_verb(alias: Alias, before: str) -> bool:
    """Tells "they judge" and "parents judge" from "the judge"."""
    follows_plural = len(before) > 3 and before.endswith("s") and not before.endswith(("ss", "us", "is"))
    is_common_noun = alias.roles == {"singulars"} and alias.spelling.islower()
    return is_common_noun and (follows_plural or before in _BEFORE_VERB)
