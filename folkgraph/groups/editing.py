"""Changing the entities in `folkgraph.toml`, and leaving the rest of it as its owner wrote it."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from folkgraph.groups.catalogue import (
    base_ids,
    catalogue,
    expand,
    find,
    known_entities,
    resolve_entities,
    slug,
)
from folkgraph.groups.toml_editing import with_table
from folkgraph.schema.entities import Entity
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.entities import EntitySettings, GroupSettings
from folkgraph.workspace.files import atomically
from folkgraph.workspace.workspace import Workspace

_Table = dict[str, Any]

#: The kinds of version 0.1. They have gained no group since, which a test checks.
_RELEASED_KINDS = ("nationality", "religion", "occupation", "gender", "generation")


def add_entities(ws: Workspace, names: Sequence[str]) -> list[Entity]:
    """Add groups or kinds of the catalogue, and return those that are new."""
    with _editing(ws) as (settings, table):
        known, before = known_entities(settings), resolve_entities(settings)
        try:
            ids = [id for name in names for id in expand(name, known)]
        except FolkgraphError as error:
            raise FolkgraphError(f"{error} (for a group of your own, pass --member or --adjective)") from None
        _allow(table, settings, ids)
        present = {*base_ids(settings), *settings.groups, *_ids(settings.add, known)}
        _extend(
            table, "add", [name for name in _as_written(names, known) if {*expand(name, known)} - present]
        )
    return [known[id] for id in dict.fromkeys(ids) if known[id] not in before]


def define_entity(ws: Workspace, name: str, group: GroupSettings) -> Entity:
    """Add a group of the user's own, or give more words to one that is known."""
    with _editing(ws) as (settings, table):
        known = find(name, known_entities(settings).values())
        if not (id := known.id if known else slug(name)):
            raise FolkgraphError(f"{name!r} holds no word to make an id of")
        _allow(table, settings, [id])
        written = table.setdefault("groups", {}).setdefault(id, {})
        for field, value in group.model_dump(exclude_defaults=True).items():
            if isinstance(value, tuple):
                _extend(written, field, value)
            else:
                written[field] = value
        return known_entities(EntitySettings.model_validate(table))[id]


def remove_entities(ws: Workspace, names: Sequence[str]) -> list[Entity]:
    """Leave groups or kinds out. A group of the user's own keeps its table, so it can be added again."""
    with _editing(ws) as (settings, table):
        known, before = known_entities(settings), resolve_entities(settings)
        ids = _ids(names, known)
        still_added = [name for name in settings.add if {*expand(name, known)} - ids]
        _replace(table, "add", still_added)
        present = {*base_ids(settings), *settings.groups, *_ids(still_added, known)}
        _extend(table, "remove", sorted(ids & present - _ids(settings.remove, known)))
    return [entity for entity in before if entity.id in ids]


def keep_release_groups(text: str) -> str:
    """A `folkgraph.toml` of version 0.1, rewritten to choose the groups that it chose then."""
    table = tomllib.loads(text).get("entities", {})
    if "base" in table:
        return text
    released = {id: entity for id, entity in catalogue().items() if entity.kind in _RELEASED_KINDS}
    for id, group in table.get("groups", {}).items():
        if id in catalogue() and id not in released:
            group["replace"] = True
    settings = EntitySettings.model_validate(table)
    now = known_entities(settings)
    then = {id: now[id] for id in (*released, *settings.groups)}
    for key in table.keys() & {"add", "remove"}:
        # The catalogue may since have gained the name, as with a user's own kind "region".
        if _ids(table[key], then) != _ids(table[key], now):
            table[key] = sorted(_ids(table[key], then))
    return with_table(text, "entities", table | {"base": "stereokg"})


@contextmanager
def _editing(ws: Workspace) -> Iterator[tuple[EntitySettings, _Table]]:
    """The settings as they are, and their table, which is saved if it is still valid."""
    if ws.given_settings is not None:
        raise FolkgraphError("this workspace was opened with settings of its own; choose its groups there")
    with ws.lock("settings"):
        settings = ws.reopened().settings.entities
        text = ws.settings_file.read_text(encoding="utf-8-sig") if ws.settings_file.exists() else ""
        table = tomllib.loads(text).get("entities", {})
        yield settings, table
        resolve_entities(EntitySettings.model_validate({"base": settings.base} | table))
        with atomically(ws.settings_file) as draft:
            draft.write_text(with_table(text, "entities", table), encoding="utf-8")


def _ids(names: Sequence[str], known: dict[str, Entity]) -> set[str]:
    return {id for name in names for id in expand(name, known)}


def _as_written(names: Sequence[str], known: dict[str, Entity]) -> Iterator[str]:
    """A group is written as its id, and a kind as the kind."""
    for name in names:
        first, *more = expand(name, known)
        yield known[first].kind if more else first


def _allow(table: _Table, settings: EntitySettings, ids: list[str]) -> None:
    known = known_entities(settings)
    removed = _ids(settings.remove, known)
    if removed.intersection(ids):
        _replace(table, "remove", sorted(removed.difference(ids)))


def _extend(table: _Table, key: str, values: Sequence[str]) -> None:
    for value in values:
        if value not in table.setdefault(key, []):
            table[key].append(value)


def _replace(table: _Table, key: str, values: list[str]) -> None:
    if not values:
        table.pop(key, None)
    else:
        table[key] = values
