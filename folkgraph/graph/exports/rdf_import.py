"""Reading folkgraph's own RDF. The parser opens nothing but the file: no context, no import."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import orjson
from pyoxigraph import RdfFormat, parse

from folkgraph.graph.query.filters import utc
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.graph import TABLES, TRIPLE, columns
from folkgraph.schema.ontology import BASE, LINKS, iri, term
from folkgraph.schema.records import SENTIMENTS, Extraction, Imported, Origin, Stated, Triple
from folkgraph.schema.tables import Type

RDF_SUFFIXES = {".ttl": RdfFormat.TURTLE, ".nt": RdfFormat.N_TRIPLES, ".jsonld": RdfFormat.JSON_LD}

_MOST_TRIPLE_TERMS = 1000

_VALUES: dict[Type, Callable[[str], Any]] = {
    "STRING": str,
    "INT64": int,
    "DOUBLE": float,
    "BOOLEAN": {"true": True, "1": True, "false": False, "0": False}.__getitem__,
    "TIMESTAMP": utc,
}
_CLASSES = {iri(f"fg:{name}"): name for name in ("Claim", "Statement", "Post")}
_TYPES: dict[str, Type] = {name: type for label in _CLASSES.values() for name, type in columns(label).items()}
_TYPES |= {link.name: "STRING" for link in LINKS}
_TYPES |= {"content_hash": "STRING", "claim_count": "INT64"}
_PROPERTIES = {iri(term(name)): (name, _VALUES[type]) for name, type in _TYPES.items()}
_NEEDED = {
    label: [part.name for part in TABLES[label].properties if part.required and not part.computed]
    + [link.name for link in LINKS if link.source == label and link.required]
    for label in _CLASSES.values()
}
_CHOICES = {
    label: {part.name: part.choices for part in TABLES[label].properties if part.choices} for label in _NEEDED
}

Description = dict[str, Any]


@dataclass(frozen=True)
class RdfGraph:
    """Claims, statements and posts by their IRIs, with the names of `schema.graph`."""

    claims: dict[str, Description]
    statements: dict[str, Description]
    posts: dict[str, Description]
    hash: str | None


def read_rdf(path: Path) -> Iterator[Imported]:
    """Each statement of an export, with its post and its claim."""
    graph = read_graph(path)
    for statement in graph.statements.values():
        claim, post = graph.claims[statement["SUPPORTS"]], graph.posts[statement["FOUND_IN"]]
        said = statement["text"], statement["mode"], statement.get("quantifier"), statement.get("template")
        origin = Origin(post["id"], post["platform"], *map(post.get, ("community", "created", "url")))
        negative, neutral, positive = (claim[name] for name in SENTIMENTS)
        stated = Stated(
            claim["text"], negative, neutral, positive, claim.get("acceptability"), claim.get("authors", 0)
        )
        yield Imported(
            Extraction(_triple(statement), *said),
            statement["sentence"],
            origin,
            _triple(claim),
            statement.get("votes"),
            stated,
        )


def read_graph(path: Path) -> RdfGraph:
    descriptions, members = _parse(path)
    dataset = next((found for found in descriptions.values() if "content_hash" in found), {})
    if not members["Claim"] and dataset.get("claim_count") != 0:
        raise FolkgraphError(f"{path} holds no claims in folkgraph's vocabulary, {BASE}ontology")
    claims, statements, posts = (
        {node: _checked(path, name, node, descriptions[node]) for node in members[name]}
        for name in _CLASSES.values()
    )
    for statement in statements.values():
        for link, known in (("SUPPORTS", claims), ("FOUND_IN", posts)):
            if statement[link] not in known:
                raise FolkgraphError(f"{path} does not describe <{statement[link]}>; is it cut short?")
    if bare := claims.keys() - {statement["SUPPORTS"] for statement in statements.values()}:
        raise FolkgraphError(f"{path} has no statement for <{min(bare)}>; is it cut short?")
    return RdfGraph(claims, statements, posts, dataset.get("content_hash"))


def _parse(path: Path) -> tuple[dict[str, Description], dict[str, list[str]]]:
    descriptions: dict[str, Description] = defaultdict(dict)
    members: dict[str, list[str]] = defaultdict(list)
    is_a = iri("rdf:type")
    try:
        with path.open(encoding="utf-8-sig") as file:
            _refuse_nesting(path, file)
            quad: Any
            for quad in parse(file, RDF_SUFFIXES[path.suffix.lower()], base_iri=BASE):
                predicate = quad.predicate.value
                if known := _PROPERTIES.get(predicate):
                    descriptions[quad.subject.value][known[0]] = known[1](quad.object.value)
                elif predicate == is_a and (name := _CLASSES.get(quad.object.value)):
                    members[name].append(quad.subject.value)
    except UnicodeDecodeError:
        raise FolkgraphError(f"{path} is not valid RDF: it is not text in UTF-8") from None
    except SyntaxError as error:
        raise FolkgraphError(f"{path} is not valid RDF: {error.msg}") from None
    except (ValueError, KeyError, AttributeError, OverflowError):
        raise FolkgraphError(f"{path} has a value of the wrong type in {str(quad.triple)[:300]}") from None
    return descriptions, members


def _refuse_nesting(path: Path, file: IO[str]) -> None:
    """The parser's stack overflows on triples within triples, and its memory on JSON within JSON."""
    if RDF_SUFFIXES[path.suffix.lower()] == RdfFormat.JSON_LD:
        try:
            orjson.loads(file.read())  # which stops at a depth of 1,024
        except orjson.JSONDecodeError as error:
            raise SyntaxError(str(error)) from None
    elif sum(line.count("<<(") for line in file) > _MOST_TRIPLE_TERMS:
        raise SyntaxError(f"it has over {_MOST_TRIPLE_TERMS} triple terms")
    file.seek(0)


def _checked(path: Path, label: str, node: str, description: Description) -> Description:
    for name in _NEEDED[label]:
        if name not in description:
            raise FolkgraphError(f"{path}: <{node}> has no {term(name)}; is the file cut short?")
    for name, choices in _CHOICES[label].items():
        if name in description and description[name] not in choices:
            raise FolkgraphError(f"{path}: the {name} of <{node}> is not one of {', '.join(choices)}")
    return description


def _triple(node: Description) -> Triple:
    return Triple(*(node[part.name] for part in TRIPLE))
