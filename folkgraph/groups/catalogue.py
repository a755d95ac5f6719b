"""The groups that folkgraph knows by name, and those that a workspace has chosen.

`catalogue_data/defaults.toml` holds StereoKG's ten. Each text file there holds one kind, a group a line:

    adjectives | members | singulars | names | other senses

The first adjective, or else the first singular, makes the id, unless the line opens with "id:". An adjective
with "*" after it is one of the group's `modifiers`, and a word with "<" before it is `narrower`.
"""

import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from folkgraph.english.predicates import stem
from folkgraph.english.tokens import words
from folkgraph.schema.entities import Entity
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.schema.settings.entities import EntitySettings, GroupSettings

_DATA = Path(__file__).parent / "catalogue_data"
_COLUMNS = ("adjectives", "members", "singulars", "names", "other_senses")

#: Each kind of the catalogue, with the type that masks its groups.
KINDS = {
    "nationality": "nation",
    "religion": "religion",
    "occupation": "occupation",
    "gender": "gender",
    "generation": "generation",
    "ethnicity": "ethnicity",
    "sexuality": "orientation",
    "politics": "party",
    "migration": "newcomer",
    "disability": "condition",
    "age": "age",
    "class": "class",
    "body": "build",
    "region": "region",
    "caste": "caste",
    "family": "family",
    "lifestyle": "lifestyle",
}
_OTHER_NAMES_OF_KINDS = {"race": "ethnicity", "way-of-life": "lifestyle"}

#: The kinds of version 0.1, and the groups that they have gained since.
_FIRST_KINDS = ("nationality", "religion", "occupation", "gender", "generation")
_GAINED = ("academic", "cisgender", "influencer", "intersex", "sex-worker")


@lru_cache(maxsize=1 << 13)  # `find` asks for those of all the catalogue's words
def slug(name: str) -> str:
    """The id that a name makes.

    >>> slug("São Toméans")
    'sao-tomeans'
    """
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return "-".join(words("".join(letters))).replace("'", "")


@cache
def default_entities() -> dict[str, Entity]:
    tables = tomllib.loads((_DATA / "defaults.toml").read_text(encoding="utf-8"))
    return {id: _entity(id, **table) for id, table in tables.items()}


@cache
def catalogue() -> dict[str, Entity]:
    """Every group that can be added by name, by id."""
    return default_entities() | {entity.id: entity for kind in KINDS for entity in _read_kind(kind)}


def find(name: str, among: Iterable[Entity]) -> Entity | None:
    """The group with this id, or else the first that goes by this name."""
    wanted, entities = slug(name).removeprefix("the-"), list(among)
    by_id = (entity for entity in entities if entity.id in (name, wanted))
    by_alias = (
        entity
        for entity in entities
        if wanted in (slug(each).removeprefix("the-") for each in entity.aliases)
    )
    return next(by_id, None) or next(by_alias, None)


def expand(name: str, known: dict[str, Entity]) -> list[str]:
    """The ids that a name stands for: one group's, or a whole kind's."""
    if ids := _named(name, known):
        return ids
    raise unknown("entity", name, [*known, *KINDS])


def _named(name: str, known: dict[str, Entity]) -> list[str]:
    kinds = {name.lower(), stem(name.lower()), _OTHER_NAMES_OF_KINDS.get(slug(name))}
    if name not in known and (ids := [id for id, entity in known.items() if entity.kind in kinds]):
        return ids
    return [entity.id] if (entity := find(name, known.values())) else []


def known_entities(settings: EntitySettings) -> dict[str, Entity]:
    """The catalogue, as the settings extend it."""
    return catalogue() | _own_entities(settings)


def named_ids(names: Iterable[str], settings: EntitySettings) -> set[str]:
    """The ids that names of groups or kinds stand for, under these settings."""
    preferred, known = _catalogue_of(settings) | _own_entities(settings), known_entities(settings)
    return {id for name in names for id in _named(name, preferred) or expand(name, known)}


def base_ids(settings: EntitySettings) -> set[str]:
    bases = {"catalogue": catalogue(), "none": {}}
    return set(bases.get(settings.base, default_entities()))


def resolve_entities(settings: EntitySettings) -> tuple[Entity, ...]:
    """The groups that claims are collected about, in the order of their ids."""
    added, removed = named_ids(settings.add, settings), named_ids(settings.remove, settings)
    if not (chosen := {*base_ids(settings), *added, *settings.groups} - removed):
        raise FolkgraphError("the table [entities] leaves no entity to collect claims about")
    known = known_entities(settings)
    return tuple(known[id] for id in sorted(chosen))


def _catalogue_of(settings: EntitySettings) -> dict[str, Entity]:
    if settings.base != "version-0.1":
        return catalogue()
    return {id: each for id, each in catalogue().items() if each.kind in _FIRST_KINDS and id not in _GAINED}


def _own_entities(settings: EntitySettings) -> dict[str, Entity]:
    listed = _catalogue_of(settings)
    return {id: _extended(id, group, listed.get(id)) for id, group in settings.groups.items()}


def _read_kind(kind: str) -> Iterator[Entity]:
    for line in (_DATA / f"{kind}.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            id, _, line = line.rpartition(":")
            cells = [[word.strip() for word in cell.split(",") if word.strip()] for cell in line.split("|")]
            marked = [word for cell in cells for word in cell]
            fields = {
                column: [word.lstrip("<") for word in cell if not word.endswith("*")]
                for column, cell in zip(_COLUMNS, cells, strict=False)
            }
            fields["modifiers"] = [word.strip("<*") for word in marked if word.endswith("*")]
            fields["narrower"] = [word.strip("<*") for word in marked if word.startswith("<")]
            yield _entity(id or slug((cells[0] or cells[2])[0]), kind=kind, **fields)


def _extended(id: str, group: GroupSettings, listed: Entity | None) -> Entity:
    fields = listed.model_dump(exclude={"id"}) if listed else {}
    for field, value in group.model_dump(exclude_none=True).items():
        if isinstance(value, tuple):
            value = tuple(dict.fromkeys((*fields.get(field, ()), *value)))
        fields[field] = value
    try:
        return _entity(id, **fields)
    except ValidationError as error:
        cause = error.errors()[0]["msg"].removeprefix("Value error, ")
        raise FolkgraphError(f"entities.groups.{id}: {cause}") from None


def _entity(id: str, kind: str = "group", **fields: Any) -> Entity:
    people = [
        f"{adjective} people" for adjective in (*fields.get("adjectives", ()), *fields.get("modifiers", ()))
    ]
    caption = next(iter([*fields.get("members", ()), *people, *fields.get("names", ())]), id)
    implied = {"name": caption[:1].upper() + caption[1:], "mask": KINDS.get(kind, "group")}
    return Entity(id=id, kind=kind, **implied | fields)
