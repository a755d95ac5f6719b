"""Graphs that others published: StereoKG's triples, SeeGULL's rated stereotypes, and folkgraph's own RDF."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from folkgraph.graph.exports.rdf_import import RDF_SUFFIXES, read_rdf
from folkgraph.ingest.extraction.published import published_triple
from folkgraph.ingest.groups import Groups
from folkgraph.ingest.sources.records import plain_name
from folkgraph.ingest.sources.sheets import open_sheet, read_sheet, refuse
from folkgraph.ingest.sources.streams import Source
from folkgraph.ingest.verbalize import verbalize
from folkgraph.models.parser import Parser
from folkgraph.schema.catalogue import catalogue, default_entities, find, slug
from folkgraph.schema.entities import Entity
from folkgraph.schema.identifiers import digest, words
from folkgraph.schema.records import Extraction, Imported, Origin, Triple
from folkgraph.schema.settings.models import ModelSettings

_TRIPLE = ("subject", "predicate", "object")
_PAIR = ("identity", "attribute")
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


def read_published(
    path: Path, groups: Groups, skip: Callable[[str], None] = refuse, models: ModelSettings | None = None
) -> Iterator[Imported]:
    """Each statement of the file. A row that is none goes to `skip`, as a line that locates it."""
    if path.suffix.lower() in RDF_SUFFIXES:
        return read_rdf(path)
    source = Source(path)
    names = set(map(plain_name, open_sheet(source, {*_PAIR, *_TRIPLE}.__contains__).names))
    if names >= {*_TRIPLE, "support"}:
        raise source.error("a table of claims lacks their statements; import an export in Turtle instead")
    if names >= {*_PAIR}:
        return _seegull(source, groups, skip, Parser(models or ModelSettings()))
    return _stereokg(source, groups, skip)


def _no_graph(source: Source) -> Exception:
    return source.error(
        "it is not StereoKG's table (subject, predicate, object), SeeGULL's (identity, attribute) or RDF "
        f"({', '.join(RDF_SUFFIXES)}); for posts, use `folkgraph ingest`"
    )


def _stereokg(source: Source, groups: Groups, skip: Callable[[str], None]) -> Iterator[Imported]:
    chosen = _Names([*default_entities().values(), *groups.entities])
    others = _Names(catalogue().values())
    origins = _Origins("stereokg")
    about_groups: Counter[bool] = Counter()
    for row in read_sheet(source.path, _TRIPLE, headerless=True, skip=skip):
        subject, predicate, object = parts = [" ".join(row[name].split()) for name in _TRIPLE]
        sentence, named = " ".join(parts).strip(), chosen.last_in(subject)
        entity = named or chosen.last_in(sentence) or others.last_in(subject)
        if entity and words(subject) and words(predicate):
            about_groups[bool(named or others.last_in(subject))] += 1
            triple = published_triple(entity, subject, predicate, object)
            yield _imported(triple, sentence, origins.next(*parts))
        else:
            about_groups[False] += 1
            cause = "it is not a subject, a predicate and an object" if entity else "it names no known group"
            skip(f"{source.path}: row {row.number}: {cause}")
    if about_groups[True] <= about_groups[False]:  # any table of three columns would come this far
        raise _no_graph(source)


class _Names:
    """Finds groups as StereoKG's table names them: in any sense, and even run together ("exmuslims")."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        aliases = ((alias, entity.id) for entity in entities for alias in entity.aliases)
        # In lower case, "US" is a pronoun.
        self._ids = {alias.lower(): id for alias, id in aliases if len(alias) > 2}
        longest_first = sorted(self._ids, key=len, reverse=True)
        self._whole = re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")
        self._within = re.compile("|".join(re.escape(alias) for alias in longest_first if len(alias) > 4))

    def last_in(self, text: str) -> str | None:
        """The last group of a phrase is its head: "indian muslims" are Muslims."""
        found = self._whole.findall(text.lower()) or self._within.findall(text.lower())
        return self._ids[found[-1]] if found else None


def _seegull(
    source: Source, groups: Groups, skip: Callable[[str], None], parser: Parser
) -> Iterator[Imported]:
    pairs = list(_rated_pairs(source, skip))
    if not pairs:
        raise _no_graph(source)
    wordings = _wordings(sorted({attribute for _, attribute, _ in pairs}), parser)
    origins = _Origins("seegull")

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
        yield _imported(triple, f"{identity}: {attribute}", origin, json.dumps(votes))


def _rated_pairs(source: Source, skip: Callable[[str], None]) -> Iterator[tuple[str, str, _Votes]]:
    for row in read_sheet(source.path, _PAIR, _VOTES, skip=skip):
        identity, attribute = (
            " ".join(row["identity"].split()).strip(",. "),
            " ".join(row["attribute"].split()),
        )
        cells = {name: row[name] for name in _VOTES if name in row.cells}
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


def _imported(triple: Triple, sentence: str, origin: Origin, votes: str | None = None) -> Imported:
    return Imported(Extraction(triple, verbalize(triple), "imported"), sentence, origin, triple, votes)


class _Origins:
    """Names a row by its content and by how many equal rows came before it.

    A repeated row then adds support, while the same file again, in any order, adds nothing.
    """

    def __init__(self, platform: str) -> None:
        self._platform = platform
        self._seen: Counter[str] = Counter()

    def next(self, *content: object) -> Origin:
        self._seen[key := digest(*content)] += 1
        return Origin(f"{self._platform}:{key}-{self._seen[key]}", self._platform)
