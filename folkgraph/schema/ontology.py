"""The graph in RDF: its names, its ontology and its SHACL shapes, all derived from `schema.graph`.

A node label is a class and a property keeps its name, in camel case. A claim's subject, predicate and
object are literals that describe it, so no triple states what a claim says.
"""

import json
from collections.abc import Iterator
from dataclasses import replace

from folkgraph.schema.graph import NODES, RELATIONSHIPS, TABLES
from folkgraph.schema.tables import Node, Property, Relationship, Type

BASE = "urn:folkgraph:"

#: A triple "group, associated with, word" would read as a fact about the group, and has no room for scores.
ASSOCIATION = Node(
    "Association",
    "How strongly a word goes with what is said about a group.",
    TABLES["ASSOCIATED_WITH"].properties,
)
CLASSES = (*NODES, ASSOCIATION)
_SIDED = tuple(link for link in RELATIONSHIPS if link.type == "EXPRESSES")
#: An RDF link has no properties, so where the trait does not hold it has a name of its own.
OPPOSITE = "EXPRESSES_OPPOSITE"
LINKS = (
    *(link for link in RELATIONSHIPS if not link.properties or link in _SIDED),
    *(replace(link, shares=OPPOSITE, help="A trait whose opposite it says.") for link in _SIDED),
)
_ASSOCIATION_LINKS = tuple(
    Relationship(f"OF_{target.upper()}", "Association", target, help, column=end, required=True)
    for end, target, help in (("source", "Entity", "The group."), ("target", "Term", "The word."))
)

NAMESPACES = {
    "fg": f"{BASE}ontology#",
    "shape": f"{BASE}shapes#",
    **{node.name.lower(): f"{BASE}{node.name.lower()}:" for node in CLASSES},
    "dcat": "http://www.w3.org/ns/dcat#",
    "dcterms": "http://purl.org/dc/terms/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "sh": "http://www.w3.org/ns/shacl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
PREFIXES = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in NAMESPACES.items())

DATATYPES: dict[Type, str] = {
    "STRING": "xsd:string",
    "STRING[]": "xsd:string",
    "INT64": "xsd:integer",
    "DOUBLE": "xsd:double",
    "BOOLEAN": "xsd:boolean",
    "TIMESTAMP": "xsd:dateTime",
}

#: The classes that are a `prov:Entity` as well.
TRACED = ("Claim", "Statement", "Mention", "Post", "Finding", "Hypothesis")

_STANDARD = {"id": "dcterms:identifier", "name": "rdfs:label"}
_RENAMED = _STANDARD | {"mentions": "fg:mentionCount"}  # fg:mentions is the relationship
_DATASET = {
    "contentHash": ("xsd:string", "The hash of the whole graph's content, to cite."),
    "filter": ("rdf:JSON", "The filter that chose the claims of this export."),
    "settings": ("rdf:JSON", "The settings that the graph was built with."),
    "funnel": ("rdf:JSON", "How many posts, sentences and claims there were, and why the rest were dropped."),
    "role": ("xsd:string", "What a model was used for."),
}


def term(name: str) -> str:
    """The prefixed name of a property or a relationship.

    >>> term("first_seen"), term("HAS_OBJECT"), term("name")
    ('fg:firstSeen', 'fg:hasObject', 'rdfs:label')
    """
    first, *rest = name.lower().split("_")
    return _RENAMED.get(name) or f"fg:{first}{''.join(map(str.title, rest))}"


def iri(prefixed: str) -> str:
    prefix, _, local = prefixed.partition(":")
    return NAMESPACES[prefix] + local


def quoted(text: str) -> str:
    """A string in Turtle, whose escapes include JSON's."""
    return json.dumps(text, ensure_ascii=False)


def described(subject: str, *facts: str) -> str:
    """A subject with its predicates and objects, in Turtle."""
    return f"{subject} " + " ;\n    ".join(facts) + " .\n\n"


def exported(node: Node) -> list[Property]:
    """A node's properties, less those that only serve queries."""
    return [property for property in node.properties if property.exported]


def ontology() -> str:
    return "".join(_definitions())


def shapes() -> str:
    return "".join(map(_shape, CLASSES))


def _definitions() -> Iterator[str]:
    purpose = "Describes what posts claim about social groups. A claim is reported, never asserted."
    yield described(f"<{BASE}ontology>", "a owl:Ontology", 'rdfs:label "folkgraph"', _comment(purpose))
    for node in CLASSES:
        parent = ["rdfs:subClassOf prov:Entity"] if node.name in TRACED else []
        yield described(f"fg:{node.name}", "a owl:Class", _comment(node.help), *parent)
    for link in (*LINKS, *_ASSOCIATION_LINKS):
        ends = [f"rdfs:range fg:{link.target}"]
        if sum(other.type == link.type for other in LINKS) < 2:  # two domains would mean both at once
            ends.append(f"rdfs:domain fg:{link.source}")
        yield described(term(link.type), "a owl:ObjectProperty", _comment(link.help), *ends)
    # Several classes may have a property of one name, so it has a comment for each and no domain.
    uses: dict[tuple[str, str], list[str]] = {}
    for node in CLASSES:
        for property in exported(node):
            if property.name not in _STANDARD:
                key = term(property.name), DATATYPES[property.type]
                uses.setdefault(key, []).append(f"{node.name}: {property.help}")
    uses |= {(f"fg:{name}", datatype): [help] for name, (datatype, help) in _DATASET.items()}
    for (name, datatype), helps in uses.items():
        yield described(name, "a owl:DatatypeProperty", f"rdfs:range {datatype}", *map(_comment, helps))


def _shape(node: Node) -> str:
    rules = {property.name: _rules(property) for property in exported(node)}
    for link in (*LINKS, *_ASSOCIATION_LINKS):
        if link.source == node.name:
            rules[link.type] = [
                *_counts(link.type, link.required, single=bool(link.column)),
                f"sh:class fg:{link.target}",
            ]
    if node.name == "Claim":
        rules["evidence"] = ["sh:path prov:wasDerivedFrom", "sh:class fg:Statement", "sh:minCount 1"]
    # Named, since blank nodes would make two exports of one graph differ.
    parts = {f"shape:{node.name}-{name}": facts for name, facts in rules.items()}
    whole = ["a sh:NodeShape", f"sh:targetClass fg:{node.name}", *(f"sh:property {part}" for part in parts)]
    return described(f"shape:{node.name}", *whole) + "".join(
        described(part, *facts) for part, facts in parts.items()
    )


def _counts(name: str, required: bool, single: bool) -> list[str]:
    return [f"sh:path {term(name)}", *["sh:minCount 1"] * required, *["sh:maxCount 1"] * single]


def _rules(property: Property) -> list[str]:
    rules = [
        *_counts(property.name, property.required, property.type != "STRING[]"),
        f"sh:datatype {DATATYPES[property.type]}",
    ]
    if property.type == "INT64" or property.probability:
        rules.append("sh:minInclusive 0")
    if property.probability:
        rules.append("sh:maxInclusive 1")
    if property.choices:
        rules.append(f'sh:pattern "^({"|".join(property.choices)})$"')
    return rules


def _comment(text: str) -> str:
    return f"rdfs:comment {quoted(text)}"
