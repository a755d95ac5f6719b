"""Changing the entities in `folkgraph.toml`, and leaving the rest of it as its owner wrote it."""

import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from folkgraph.groups.catalogue import base_ids, find, known_entities, named_ids, resolve_entities, slug
from folkgraph.groups.toml_editing import with_table
from folkgraph.schema.entities import Entity
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.entities import EntitySettings, GroupSettings
from folkgraph.workspace.files import atomically
from folkgraph.workspace.workspace import Workspace

_Table = dict[str, Any]


def add_entities(ws: Workspace, names: Sequence[str]) -> list[Entity]:
    """Add groups or kinds of the catalogue, and return those that are new."""
    with _editing(ws) as (settings, table):
        known, before = known_entities(settings), resolve_entities(settings)
        try:
            named = [sorted(named_ids([name], settings)) for name in names]
        except FolkgraphError as error:
            raise FolkgraphError(f"{error} (for a group of your own, pass --member or --adjective)") from None
        ids = list(dict.fromkeys(id for its in named for id in its))
        _allow(table, settings, ids)
        present = {*base_ids(settings), *settings.groups, *named_ids(settings.add, settings)}
        # A group is written as its id, and a kind as the kind.
        _extend(
            table, "add", [known[its[0]].kind if its[1:] else its[0] for its in named if {*its} - present]
        )
    return [known[id] for id in ids if known[id] not in before]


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
        return known_entities(_edited(settings, table))[id]


def remove_entities(ws: Workspace, names: Sequence[str]) -> list[Entity]:
    """Leave groups or kinds out. A group of the user's own keeps its table, so it can be added again."""
    with _editing(ws) as (settings, table):
        before, ids = resolve_entities(settings), named_ids(names, settings)
        still_added = [name for name in settings.add if named_ids([name], settings) - ids]
        _replace(table, "add", still_added)
        present = {*base_ids(settings), *settings.groups, *named_ids(still_added, settings)}
        _extend(table, "remove", sorted(ids & present - named_ids(settings.remove, settings)))
    return [entity for entity in before if entity.id in ids]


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
        resolve_entities(_edited(settings, table))
        with atomically(ws.settings_file) as draft:
            draft.write_text(with_table(text, "entities", table), encoding="utf-8")


def _edited(settings: EntitySettings, table: _Table) -> EntitySettings:
    return EntitySettings.model_validate({"base": settings.base} | table)  # a preset may have chosen it


def _allow(table: _Table, settings: EntitySettings, ids: list[str]) -> None:
    removed = named_ids(settings.remove, settings)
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
