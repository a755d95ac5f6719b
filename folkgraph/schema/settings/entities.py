"""The [entities] table."""

import re
from typing import Literal

from pydantic import Field, field_validator

from folkgraph.schema.settings.section import Section


class GroupSettings(Section):
    """A table [entities.groups.ID]: a group of your own, or more words for one of the catalogue."""

    name: str | None = None
    """Its caption. By default, the first of its words."""

    kind: str | None = None
    """Such as nationality or occupation. By default, group."""

    mask: str | None = None
    """The type that stands for it where its name must be hidden. By default, that of its kind."""

    members: tuple[str, ...] = ()
    """Plural nouns for its members: "Bavarians"."""

    singulars: tuple[str, ...] = ()
    """Nouns for one member: "Bavarian"."""

    adjectives: tuple[str, ...] = ()
    """Words that make subgroups, as in "Bavarian" men and "Bavarian" food."""

    modifiers: tuple[str, ...] = ()
    """Everyday adjectives, which name it only before a noun for people: "alpine" villagers."""

    names: tuple[str, ...] = ()
    """Names of the place or the faith itself: "Bavaria"."""

    narrower: tuple[str, ...] = ()
    """Those of its words that name only a part of it, and so are another subject: "Upper Bavarians"."""

    other_senses: tuple[str, ...] = ()
    """Phrases in which its words mean something else: "Bavarian cream"."""

    subreddits: tuple[str, ...] = ()
    """The communities that `mine reddit` searches for it."""


class EntitySettings(Section):
    """The groups that claims are collected about: a base, and those named here."""

    base: Literal["catalogue", "stereokg", "none", "version-0.1"] = "catalogue"
    """The groups to start from: the whole catalogue, StereoKG's ten, or none. A workspace that version 0.1
    made has `version-0.1`: the ten, with kinds and names meaning what they did then."""

    add: tuple[str, ...] = ()
    """Groups of the catalogue ("korean"), or whole kinds ("religion")."""

    remove: tuple[str, ...] = ()
    """Groups or kinds to leave out. It wins over `add` and `groups`."""

    groups: dict[str, GroupSettings] = Field(default_factory=dict)
    """Groups of your own, and more words for those of the catalogue, by id."""

    @field_validator("groups")
    @classmethod
    def _have_plain_ids(cls, groups: dict[str, GroupSettings]) -> dict[str, GroupSettings]:
        for id in groups:
            if id != id.lower() or not re.fullmatch(r"\w[\w-]*", id):
                raise ValueError(f"the id {id!r} may hold only lower-case letters, digits and hyphens")
        return groups
