"""Every field of the graph's schema, and how many queries it takes."""

import json
from collections import Counter
from contextlib import closing

import pytest
from graphql import (
    ExecutionContext,
    execute,
    get_introspection_query,
    get_named_type,
    is_leaf_type,
    parse,
)

from folkgraph.api.graphql.compiled import compile_operation, run_compiled
from folkgraph.api.graphql.context import Context
from folkgraph.api.graphql.schema import SCHEMA
from folkgraph.api.service import Service
from folkgraph.graph.query.reader import Graph
from folkgraph.schema.graph import NODES
from tests.api.client import ask, data, respond
from tests.api.graphs import BREAD, PUNCTUAL
from tests.api.oracle import ROOTS, listed

EXAMPLE = """
{ claims(where: {entity: {eq: "german"}, predicate: {eq: "love"}, support: {gte: 2}},
         sort: [{support: DESC}], first: 20) {
    totalCount
    nodes { id subject predicate object negated text support sentiment
            statements(first: 3) { nodes { sentence post { community url } } } } }
  entity(id: "german") { claimCount associations(first: 10) { nodes { term count pmi alpha z } } } }
"""
#: For the fields that cannot be asked without.
ARGUMENTS = {
    ("Query", "claim"): f'(id: "{BREAD.id}")',
    ("Query", "entity"): '(id: "german")',
    ("Query", "concept"): '(id: "none")',
    ("Query", "trait"): '(id: "polite")',
    ("Query", "finding"): f'(id: "{PUNCTUAL}", where: {{source: {{eq: "forum.csv"}}}})',
    ("Query", "job"): '(id: "none")',
    ("Query", "search"): '(query: "lov")',
    ("Query", "compare"): '(a: {entity: {eq: "german"}}, b: {community: {eq: "travel"}})',
    ("ComparisonSide", "claims"): '(term: "love")',
}
WITHOUT_A_STORE = {"evidence"}
NODE_TYPES = {node.name for node in NODES}


def everything(type, hops):
    """A selection of all of a type's fields, which goes `hops` nodes deep and then takes only ids."""
    if type.name in NODE_TYPES and hops == 0:
        return "{ id }"
    return "{ " + " ".join(field(type, name, hops - (type.name in NODE_TYPES)) for name in type.fields) + " }"


def field(parent, name, hops):
    definition = parent.fields[name]
    arguments = ARGUMENTS.get((parent.name, name), "")
    type = get_named_type(definition.type)
    return (
        f"{name}{arguments} {'' if is_leaf_type(type) else everything(type, 0 if name == 'edges' else hops)}"
    )


@pytest.mark.parametrize("name", [name for name in SCHEMA.query_type.fields if name not in WITHOUT_A_STORE])
def test_both_stores_answer_every_field_alike(embedded, neo4j, name):
    query = f"{{ {field(SCHEMA.query_type, name, 1)} }}"
    ours, theirs = data(embedded, query), data(neo4j, query)
    if name == "status":
        assert (ours[name].pop("store"), theirs[name].pop("store")) == ("embedded", "neo4j")
    assert ours == theirs


@pytest.mark.parametrize("kind", ROOTS)
def test_properties_and_links_are_the_published_ones(service, nodes, kind):
    first = nodes[kind][0]
    stored = [
        name for name in first.values if name not in ("topClaims", "topVoiced", "firstStatements", "post")
    ]
    links = [f"{name} {{ id }}" for name in first.one]
    links += [f"{name}(first: 50) {{ totalCount nodes {{ id }} }}" for name in first.many]
    found = data(service, f"{{ all: {ROOTS[kind]} {{ nodes {{ {' '.join(stored + links)} }} }} }}")["all"][
        "nodes"
    ]
    assert {node["id"]: node for node in found} == {
        node.id: {name: node.values[name] for name in stored}
        | {name: other and {"id": other.id} for name, other in node.one.items()}
        | {
            name: {"totalCount": len(others), "nodes": [{"id": id} for id in listed(others)]}
            for name, others in node.many.items()
        }
        for node in nodes[kind]
    }


def test_the_example_of_the_manual(service):
    answer = data(service, EXAMPLE)
    best = answer["claims"]["nodes"][0]
    assert (answer["claims"]["totalCount"], answer["entity"]["claimCount"]) == (3, 9)
    assert (best["text"], best["support"], best["sentiment"]) == ("Germans love bread.", 5, "positive")
    assert [statement["post"]["url"][:20] for statement in best["statements"]["nodes"]] == [
        "https://example.org/"
    ] * 3
    scores = [term["z"] for term in answer["entity"]["associations"]["nodes"]]
    assert scores == sorted(scores, reverse=True) and len(scores) == 10


def test_the_id_of_any_member_triple_finds_the_claim(service, nodes):
    [other] = {node.values["triple"] for node in nodes["Statement"] if node.values["object"] == "their bread"}
    query = "query($id: ID!) { claim(id: $id) { id } }"
    assert other != BREAD.id
    assert [data(service, query, id=id)["claim"] for id in (other, "none")] == [{"id": BREAD.id}, None]


def test_aliases_fragments_and_directives_keep_their_meaning(service):
    query = """query($no: Boolean!) { entity(id: "german") {
        one: claims(first: 1) { nodes { words: text id @include(if: $no) } nodes { ...Rest } }
        other: claims(first: 1, where: {negated: {eq: true}}) { edges { node { ... on Claim { text } } } } } }
      fragment Rest on Claim { __typename a: about { name } b: about { kind } }"""
    one = {
        "words": "Germans love bread.",
        "__typename": "Claim",
        "a": {"name": "German"},
        "b": {"kind": "nationality"},
    }
    assert data(service, query, no=False)["entity"] == {
        "one": {"nodes": [one]},
        "other": {"edges": [{"node": {"text": "Germans do not love small talk."}}]},
    }


def test_sentiment_shares(service):
    query = """{ entities(where: {id: {in: ["german", "hindu"]}}) { nodes {
        all: sentimentShares { sentiment count share low high }
        repeated: sentimentShares(where: {support: {gte: 2}}) { count } } } }"""
    german, hindu = data(service, query)["entities"]["nodes"]
    positive = {"sentiment": "positive", "count": 4, "share": 4 / 9, "low": 0.1888, "high": 0.7333}
    assert german["all"][2] == pytest.approx(positive, abs=1e-4)
    assert [[share["count"] for share in german[name]] for name in german] == [[3, 2, 4], [1, 0, 4]]
    assert {(share["count"], share["share"]) for share in hindu["all"]} == {(0, None)}


def test_support_per_thousand_posts_scanned(service, nodes):
    rate = "support scanned perThousand"
    answer = data(
        service,
        f"""{{ claim(id: "{BREAD.id}") {{ perThousand prevalence {{ {rate} }} }}
            entity(id: "german") {{
                prevalence(community: "TRAVEL", since: "2020", until: "2021-06") {{ {rate} }}
                timeline {{ period {rate} }} communities {{ nodes {{ name {rate} }} }} }}
            timeline(by: MONTH, until: "2019", where: {{entity: {{eq: "hindu"}}}}) {{ period {rate} }} }}""",
    )
    posts = [node.one["post"].values for node in nodes["Statement"] if node.values["entity"] == "german"]
    dated = [post for post in posts if post["created"]]
    years = Counter(post["created"][:4] for post in dated)
    communities = Counter(post["community"] for post in dated)
    chosen = sum(post["community"] == "travel" and "2020" < post["created"] < "2021-07" for post in dated)

    def expected(support, scanned, **name):
        return {**name, "support": support, "scanned": scanned, "perThousand": 1000 * support / scanned}

    assert answer["claim"] == {"perThousand": 5000 / 1440, "prevalence": expected(5, 1440)}
    assert answer["entity"] == {
        "prevalence": expected(chosen, 180),
        "timeline": [expected(years[year], 360, period=year) for year in ("2019", "2020", "2021", "2022")],
        "communities": {
            "nodes": [
                expected(communities[name], 480, name=name)
                for name in sorted(communities, key=lambda name: (-communities[name], name))
            ]
        },
    }
    assert answer["timeline"] == [expected(0, 30, period=f"2019-{month:02}") for month in range(1, 13)]


def test_the_number_of_queries_does_not_grow_with_the_answer(embedded, monkeypatch):
    sent, send = [], Graph.answer
    monkeypatch.setattr(Graph, "answer", lambda *query: sent.append(query[1]) or send(*query))

    def queries(kind, first):
        sent.clear()
        data(
            embedded,
            f"{{ {ROOTS[kind]}(first: {first}) {{ nodes {everything(SCHEMA.get_type(kind), 1)} }} }}",
        )
        return len(sent)

    for kind in ROOTS:
        queries(kind, 100)  # which also asks what is then remembered of the graph
        assert queries(kind, 100) <= queries(kind, 1) + 1, kind  # an entity's short list may need a second
    sent.clear()
    data(embedded, "{ claims { nodes { text statements { nodes { sentence post { url } } } } } }")
    assert len(sent) == 2 and not any("count(" in cypher or "sentiment" in cypher for cypher in sent)


def test_an_empty_workspace_answers_with_nothing(workspace):
    with closing(Service(workspace)) as service:
        assert data(service, EXAMPLE) == {"claims": {"totalCount": 0, "nodes": []}, "entity": None}
    assert ask(workspace, "{ timeline { period } status { graph funnel postsScanned } }") == {
        "timeline": [],
        "status": {"graph": None, "funnel": None, "postsScanned": 0},
    }


@pytest.mark.parametrize("name", ["claims", "entities", "hypotheses", "status", "compare", "__schema"])
def test_the_compiled_query_answers_as_graphql_core_does(embedded, name):
    query = get_introspection_query() if name == "__schema" else f"{{ {field(SCHEMA.query_type, name, 1)} }}"
    document, context = parse(query), Context(embedded.ws, embedded.graph(), embedded.models, owner=True)
    request = ExecutionContext.build(SCHEMA, document, context_value=context)
    compiled, _ = run_compiled(compile_operation(request), request)
    assert json.dumps({"data": compiled}) == json.dumps(execute(SCHEMA, document, None, context).formatted)


def test_a_failing_field_is_located_and_spares_the_others(embedded):
    response = respond(
        embedded, '{ claims { totalCount } entity(id: "german") { timeline(since: "x") { period } } }'
    )
    assert response["data"] == {"claims": {"totalCount": 24}, "entity": None}
    assert [error["path"] for error in response["errors"]] == [["entity", "timeline"]]
