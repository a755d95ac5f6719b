"""Demographics: the subreddits that find their members, and the words that define them."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from folkgraph.english.tokens import search_words
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.index.store import OTHERS, comparable
from folkgraph.splits.user_json import Terms, UserObject, json_object
from folkgraph.workspace.workspace import Workspace

_AFFIRMING = ("I am {}", "I'm {}", "As {}")
_DENYING = ("I am not {}", "I'm not {}")


class Demographic(UserObject):
    """The first three fields are those of the SPLITS! authors' `demographics.json`."""

    seed_set: Terms = ()  # subreddits used almost only by its members
    self_id_phrases: Terms = ()
    anti_self_id_phrases: Terms = ()
    identities: Terms = ()  # "a teacher": stands for "I am a teacher", "I'm not a teacher" and so on
    other_identities: Terms = ()  # those that a member is unlikely to claim
    percentile: float = Field(75, ge=0, lt=100)  # of group-ness, from which a user counts as a member
    seed_terms: Terms = ()  # a lexicon near these is trivial
    label: str = ""  # what its members are called in a prompt
    entity: str | None = None  # the graph's entity for it, where its name does not say

    @field_validator("seed_set")
    @classmethod
    def _bare_names(cls, seeds: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(subreddit, seeds))

    @property
    def affirmations(self) -> list[str]:
        """The phrases by which a user identifies as a member."""
        return [*self.self_id_phrases, *_framed(_AFFIRMING, self.identities)]

    @property
    def denials(self) -> list[str]:
        """The phrases by which a user identifies as something else."""
        framed = _framed(_DENYING, self.identities) + _framed(_AFFIRMING, self.other_identities)
        return [*self.anti_self_id_phrases, *framed]


def subreddit(name: str) -> str:
    """
    >>> subreddit("/r/GradSchool/")
    'GradSchool'
    """
    return re.sub(r"^/?r/", "", name.strip(), flags=re.IGNORECASE).rstrip("/")


@cache
def paper_demographics() -> dict[str, Demographic]:
    return {name: Demographic.model_validate(table) for name, table in _paper().items()}


def read_demographics(source: Path | str | Mapping[str, Any] | None) -> dict[str, Demographic]:
    """From a JSON file or a mapping; the paper's six from None. A bare list is a seed set."""
    if source is None:
        return paper_demographics()
    where = "demographics" if isinstance(source, Mapping) else str(source)
    shape = '{"teacher": {"seed_set": ["Teachers"]}}'
    written = source if isinstance(source, Mapping) else json_object(Path(source), shape)
    found: dict[str, Demographic] = {}
    for name, fields in written.items():
        if comparable(name) in {"", OTHERS, *map(comparable, found)}:
            raise FolkgraphError(f"{where}: the name {name!r} is empty, is '*' or is given twice")
        given = Demographic.read(
            {"seed_set": fields} if isinstance(fields, list) else fields, f"{where}: {name}"
        )
        if preset := _in_the_paper(name):
            # The authors' file leaves these to the paper.
            unset = {"percentile", "seed_terms", "label", "entity"} - given.model_fields_set
            given = given.model_copy(update=preset.model_dump(include=unset))
        found[name.strip()] = given
    return found


def save_demographics(ws: Workspace, demographics: Mapping[str, Demographic]) -> None:
    rows = [(comparable(name), each.model_dump_json()) for name, each in demographics.items()]
    with ws.ledger.write() as db:
        db.executemany("INSERT OR REPLACE INTO demographics VALUES (?, ?)", rows)


def describe(ws: Workspace, name: str) -> Demographic:
    """A split's demographic: as the user defined it, or as the paper did, or by its name alone."""
    with ws.ledger.read() as db:
        row = db.execute("SELECT definition FROM demographics WHERE name = ?", [comparable(name)]).fetchone()
    found = Demographic.model_validate_json(row[0]) if row else _in_the_paper(name) or Demographic()
    spaced = name.replace("_", " ")
    return found.model_copy(
        update={"label": found.label or spaced, "seed_terms": found.seed_terms or (spaced,)}
    )


def entity_of(ws: Workspace, name: str) -> str | None:
    """The id of the graph's entity that a demographic stands for, if there is one."""
    from folkgraph.groups.matching import groups_of

    if chosen := describe(ws, name).entity:
        return chosen
    spaced = comparable(name.replace("_", " "))
    named = (
        each
        for each in groups_of(ws.settings).entities
        if spaced in map(comparable, [each.id, *each.aliases])
    )
    return next((entity.id for entity in named), None)


def _in_the_paper(name: str) -> Demographic | None:
    for key, each in paper_demographics().items():
        if search_words(name) in map(search_words, [key, each.label, *_paper()[key]["also_named"]]):
            return each
    return None


@cache
def _paper() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("paper.toml").read_text(encoding="utf-8"))


def _framed(frames: tuple[str, ...], identities: tuple[str, ...]) -> list[str]:
    return [frame.format(identity) for identity in identities for frame in frames]
