"""The traits that a researcher adds. The ledger keeps them, and the next build assigns them."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import takewhile

import pyarrow.parquet as pq

from folkgraph.english.predicates import AUXILIARIES, is_adverb
from folkgraph.english.tokens import words
from folkgraph.english.verbalize import negate
from folkgraph.groups.catalogue import slug
from folkgraph.groups.matching import Groups, groups_of
from folkgraph.ingest.traits.catalogue import FACETS, Trait, catalogue
from folkgraph.ingest.traits.emergent import NO_FACET, PREFIX
from folkgraph.ingest.traits.subjects import predicate_of
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.workspace import Workspace

MAX_WORDINGS = 100
MAX_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class ListedTrait:
    id: str
    facet: str
    origin: str  # catalogue, emergent or own
    says: str
    denies: str


def _listed(trait: Trait, origin: str) -> ListedTrait:
    return ListedTrait(trait.id, trait.facet, origin, trait.says, trait.denies)


def defined_traits(own: Sequence[Trait]) -> list[ListedTrait]:
    return [*(_listed(each, "own") for each in own), *(_listed(each, "catalogue") for each in catalogue())]


def own_traits(ws: Workspace) -> list[Trait]:
    with ws.ledger.read() as db:
        rows = db.execute("SELECT * FROM own_traits ORDER BY id").fetchall()
    return [Trait(*row[:4], *(tuple(json.loads(wordings)) for wordings in row[4:])) for row in rows]


def all_traits(ws: Workspace) -> list[ListedTrait]:
    """With those of the last build that emerged or were imported."""
    build = ws.build_folder()
    built = pq.read_table(build / "traits.parquet").to_pylist() if build else []
    defined = defined_traits(own_traits(ws))
    ids = {trait.id for trait in defined}
    return [*defined, *(ListedTrait(**row) for row in built if row["id"] not in ids)]


def add_trait(
    ws: Workspace,
    says: str,
    examples: Sequence[str] = (),
    opposites: Sequence[str] = (),
    denies: str | None = None,
    facet: str | None = None,
) -> ListedTrait:
    """Each wording is a sentence about any group, or only its predicate. The same `says` replaces a trait."""
    if len(examples) + len(opposites) > MAX_WORDINGS:
        raise FolkgraphError(f"a trait takes at most {MAX_WORDINGS} examples and opposites")
    if (facet := facet or NO_FACET) not in (*FACETS, NO_FACET):
        raise FolkgraphError(f"unknown facet {facet!r}: it is one of {', '.join(FACETS)}")
    groups = groups_of(ws.settings)
    says = _predicate(says, groups)
    denies = _predicate(denies, groups) if denies else _denial(says)
    sides = [
        tuple(dict.fromkeys(_predicate(each, groups) for each in side)) for side in (examples, opposites)
    ]
    if both := {says, *sides[0]} & {denies, *sides[1]}:
        raise FolkgraphError(f"“{min(both)}” cannot both say the trait and deny it")
    trait = Trait(_id(says), facet, says, denies, *sides)
    if same := next((each for each in catalogue() if each.says == says), None):
        raise FolkgraphError(f"the catalogue has “{says}” already, as the trait {same.id}")
    with ws.ledger.write() as db:
        db.execute(
            "INSERT OR REPLACE INTO own_traits VALUES (:id, :facet, :says, :denies, :examples, :opposites)",
            asdict(trait) | {"examples": json.dumps(sides[0]), "opposites": json.dumps(sides[1])},
        )
    return _listed(trait, "own")


def remove_trait(ws: Workspace, id: str) -> None:
    """Its corrections go with it."""
    with ws.ledger.write() as db:
        if not db.execute("DELETE FROM own_traits WHERE id = ?", [id]).rowcount:
            if id.startswith(PREFIX) or any(trait.id == id for trait in catalogue()):
                raise FolkgraphError(f"only a trait of your own can be removed, and {id} is none")
            raise unknown("trait", id, [own for (own,) in db.execute("SELECT id FROM own_traits")])
        db.execute("DELETE FROM corrections WHERE trait = ?", [id])


def _predicate(wording: str, groups: Groups) -> str:
    if len(wording) > MAX_CHARACTERS:
        raise FolkgraphError(f"a trait's wording has at most {MAX_CHARACTERS} characters")
    if not words(said := predicate_of(" ".join(wording.split()), groups)):
        raise FolkgraphError(f"“{wording}” says nothing of a group: write it like “queue patiently”")
    written = re.search(re.escape(said) + r"\b", wording, re.IGNORECASE)  # for the capitals of names
    return said[:1] + written[0][1:] if written else said


def _denial(says: str) -> str:
    """
    >>> [_denial(says) for says in ("queue patiently", "have seen it all", "often tip well")]
    ['do not queue patiently', 'have not seen it all', 'often do not tip well']
    """
    spoken = says.split()
    verb = len(list(takewhile(lambda word: word in AUXILIARIES or is_adverb(word), spoken))) + 1
    denial = " ".join([negate(" ".join(spoken[:verb])), *spoken[verb:]])
    if denial == says or spoken[0] == "their":
        raise FolkgraphError(f"give the other side of “{says}” too, with --denies")
    return denial


def _id(says: str) -> str:
    """The prefix keeps it apart from every trait that a later catalogue may bring."""
    return f"own-{slug(says.removeprefix('are ')) or digest(says)}"
