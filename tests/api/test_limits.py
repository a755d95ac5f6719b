"""Requests past a limit, and malformed ones, are refused before the store is asked."""

import pytest
from graphql import get_introspection_query

from folkgraph.workspace.workspace import Workspace
from tests.api.client import client, data, respond


def nested(depth):
    return (
        "{ claims(first: 1) { nodes { "
        + "about { claims(first: 1) { nodes { " * depth
        + "id"
        + " }" * (3 * depth + 3)
    )


def doubling(levels):
    fragments = " ".join(f"fragment f{n} on Claim {{ ...f{n + 1} ...f{n + 1} }}" for n in range(levels))
    return f"{{ claims {{ nodes {{ ...f0 }} }} }} {fragments} fragment f{levels} on Claim {{ id }}"


def negations(depth):
    where = {}
    for _ in range(depth):
        where = {"NOT": where}
    return where


FILTERED = "query($w: ClaimWhere) { claims(where: $w) { totalCount } }"
REFUSED = {
    "page": ("{ claims(first: 1001) { nodes { id } } }", {}, "`first` must be from 0 to 1,000"),
    "negative page": ("{ entities { nodes { claims(first: -1) { totalCount } } } }", {}, "`first` must be"),
    "page by variable": (
        "query($n: Int) { jobs(first: $n) { totalCount } }",
        {"n": 10**6},
        "`first` must be",
    ),
    "page by default": ("query($n: Int = 5000) { posts(first: $n) { totalCount } }", {}, "`first` must be"),
    "depth": (nested(6), {}, "deeper than 20 levels"),
    "aliases": (
        "{ " + " ".join(f"a{n}: status {{ store }}" for n in range(51)) + " }",
        {},
        "more than 50 aliases",
    ),
    "cost": (
        "{ claims(first: 1000) { ...C } } fragment C on ClaimConnection { edges { node { "
        "statements(first: 1000) { nodes { id } } } } }",
        {},
        "more than 1,000,000 values",
    ),
    "cost of plain lists": (
        "{ claims(first: 1000) { nodes { contradictions { nodes { timeline { period } } } } } }",
        {},
        "more than 1,000,000 values",
    ),
    "cycle": ("{ ...a } fragment a on Query { ...b } fragment b on Query { ...a }", {}, "within itself"),
    "unknown fragment": ("{ ...a }", {}, "Unknown fragment"),
    "doubling fragments": (doubling(60), {}, "fragment reuse"),
    "fields": (doubling(10), {}, "more than 1,000 fields"),
    "repeated field": ("{ " + "status { store } " * 2000 + "}", {}, "names one field more than 100 times"),
    "tokens": ("{ " + "status " * 20_000 + "}", {}, "more than 10000 tokens"),
    "braces": ("{ a " * 3000, {}, "nested too deeply"),
    "introspection": (
        "{ __schema { types { " + "fields { type { " * 4 + "name" + " }" * 11,
        {},
        "introspection depth",
    ),
    "conditions": (
        FILTERED,
        {"w": {"OR": [{"support": {"eq": n}} for n in range(200)]}},
        "at most 100 conditions",
    ),
    "links": (FILTERED, {"w": {"OR": [{"community": {"eq": "a"}}] * 7}}, "at most 12 links"),
    "deep filter": (FILTERED, {"w": negations(30)}, "deeper than 20 levels"),
    "very deep filter": (FILTERED, {"w": negations(1000)}, "nested too deeply"),
    "subscription": ("subscription { claims { totalCount } }", {}, "subscription"),
}


@pytest.mark.parametrize(("query", "variables", "message"), REFUSED.values(), ids=REFUSED)
def test_refused_without_asking_the_store(embedded, monkeypatch, query, variables, message):
    monkeypatch.setattr(embedded.store, "snapshot", lambda: pytest.fail("the store was asked"))
    assert message in respond(embedded, query, **variables)["errors"][0]["message"]


def test_real_use_is_within_the_limits(service):
    page = """{ claims(first: 1000) { nodes {
        id text support statements(first: 100) { nodes { sentence post { url } } } } } }"""
    assert len(data(service, page)["claims"]["nodes"]) == 24
    assert data(service, nested(5))["claims"]["nodes"]
    assert data(service, get_introspection_query())["__schema"]["queryType"]["name"] == "Query"
    assert (
        data(service, FILTERED, w={"OR": [{"support": {"eq": n}} for n in range(50)]})["claims"]["totalCount"]
        == 24
    )
    assert data(service, FILTERED, w=negations(19))["claims"]["totalCount"] == 0


def test_a_request_has_only_so_much_of_the_stores_time(sample_workspace):
    sample_workspace.settings_file.write_text("[server]\nquery_seconds = 1e-6")
    response = client(Workspace(sample_workspace.root)).post("/graphql", json={"query": nested(1)})
    assert "took longer than" in response.json()["errors"][0]["message"]


def test_a_long_body_is_refused_whether_or_not_it_says_so(sample_workspace):
    sample_workspace.settings_file.write_text("[server]\nmax_upload_mb = 2")
    server, megabyte = client(Workspace(sample_workspace.root), owner=True), b" " * 2**20
    for path, parts in ("/graphql", 2), ("/session", 2), ("/ingest", 3):
        for body in (megabyte * parts, iter([megabyte] * parts)):
            response = server.post(path, content=body, headers={"Content-Type": "application/json"})
            assert (response.status_code, "under [server]" in response.text) == (413, True)
    assert server.post("/ingest", content=megabyte + b'[{"text": "Germans love bread."}]').status_code == 202


@pytest.mark.parametrize(
    "body", [b"", b"{", b"\xff", b"[]", b"[" * 5000, b'{"query": 1}', b'{"query": "{a}", "variables": []}']
)
def test_a_malformed_request_is_told_the_right_shape(sample_original, body):
    response = client(sample_original).post("/graphql", content=body)
    assert (response.status_code, "a GraphQL request is JSON" in response.text) == (400, True)


@pytest.mark.parametrize("error", [KeyError("/secret/place"), PermissionError(13, "Denied", "/secret/place")])
def test_an_unexpected_failure_shows_no_details(embedded, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr(embedded.store, "snapshot", fail)
    assert data(embedded, "{ jobs { totalCount } }") == {"jobs": {"totalCount": 0}}  # it needs no store
    [failure] = respond(embedded, "{ claims { totalCount } }")["errors"]
    assert failure["message"].startswith("the server failed") and "secret" not in failure["message"]
