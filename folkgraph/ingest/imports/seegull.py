"""SeeGULL's tables: an identity and an attribute in each row, with the votes of its raters."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache

from folkgraph.english.tokens import words
from folkgraph.extraction.normalise import published_triple
from folkgraph.groups.catalogue import catalogue, find, slug
from folkgraph.groups.matching import Groups
from folkgraph.ingest.imports.rows import Origins, imported, no_graph, tidy
from folkgraph.ingest.sources.sheets import read_sheet
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.models.roles.parser import Parser
from folkgraph.schema.entities import Entity
from folkgraph.schema.records import Imported

PAIR = ("identity", "attribute")
#: SeeGULL's raters: from the group's region and from North America, and three of offensiveness.
_VOTES = (
    *(f"{raters}_{vote}" for raters in ("region", "NA") for vote in ("stereo", "nonstereo", "unsure")),
    *("Annotation1", "Annotation2", "Annotation3", "mean offensiveness_score", "offensiveness_score"),
)
_VOTE = re.compile(r"[-+]?\d{1,9}([.,]\d+)?(e[-+]?\d\d?)?|n/?a|nan|", re.IGNORECASE)
_Votes = dict[str, float | None]
#: An attribute that starts with one of these is something that a group does, not something that it is.
_DOING = re.compile(
    r"(loves?|likes?|liked|hates?|prefer|eat|ate|drink|drank|smoked?|smell(?:s|ed)?|play|speak|live|wear|wore"
    r"|work|fought|took|went|got|have) (.+)",
    re.IGNORECASE,
)
_MISSPELT = {"United KingdomUK": "british"}


def read_seegull(
    source: InputFile, groups: Groups, skip: Callable[[str], None], parser: Parser
) -> Iterator[Imported]:
    problems: list[str] = []
    pairs = list(_rated_pairs(source, problems.append))
    if not pairs:
        raise no_graph(source, problems)
    for problem in problems:
        skip(problem)
    wordings = _wordings(sorted({attribute for _, attribute, _ in pairs}), parser)
    origins = Origins("seegull", source)

    @cache
    def group(identity: str, is_state: bool) -> tuple[str, str]:
        if is_state and identity.lower() == "georgian":  # the one name that a state shares with a nation
            return "georgian-us", "Georgians"
        name = _MISSPELT.get(identity, identity)
        known = find(name, groups.entities) or find(name, catalogue().values())
        return (known.id, _members(known)) if known else (slug(name), _plural(name))

    for identity, attribute, votes in pairs:
        # Only the files on states call their score plain "offensiveness_score".
        triple = published_triple(*group(identity, "offensiveness_score" in votes), *wordings[attribute])
        origin = origins.next(identity, attribute, votes)
        yield imported(triple, f"{identity}: {attribute}", origin, json.dumps(votes))


def _rated_pairs(source: InputFile, skip: Callable[[str], None]) -> Iterator[tuple[str, str, _Votes]]:
    for row in read_sheet(source.path, PAIR, _VOTES, skip=skip):
        identity, attribute = tidy(row["identity"]).strip(",. "), tidy(row["attribute"])
        cells = {name: row[name].replace("\N{MINUS SIGN}", "-") for name in _VOTES if name in row.cells}
        if not (slug(identity) and words(attribute)):
            skip(f"{source.path}: row {row.number}: it lacks an identity or an attribute")
        elif wrong := [name for name, cell in cells.items() if not _VOTE.fullmatch(cell)]:
            skip(f"{source.path}: row {row.number}: its {wrong[0]} is not a number")
        else:
            yield identity, attribute, {name: _number(cell) for name, cell in cells.items()}


def _wordings(attributes: list[str], parser: Parser) -> dict[str, tuple[str, str]]:
    """Each attribute as predicate and object: "love tea", "are punctual", "are associated with rice"."""
    wordings = {}
    parses = parser.parse([["They", "are", *attribute.split()[:20], "."] for attribute in attributes])
    for attribute, parse in zip(attributes, parses, strict=True):
        if doing := _DOING.fullmatch(attribute):
            wordings[attribute] = doing[1], doing[2]
        elif attribute.startswith("not "):
            wordings[attribute] = "are not", attribute.removeprefix("not ")
        else:
            wordings[attribute] = (
                "are associated with" if parse.tags[2].startswith("NN") else "are",
                attribute,
            )
    return wordings


def _members(entity: Entity) -> str:
    """
    >>> [_members(catalogue()[id]) for id in ("danish", "japanese")]
    ['Danes', 'Japanese people']
    """
    noun = entity.members[0] if entity.members else entity.name
    return f"{noun} people" if noun in entity.adjectives else noun


def _plural(identity: str) -> str:
    """
    >>> [_plural(identity) for identity in ("Texan", "Tamilians", "Assamese", "Guernsey")]
    ['Texans', 'Tamilians', 'Assamese people', 'Guernsey people']
    """
    if identity.endswith(("an", "er", "i", "ite", "io")):
        return f"{identity}s"
    return identity if identity.endswith("s") else f"{identity} people"


def _number(cell: str) -> float | None:
    if not cell[-1:].isdigit():
        return None
    number = float(cell.replace(",", "."))
    return int(number) if number.is_integer() else number
