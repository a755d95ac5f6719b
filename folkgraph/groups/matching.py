"""Finding the names of groups in text, and hiding them."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

from folkgraph.english.tokens import letter_runs
from folkgraph.groups.aliases import Alias as Alias
from folkgraph.groups.aliases import AliasIndex, aliases_of
from folkgraph.groups.aliases import Mention as Mention
from folkgraph.groups.aliases import Role as Role
from folkgraph.groups.catalogue import catalogue, resolve_entities
from folkgraph.groups.masking import masked
from folkgraph.groups.senses import BEFORE_ACRONYM
from folkgraph.schema.entities import Entity
from folkgraph.schema.identifiers import digest
from folkgraph.schema.settings.entities import EntitySettings
from folkgraph.schema.settings.root import Settings

#: In a printed bytes literal, a name may follow an escape.
_START = r"(?:\b|_|\\n|\\x[0-9a-f]{2})"
_END = r"(?:\b|_)"
_WITHIN = r"[\s&'’.*_-]"
#: Of a name, in characters. RE2 is ten times slower once a pattern outgrows its fast matcher, as the
#: catalogue's names in full nearly do.
_BEGINNING = 9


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
        aliases = [alias for alias in aliases_of(self.entities) if alias.wanted]
        names = {" ".join(letter_runs(alias.spelling)) for alias in aliases if not alias.needs_capitals}
        for acronym in (alias.spelling for alias in aliases if alias.needs_capitals):
            names |= {f"(?-i:{acronym})", *(f"{word} {acronym}" for word in BEFORE_ACRONYM)}
        # A phrase adds nothing where one of its words is a name by itself.
        names = {name for name in names if " " not in name or names.isdisjoint(name.split())}
        plain = set(filter(str.isascii, names))
        short = {name for name in plain if len(name) <= _BEGINNING}
        long = {name[:_BEGINNING].strip() for name in plain - short}
        # RE2 knows no word boundary beside other letters, and some scripts have none.
        others = _any_of(names - plain, gap="*")
        return f"(?i){_START}(?:{_any_of(short)}{_END}|{_any_of(long)})|{others}"

    def named_in(self, text: str) -> bool:
        """Whether the text holds a word of an entity, in whatever sense."""
        return bool(self._own_names.find(text))

    def mentions(self, text: str) -> list[Mention]:
        """Every group of the catalogue in the text. Of phrases that overlap, the longest counts."""
        return self._all_phrases.find(text)

    def mentioned(self, text: str) -> list[str]:
        """The ids of the entities that the text names, in order of first appearance."""
        return list(
            dict.fromkeys(found.alias.entity.id for found in self.mentions(text) if found.alias.wanted)
        )

    def mask(self, text: str) -> str:
        """The text with every group of the catalogue hidden."""
        return masked(text, self._all_names.find(text), self._mask_by_type)

    @cached_property
    def _own_names(self) -> AliasIndex:
        return AliasIndex(alias for alias in aliases_of(self.entities) if alias.wanted)

    @cached_property
    def _all_aliases(self) -> list[Alias]:
        own = {entity.id for entity in self.entities}
        others = aliases_of((each for each in catalogue().values() if each.id not in own), wanted=False)
        return [*aliases_of(self.entities), *(alias for alias in others if not self._narrows(alias))]

    def _narrows(self, other: Alias) -> bool:
        """Whether it names a part of a chosen group of another kind, as "African Americans" does."""
        kinds = {found.alias.entity.kind for found in self._own_names.find(other.spelling)}
        return "other_senses" not in other.roles and bool(kinds - {other.entity.kind})

    @cached_property
    def _all_phrases(self) -> AliasIndex:
        return AliasIndex(self._all_aliases)

    @cached_property
    def _all_names(self) -> AliasIndex:
        own = {entity.id: entity for entity in self.entities}
        aliases = aliases_of((catalogue() | own).values())
        return AliasIndex(alias for alias in aliases if "other_senses" not in alias.roles)


def _any_of(names: set[str], gap: str = "+") -> str:
    return f"(?:{'|'.join(sorted(names)).replace(' ', _WITHIN + gap)})" if names else r"\b\B"


def groups_of(settings: Settings) -> Groups:
    return _shared(settings.entities.model_dump_json(), settings.extraction.mask_by_type)


@lru_cache(maxsize=8)  # choosing the groups and indexing them takes longer than most texts take to read
def _shared(choice: str, mask_by_type: bool) -> Groups:
    return Groups(resolve_entities(EntitySettings.model_validate_json(choice)), mask_by_type)
