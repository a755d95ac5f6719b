"""Writing RDF.

DuckDB spells out the Turtle a column at a time, so Python never sees a triple. Links stand apart from their
nodes, which saves every join. The other syntaxes are that Turtle, converted a batch at a time.
"""

import json
from collections.abc import Iterator
from importlib.metadata import version
from urllib.parse import quote

from pyoxigraph import RdfFormat, parse, serialize

from folkgraph.graph.exports.selection import Selection
from folkgraph.schema.graph import NODES
from folkgraph.schema.identifiers import digest
from folkgraph.schema.ontology import (
    ASSOCIATION,
    BASE,
    LINKS,
    OPPOSITE,
    PREFIXES,
    TRACED,
    described,
    exported,
    ontology,
    quoted,
    shapes,
    term,
)
from folkgraph.schema.tables import Node, Property, Relationship

_NEXT = " ;\n    "

# Turtle's string escapes include JSON's. A prefixed name is shorter than an IRI, but allows fewer characters.
_MACROS = rf"""
CREATE MACRO quoted(text) AS to_json(text)::STRING;
CREATE MACRO node(prefix, id) AS if(
    regexp_full_match(id, '\w[\w:]*'), prefix || ':' || id,
    '<{BASE}' || prefix || ':' || replace(url_encode(id), '%3A', ':') || '>'
);
"""
_LITERALS = {
    "STRING": "quoted({0})",
    "STRING[]": "nullif(array_to_string([quoted(item) FOR item IN {0}], ', '), '')",
    "INT64": "{0}::STRING",
    "BOOLEAN": "{0}::STRING",
    "DOUBLE": """if(isfinite({0}), '"' || {0} || '"^^xsd:double', NULL)""",
    "TIMESTAMP": """'"' || replace({0}::STRING, ' ', 'T') || 'Z"^^xsd:dateTime'""",
}
_DERIVATIONS = {
    "SUPPORTS": ("target", "prov:wasDerivedFrom", "source"),
    "FOUND_IN": ("source", "prov:wasQuotedFrom", "target"),
    "APPEARS_IN": ("source", "prov:wasQuotedFrom", "target"),
    "EVIDENCE_FOR": ("target", "prov:wasDerivedFrom", "source"),
    "DERIVED_FROM": ("source", "prov:wasDerivedFrom", "target"),
}


def turtle(selection: Selection) -> Iterator[bytes]:
    yield f"{PREFIXES}\n".encode()
    for part in _parts(selection):
        yield part.encode()


def n_triples(selection: Selection) -> Iterator[bytes]:
    return (_converted(part, RdfFormat.N_TRIPLES) for part in _parts(selection))


def json_ld(selection: Selection) -> Iterator[bytes]:
    """In expanded form, one array of node objects, which needs no context."""
    for number, part in enumerate(_parts(selection)):
        yield (b",\n" if number else b"[") + _converted(part, RdfFormat.JSON_LD)[1:-1]
    yield b"]\n"


def _converted(part: str, syntax: RdfFormat) -> bytes:
    triples = parse(PREFIXES + part, RdfFormat.TURTLE, lenient=True)
    return serialize(triples, format=syntax) or b""


def _parts(selection: Selection) -> Iterator[str]:
    yield _dataset(selection)
    selection.db.execute(_MACROS)
    # The links that an import insists on come last, so that it notices a file that was cut short.
    links = sorted(LINKS, key=lambda link: link.required)
    for sql in (*map(_nodes, NODES), *map(_links, links), _associations()):
        for rows in selection.batches(sql):
            yield "".join([text for (text,) in rows])
    yield f"\n{ontology()}{shapes()}"


def _dataset(selection: Selection) -> str:
    """What the export is, and how its graph was made."""
    provenance, about = selection.provenance, selection.about
    graph, build = f"<{BASE}graph:{selection.hash}>", f"<{BASE}build:{selection.hash}>"
    software = f"<{BASE}software:{version('folkgraph')}>"
    models = {
        f"<{BASE}model:{role}:{quote(str(name))}>": (role, str(name))
        for role, name in provenance["models"].items()
    }
    dataset = [
        "a dcat:Dataset, prov:Entity",
        f"dcterms:title {quoted(about.title)}",
        'dcterms:description "Each claim reports what posts say. None is asserted, and many are offensive."',
        f"dcterms:conformsTo <{BASE}ontology>",
        f"fg:claimCount {selection.claim_count}",
        f"fg:contentHash {quoted(selection.hash)}",
        f"prov:wasGeneratedBy {build}",
    ]
    if about.creator:
        dataset.append(f"dcterms:creator {quoted(about.creator)}")
    if about.license:
        licence = f"<{about.license_address}>" if about.license_address else quoted(about.license)
        dataset.append(f"dcterms:license {licence}")
    if selection.where:
        dataset += [f"prov:wasDerivedFrom {graph}", f"fg:filter {_json(selection.where)}"]
        graph = f"<{BASE}graph:{selection.hash}:{digest(_json(selection.where))}>"
    activity = [f"prov:wasAssociatedWith {software}", *(f"prov:used {model}" for model in models)]
    activity += [f"fg:{name} {_json(provenance[name])}" for name in ("settings", "funnel")]
    descriptions = [
        described(graph, *dataset),
        described(build, "a prov:Activity", *activity),
        described(software, "a prov:SoftwareAgent", f'rdfs:label "folkgraph {version("folkgraph")}"'),
    ]
    for model, (role, name) in models.items():
        descriptions.append(
            described(model, "a prov:Entity", f"rdfs:label {quoted(name)}", f"fg:role {quoted(role)}")
        )
    return "".join(descriptions)


def _json(value: object) -> str:
    return f"{quoted(json.dumps(value, ensure_ascii=False, sort_keys=True, default=str))}^^rdf:JSON"


def _nodes(node: Node) -> str:
    classes = f"fg:{node.name}, prov:Entity" if node.name in TRACED else f"fg:{node.name}"
    start = f"node('{node.name.lower()}', id), ' a {classes}'"
    return f"SELECT concat({start}, {_facts(exported(node))}, ' .\n\n') FROM {node.name}"


def _links(link: Relationship) -> str:
    ends = {
        "source": f"node('{link.source.lower()}', source)",
        "target": f"node('{link.target.lower()}', target)",
    }
    triples = [("source", term(link.type), "target"), *filter(None, [_DERIVATIONS.get(link.name)])]
    text = ", ".join(
        f"{ends[subject]}, ' {verb} ', {ends[object]}, ' .\n'" for subject, verb, object in triples
    )
    side = f"WHERE holds = {link.type != OPPOSITE}" if link.properties else ""
    return f"SELECT concat({text}) FROM {link.name} {side}"


def _associations() -> str:
    return f"""SELECT concat(
        '\n', node('association', source || ':' || target), ' a fg:Association',
        '{_NEXT}fg:ofEntity ', node('entity', source), '{_NEXT}fg:ofTerm ', node('term', target),
        {_facts(exported(ASSOCIATION))}, ' .\n'
    ) FROM ASSOCIATED_WITH"""


def _facts(properties: list[Property]) -> str:
    """SQL for each predicate with its object. That of a missing value is null, which `concat` skips."""
    return ", ".join(
        f"'{_NEXT}{term(property.name)} ' || " + _LITERALS[property.type].format(f'"{property.name}"')
        for property in properties
    )
