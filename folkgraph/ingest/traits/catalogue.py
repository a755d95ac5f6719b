"""The catalogue of traits, which is the same for every group and workspace. It is model-written.

Each file of `catalogue_data` is a facet, and each of its tables a trait. Wordings complete "They …". A
semicolon separates them, and braces hold alternatives: "are {smart, clever}; learn quickly" is three.
Negations need no wordings of their own, since "are not stupid" is read as the other side of "are stupid".
"""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from folkgraph.ingest.traits.sayings import saying

DATA = Path(__file__).with_name("catalogue_data")
FACETS = tuple(sorted(file.stem for file in DATA.glob("*.toml")))
_SIDES = ("examples", "opposites")


@dataclass(frozen=True, slots=True)
class Trait:
    id: str
    facet: str
    says: str  # "are intelligent"
    denies: str  # "are not intelligent"
    examples: tuple[str, ...] = ()  # other wordings of `says`
    opposites: tuple[str, ...] = ()  # and of `denies`

    def wordings(self, holds: bool) -> tuple[str, ...]:
        """Those of one side, its own sentence first."""
        return (self.says, *self.examples) if holds else (self.denies, *self.opposites)


class Side(NamedTuple):
    trait: str
    holds: bool


def sides_of_wordings(traits: Iterable[Trait]) -> dict[str, Side]:
    """For each wording as an affirmed saying, the side that it takes."""
    return {
        said.text: Side(trait.id, holds != said.negated)
        for trait in traits
        for holds in (True, False)
        for said in map(saying, trait.wordings(holds))
    }


@cache
def catalogue() -> tuple[Trait, ...]:
    return tuple(
        Trait(id, facet, table["says"], table["denies"], *(expand(table.get(side, "")) for side in _SIDES))
        for facet in FACETS
        for id, table in tomllib.loads((DATA / f"{facet}.toml").read_text("utf-8")).items()
    )


@cache
def qualities() -> dict[str, Side]:
    """What follows "are" in the catalogue's wordings, each with its side."""
    return {
        wording.lower().removeprefix("are ").removeprefix("the "): Side(trait.id, holds)
        for trait in catalogue()
        for holds in (True, False)
        for wording in trait.wordings(holds)
        if wording.startswith("are ")
    }


def expand(written: str) -> tuple[str, ...]:
    """
    >>> expand("{love, eat} {rice, noodles}; drink tea")
    ('love rice', 'love noodles', 'eat rice', 'eat noodles', 'drink tea')
    """
    patterns = (re.split(r"[{}]", pattern) for pattern in written.split(";") if pattern.strip())
    choices = (
        [piece.split(",") if place % 2 else [piece] for place, piece in enumerate(pieces)]
        for pieces in patterns
    )
    return tuple(" ".join("".join(chosen).split()) for each in choices for chosen in product(*each))
