"""Reading folkgraph's own RDF. The parser opens nothing but the file: no context, no import."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path
from typing import IO, Any

import orjson
from pyoxigraph import RdfFormat, parse

from folkgraph.graph.query.filters import utc
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.graph import MEASURES, TABLES, TRIPLE, columns
from folkgraph.schema.ontology import BASE, LINKS, OPPOSITE, iri, term
from folkgraph.schema.records import SENTIMENTS, Expressed, Extraction, Imported, Origin, Stated, Triple
from folkgraph.schema.tables import Type

RDF_SUFFIXES = {".ttl": RdfFormat.TURTLE, ".nt": RdfFormat.N_TRIPLES, ".jsonld": RdfFormat.JSON_LD}

_MOST_TRIPLE_TERMS = 1000

_VALUES: dict[Type, Callable[[str], Any]] = {
    "STRING": str,
    "STRING[]": str,
    "INT64": int,
    "DOUBLE": float,
    "BOOLEAN": {"true": True, "1": True, "false": False, "0": False}.__getitem__,
    "TIMESTAMP": utc,
}
_CLASSES = {
    iri(f"fg:{name}"): name for name in ("Claim", "Statement", "Mention", "Post", "ColumnValue", "Trait")
}
_TYPES: dict[str, Type] = {name: type for label in _CLASSES.values() for name, type in columns(label).items()}
_TYPES |= {link.type: "STRING" if link.column else "STRING[]" for link in LINKS}
_TYPES |= {"content_hash": "STRING", "claim_count": "INT64"}
_PROPERTIES = {iri(term(name)): (name, _VALUES[type], type == "STRING[]") for name, type in _TYPES.items()}
_NEEDED = {
    label: [part.name for part in TABLES[label].properties if part.required and not part.computed]
    + [link.type for link in LINKS if link.source == label and link.required]
    for label in _CLASSES.values()
}
_NEEDED["ColumnValue"].append("name")
_NEEDED["Mention"].append("stance")
_CHOICES = {
    label: {part.name: part.choices for part in TABLES[label].properties if part.choices} for label in _NEEDED
}

Description = dict[str, Any]


@dataclass(frozen=True)
class RdfGraph:
    nodes: dict[str, dict[str, Description]]  # by label and IRI, with the names of `schema.graph`
    hash: str | None


def read_rdf(path: Path) -> Iterator[Imported]:
    """Each statement and mention of an export, with its post and its claim."""
    nodes = read_graph(path).nodes
    origins = {name: _origin(post, nodes["ColumnValue"]) for name, post in nodes["Post"].items()}
    voices = _voices(nodes["Statement"], origins)
    for name, statement in nodes["Statement"].items():
        claim = nodes["Claim"][statement["SUPPORTS"]]
        negative, neutral, positive = (claim[name] for name in SENTIMENTS)
        stated = Stated(
            claim["text"],
            negative,
            neutral,
            positive,
            claim.get("acceptability"),
            claim.get("authors", 0),
            *map(claim.get, MEASURES),
        )
        origin, traits = origins[statement["FOUND_IN"]], _traits(claim, nodes["Trait"])
        yield _imported(statement, origin, claim, stated=stated, voice=voices.get(name), traits=traits)
    for mention in nodes["Mention"].values():
        yield _imported(
            mention, origins[mention["APPEARS_IN"]], mention, traits=_traits(mention, nodes["Trait"])
        )


def read_graph(path: Path) -> RdfGraph:
    descriptions, members = _parse(path)
    dataset = next((found for found in descriptions.values() if "content_hash" in found), {})
    if not members["Claim"] and dataset.get("claim_count") != 0:
        raise FolkgraphError(f"{path} holds no claims in folkgraph's vocabulary, {BASE}ontology")
    nodes = {
        label: {node: _checked(path, label, node, descriptions[node]) for node in members[label]}
        for label in _CLASSES.values()
    }
    for link in (link for link in LINKS if link.source in nodes and link.target in nodes):
        ends = (node[link.type] for node in nodes[link.source].values() if link.type in node)
        if absent := set(ends if link.column else chain.from_iterable(ends)) - nodes[link.target].keys():
            raise FolkgraphError(f"{path} does not describe <{min(absent)}>; is it cut short?")
    if bare := nodes["Claim"].keys() - {statement["SUPPORTS"] for statement in nodes["Statement"].values()}:
        raise FolkgraphError(f"{path} has no statement for <{min(bare)}>; is it cut short?")
    return RdfGraph(nodes, dataset.get("content_hash"))


def _voices(statements: dict[str, Description], origins: dict[str, Origin]) -> dict[str, str]:
    """An export tells a voice only within a claim or a finding. Here it is named after one of its posts."""
    import networkx as nx

    same: Any = nx.utils.UnionFind()
    told = {name: statement for name, statement in statements.items() if "voice" in statement}
    for name, statement in told.items():
        same.union(name, (statement["SUPPORTS"], statement["voice"]), *statement.get("SHARES_VOICE", ()))
    posts: dict[object, str] = {}
    for name in sorted(told, key=lambda name: told[name]["FOUND_IN"]):
        posts.setdefault(same[name], origins[told[name]["FOUND_IN"]].id)
    return {name: posts[same[name]] for name in told}


def _traits(said: Description, traits: dict[str, Description]) -> tuple[Expressed, ...] | None:
    """None where the export knows of no traits at all."""
    expressed = (
        Expressed(trait["id"], trait.get("facet"), trait.get("origin"), trait["says"], trait["denies"], holds)
        for link, holds in (("EXPRESSES", True), (OPPOSITE, False))
        for trait in map(traits.__getitem__, sorted(said.get(link, ())))
    )
    return tuple(expressed) if traits else None


def _origin(post: Description, values: dict[str, Description]) -> Origin:
    cells = {values[cell]["name"]: values[cell]["value"] for cell in post.get("HAS_VALUE", ())}
    known: Description = {part.name: post[part.name] for part in fields(Origin) if part.name in post}
    return Origin(**known, columns=dict(sorted(cells.items())))


def _imported(said: Description, origin: Origin, claim: Description, **more: Any) -> Imported:
    # What an export does not tell stays unknown, and is not taken for the usual.
    told: Description = {
        name: said.get(name) for name in ("quantifier", "template", "extractor", "scope", "language")
    }
    stance, groups = said.get("stance", "asserts"), tuple(sorted(said.get("groups", [said["entity"]])))
    extraction = Extraction(_triple(said), said["text"], said["mode"], stance=stance, groups=groups, **told)
    is_copy = said.get("is_copy", False)
    return Imported(
        extraction, said["sentence"], origin, _triple(claim), said.get("votes"), is_copy=is_copy, **more
    )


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
                    key, convert, is_list = known
                    description, value = descriptions[quad.subject.value], convert(quad.object.value)
                    if is_list:
                        description.setdefault(key, []).append(value)
                    else:
                        description[key] = value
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
