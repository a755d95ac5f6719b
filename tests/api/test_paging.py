"""Sorts and cursors, on both stores."""

import base64
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkgraph.api.graphql.schema import SCHEMA
from folkgraph.api.service import Service
from folkgraph.graph.query.listings import Listing
from folkgraph.graph.query.node_types import PROPERTIES
from folkgraph.graph.query.ordering import order_of
from tests.api.client import data, respond
from tests.api.oracle import ROOTS, listed
from tests.sample_graph import CLAIMS, publish_sample

PAGE = "pageInfo { hasNextPage hasPreviousPage startCursor endCursor } edges { cursor node { id } }"


def page(service, kind, parent=None, **variables):
    arguments = "(where: $where, sort: $sort, first: $first, after: $after)"
    field = f"{ROOTS.get(kind, 'associations')}{arguments} {{ totalCount {PAGE} }}"
    body = f'entity(id: "{parent}") {{ {field} }}' if parent else field
    header = f"query($where: {kind}Where, $sort: [{kind}Sort!], $first: Int, $after: String)"
    [found] = data(service, f"{header} {{ {body} }}", **variables).values()
    return next(iter(found.values())) if parent else found


def walk(service, kind, parent=None, after=None, **variables):
    ids = []
    while True:
        found = page(service, kind, parent, after=after, **variables)
        info, edges = found["pageInfo"], found["edges"]
        assert info["hasPreviousPage"] == (after is not None)
        assert edges or not ids, "the last page said that another follows"
        ids += [edge["node"]["id"] for edge in edges]
        if not info["hasNextPage"]:
            return ids
        assert (info["startCursor"], info["endCursor"]) == (edges[0]["cursor"], edges[-1]["cursor"])
        after = info["endCursor"]


def candidates(nodes, kind, parent):
    if not parent:
        return nodes[kind]
    [entity] = [entity for entity in nodes["Entity"] if entity.id == parent]
    return entity.many[ROOTS.get(kind, "associations")]


@pytest.mark.parametrize(
    "kind",
    [
        name.removesuffix("Sort")
        for name in SCHEMA.type_map
        if name.endswith("Sort") and name != "ExpressionSort"
    ],
)
def test_every_sort(service, nodes, kind):
    parent = None if kind in ROOTS else "german"
    rows = candidates(nodes, kind, parent)
    for place, name in enumerate(SCHEMA.get_type(f"{kind}Sort").fields):
        sort = [{name: ("ASC", "DESC")[place % 2]}]
        assert walk(service, kind, parent, sort=sort, first=len(rows) // 2) == listed(rows, sort=sort), sort


@given(
    keys=st.lists(
        st.tuples(
            st.sampled_from(
                ["support", "negated", "cohMean", "acceptability", "firstSeen", "sentiment", "id"]
            ),
            st.sampled_from(["ASC", "DESC"]),
        ),
        max_size=3,
    ),
    where=st.sampled_from(
        [{}, {"entity": {"eq": "german"}}, {"predicate": {"eq": "love"}, "support": {"lt": 4}}]
    ),
    parent=st.sampled_from([None, "german"]),
    first=st.integers(2, 9),
)
def test_pages_neither_skip_nor_repeat(service, nodes, keys, where, parent, first):
    sort = [dict([key]) for key in keys]
    expected = listed(candidates(nodes, "Claim", parent), where, sort)
    assert walk(service, "Claim", parent, where=where, sort=sort, first=first) == expected


def test_paging_goes_on_rightly_after_claims_came_and_went(sample_workspace):
    with closing(Service(sample_workspace)) as service:
        before = walk(service, "Claim", first=100)
        cursor = page(service, "Claim", first=5)["pageInfo"]["endCursor"]
        changed = CLAIMS.replace("love | bread", "love | rye").replace(
            "| loud | | be | negative | 4", "| tall | | be | neutral | 9"
        )
        publish_sample(
            sample_workspace, changed.replace("French people | love | rye", "French people | love | bread")
        )
        assert walk(service, "Claim", first=4, after=cursor) == before[5:]


@pytest.mark.parametrize("parent", [None, "german"])
@pytest.mark.parametrize(
    "where", [{"entity": {"eq": "german"}}, {"predicate": {"eq": "sell"}, "negated": {"eq": True}}]
)
def test_paging_goes_past_the_stored_shortlist(long_lists, where, parent):
    service, nodes = long_lists
    expected = listed(candidates(nodes, "Claim", parent), where)
    for first in (20, 100, 101):
        assert walk(service, "Claim", parent, where=where, first=first) == expected


def test_an_empty_page_still_counts(service):
    found = page(service, "Claim", first=0)
    assert (found["edges"], found["totalCount"], found["pageInfo"]["hasNextPage"]) == ([], 24, True)


def test_a_computed_list_pages_too(service):
    query = """query($after: String) { entity(id: "german") { predicates(first: 3, after: $after) {
        totalCount pageInfo { hasNextPage endCursor } nodes { lemma } } } }"""
    first = data(service, query)["entity"]["predicates"]
    second = data(service, query, after=first["pageInfo"]["endCursor"])["entity"]["predicates"]
    assert [verb["lemma"] for verb in first["nodes"] + second["nodes"]] == [
        "love",
        "be",
        "jaywalk",
        "tease",
        "value",
    ]
    assert (first["totalCount"], first["pageInfo"]["hasNextPage"], second["pageInfo"]["hasNextPage"]) == (
        5,
        True,
        False,
    )


def encoded(text):
    return base64.urlsafe_b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    "cursor",
    [
        "nonsense",
        "é",
        encoded("7"),
        encoded('[["text", false, "a"], ["id", false, "b"]]'),
        encoded('[["voices", true, "1"], ["id", false, "b"]]'),
        encoded('[["voices", true, null], ["id", false, null]]'),
        encoded('[["voices", true, 18446744073709551615], ["id", false, "b"]]'),
    ],
)
def test_a_cursor_from_elsewhere_is_refused(embedded, cursor):
    response = respond(embedded, "query($c: String) { claims(after: $c) { nodes { id } } }", c=cursor)
    assert response["errors"][0]["message"] == "`after` is not a cursor of this list in this order"


def test_two_keys_in_one_object_are_refused_since_their_order_is_lost(embedded):
    response = respond(embedded, "{ claims(sort: [{text: ASC, support: DESC}]) { nodes { id } } }")
    assert "its own object" in response["errors"][0]["message"]


@pytest.mark.parametrize(
    "page", ["first: 2", "first: 200, sort: [{text: DESC}]", "where: {support: {gt: 4}}"]
)
def test_a_nested_list_is_the_same_when_its_links_are_read_with_it(service, long_lists, page):
    for each in service, long_lists[0]:
        query = "{ entities { nodes { id claims(%s) { pageInfo { endCursor } nodes { id %s } } } } }"
        bare, linked = (data(each, query % (page, more)) for more in ("", "about { id } concept { name }"))
        for entity in linked["entities"]["nodes"]:
            for claim in entity["claims"]["nodes"]:
                assert claim.pop("about") == {"id": entity["id"]}
                del claim["concept"]
        assert linked == bare


@pytest.mark.parametrize("first", [1, 3, 20, 21])
@pytest.mark.parametrize("where", ['{entity: {eq: "german"}}', '{predicate: {eq: "love"}}', "{}"])
def test_first_statements_are_the_same_when_they_are_read_with_their_claims(service, where, first):
    page = "{ totalCount pageInfo { hasNextPage } nodes { id sentence post { url } claim { text } } }"
    query = (
        f"{{ claims(where: {where}, first: 3) {{ nodes {{ text statements(first: {first} %s) {page} }} }} }}"
    )
    assert data(service, query % "") == data(service, query % "where: {id: {isNull: false}}")


def test_lists_in_the_order_of_their_counts_under_a_filter_page_alike_in_a_large_graph(embedded, large):
    asked = {"where": {"community": {"eq": "travel"}}, "sort": [{"matchingVoices": "DESC"}], "first": 2}
    expected = [walk(embedded, "Claim", parent, **asked) for parent in (None, "german")]
    assert [walk(large, "Claim", parent, **asked) for parent in (None, "german")] == expected
    assert len(expected[1]) > 2


def test_a_list_of_thousands_has_the_same_properties_in_a_large_graph(embedded, large):
    listing = Listing("Claim", None, order_of("Claim"), 5000, None, list(PROPERTIES["Claim"]))
    assert large.graph().find(listing) == embedded.graph().find(listing) != []
