"""Filters, taken from the schema so that none is missed, against plain Python on both stores."""

import re

import pytest
from graphql import get_named_type
from hypothesis import given, settings
from hypothesis import strategies as st

from folkgraph.api.graphql.schema import SCHEMA
from folkgraph.graph.query import substrings
from folkgraph.graph.query.reader import Graph
from folkgraph.schema.graph import TABLES
from tests.api.client import data, respond
from tests.api.oracle import OF_POSTS, ROOTS, listed

KINDS = [name.removesuffix("Where") for name in SCHEMA.type_map if name.endswith("Where")]
TYPES = {part.name: part.type for table in TABLES.values() for part in table.properties}
LISTED = "(where: $w, first: 200) { totalCount nodes { id } }"
COLUMN_TESTS = [
    [{"name": "label", "eq": "joke"}],
    [{"name": "score", "gt": -0.5, "lte": 1}, {"name": "label", "in": ["earnest", "rude"]}],
    [{"name": "score"}],
    [{"name": "label", "lt": 1}],
]


def filters_of(kind):
    """Each field of a kind's filter but AND, OR and NOT, with its type's name and fields."""
    for name, field in SCHEMA.get_type(f"{kind}Where").fields.items():
        # What narrows a finding's counts is tested with findings.
        if not name.isupper() and not (kind == "Finding" and name in (*OF_POSTS, "groups")):
            type = get_named_type(field.type)
            yield name, type.name, type.fields


def examples(nodes, kind, name, operator):
    """Operands made from the values that the graph holds, middling ones first."""
    if name in ("trait", "finding") and kind != "Finding":
        return examples(nodes, name.title(), "id", operator)
    holder = kind if name in nodes[kind][0].values else "Post" if name in OF_POSTS else "Statement"
    values = [node.values[name] for node in nodes[holder] if node.values[name] is not None] or ["none"]
    values = sorted({word for value in values for word in value} if "includes" in operator else set(values))
    values = values[len(values) // 2 :] + values[: len(values) // 2]
    made = {
        "isNull": lambda _: [True, False],
        "in": lambda _: [values[:2], values[:1], values[1::2], []],
        "contains": lambda _: [*(value[1:4].upper() for value in values), ""],
        "startsWith": lambda _: [value[:2].upper() for value in values],
        "endsWith": lambda _: [value[-3:].upper() for value in values],
        "hasWords": lambda _: [" ".join(word[:3] for word in value.split()[::-1][:2]) for value in values],
        "includesAll": lambda _: [values[:1], values[:2], values[-1:] + values[:1], []],
        "eq": lambda _: [*values, None],
    }
    return made.get(operator, list)(values)


def check(service, nodes, kind, where):
    if kind in ROOTS:
        query = f"query($w: {kind}Where) {{ found: {ROOTS[kind]}{LISTED} }}"
        pairs = [(data(service, query, w=where)["found"], nodes[kind])]
    else:
        parent, field = ("Entity", "associations") if kind == "Association" else ("Claim", "traits")
        pairs = nested(service, nodes, parent, field, kind, where)
    compare(pairs, where)


def nested(service, nodes, parent, field, kind, where):
    selection = f"id found: {field}{LISTED}"
    answer = data(
        service, f"query($w: {kind}Where) {{ all: {ROOTS[parent]} {{ nodes {{ {selection} }} }} }}", w=where
    )
    found = {node["id"]: node["found"] for node in answer["all"]["nodes"]}
    return [(found[node.id], node.many[field]) for node in nodes[parent]]


def compare(pairs, where):
    for found, candidates in pairs:
        expected = listed(candidates, where)
        assert ([node["id"] for node in found["nodes"]], found["totalCount"]) == (expected, len(expected)), (
            where
        )


def form_of(service, kind, where):
    """Neo4j and DuckDB take long to plan, so conditions that differ only in a property count as one."""
    if service.store.name == "embedded" and service.graph().large_table:
        return repr(where)
    cypher = service.graph().condition(kind, "n", where, {})
    return re.sub(r"(?<=\.)\w+", lambda name: TYPES[name[0]], cypher)


@pytest.mark.parametrize("kind", KINDS)
def test_every_filter(service, nodes, kind):
    checked = set()
    for name, type, fields in filters_of(kind):
        if type.endswith("Where"):
            target = type.removesuffix("Where")
            wheres = [{}, {"id": {"in": [node.id for node in nodes[target][::2]]}}]
        elif type.endswith("RelationshipFilters"):
            target = type.removesuffix("RelationshipFilters")
            wheres = [{way: {"id": {"in": [node.id for node in nodes[target][::2]]}}} for way in fields]
        elif name == "column":
            wheres = COLUMN_TESTS
        else:
            wheres = [{operator: examples(nodes, kind, name, operator)[0]} for operator in fields]
        for where in (*({name: where} for where in wheres), {"NOT": {name: wheres[0]}}):
            form = form_of(service, kind, where)
            if form not in checked:
                checked.add(form)
                check(service, nodes, kind, where)


@st.composite
def wheres(draw, nodes, kind, depth=2):
    choices = [*filters_of(kind), *[(name, "", {}) for name in ("AND", "OR", "NOT")] * 4]
    if not depth:
        choices = [choice for choice in choices if choice[1].endswith("ScalarFilters")]
    where = {}
    for name, type, fields in draw(st.lists(st.sampled_from(choices), min_size=1, max_size=2)):
        if name.isupper():
            inner = wheres(nodes, kind, depth - 1)
            where[name] = draw(inner if name == "NOT" else st.lists(inner, max_size=2))
        elif name == "column":
            where[name] = draw(st.sampled_from(COLUMN_TESTS))
        elif type.endswith("Where"):
            where[name] = draw(wheres(nodes, type.removesuffix("Where"), depth - 1))
        else:
            operator = draw(st.sampled_from(list(fields)))
            if type.endswith("RelationshipFilters"):
                operands = wheres(nodes, type.removesuffix("RelationshipFilters"), depth - 1)
            else:
                operands = st.sampled_from(examples(nodes, kind, name, operator))
            where[name] = {operator: draw(operands)}
    return where


@given(st.data())
def test_any_combination(service, nodes, drawn):
    kind = drawn.draw(st.sampled_from(["Claim", "Claim", "Statement", *KINDS]))
    check(service, nodes, kind, drawn.draw(wheres(nodes, kind)))


@settings(max_examples=settings().max_examples // 2)
@given(st.data())
def test_any_combination_on_a_nested_list(service, nodes, drawn):
    lists = [
        ("Entity", "claims", "Claim"),
        ("Claim", "statements", "Statement"),
        ("Claim", "contradictions", "Claim"),
    ]
    parent, field, kind = drawn.draw(st.sampled_from(lists))
    where = drawn.draw(wheres(nodes, kind))
    compare(nested(service, nodes, parent, field, kind, where), where)


def texts(service, where):
    answer = data(service, "query($w: ClaimWhere) { claims(where: $w) { nodes { text } } }", w=where)
    return [claim["text"] for claim in answer["claims"]["nodes"]]


@pytest.mark.parametrize("verb", ["love", "loves", "Loved", "don't love", "rarely love"])
def test_a_predicate_matches_by_lemma_and_negated_tells_polarity_apart(service, verb):
    where = {"entity": {"eq": "German"}, "predicate": {"eq": verb}, "support": {"gte": 2}}
    assert texts(service, where) == [
        "Germans love bread.",
        "Germans love beer.",
        "Germans do not love small talk.",
    ]
    assert texts(service, where | {"negated": {"eq": True}}) == ["Germans do not love small talk."]


def test_not_keeps_claims_that_lack_the_value(service):
    assert "Germans rarely jaywalk." in texts(service, {"NOT": {"firstSeen": {"gte": "2000-01-01"}}})
    assert len(texts(service, {"NOT": {"cohMean": {"gte": 1}}})) == len(texts(service, {})) - 1


def test_a_time_with_a_zone_is_converted(service):
    [post] = data(service, "{ posts(first: 1, sort: [{created: ASC}]) { nodes { id created } } }")["posts"][
        "nodes"
    ]
    local = post["created"].replace("T12:30:00Z", "T14:30:00+02:00")
    query = "query($t: DateTime) { posts(where: {created: {eq: $t}}) { nodes { id created } } }"
    assert post in data(service, query, t=local)["posts"]["nodes"]
    assert "a time is written as" in respond(service, query, t="yesterday")["errors"][0]["message"]


def test_a_variable_that_is_not_given_filters_nothing(service):
    query = """query($e: String, $c: String, $n: Int) {
        claims(where: {entity: {eq: $e}, community: {eq: $c}, support: {gte: $n}}) { totalCount } }"""
    assert data(service, query, n=None)["claims"]["totalCount"] == len(texts(service, {}))


@pytest.mark.parametrize(
    "text", ["' OR true RETURN 1 //", "\\", "$p0", "%", ".*", "\0", "[1, 2]", '{"a": 1}']
)
def test_a_value_is_only_ever_text(service, text):
    for test in ("eq", "contains", "startsWith"):
        assert texts(service, {"object": {test: text}}) == []
    assert texts(service, {"object": {"in": [text, "[3]"]}}) == []


@pytest.mark.parametrize("few", [3, 200])
def test_rare_letters_find_the_same_claims_in_a_large_graph(service, nodes, few, monkeypatch):
    monkeypatch.setattr(Graph, "large_table", 0)
    monkeypatch.setattr(substrings, "FEW", few)
    # Some of these stand only across two claims' objects.
    run = "".join(claim.values["object"] for claim in nodes["Claim"])
    for letters in ("e", "BREAD", "no such", "é", *(run[start : start + 3] for start in range(0, 60, 2))):
        check(service, nodes, "Claim", {"object": {"contains": letters}})
    check(service, nodes, "Claim", {"AND": [{"text": {"contains": "love b"}}], "voices": {"gte": 2}})
    check(service, nodes, "Claim", {"NOT": {"object": {"contains": "bread"}}})
    assert 0 < len(substrings.few_candidates(service.graph(), {"object": {"contains": "bread"}})) <= few
