"""While a study is open, nothing that a visitor can fetch depends on its ratings."""

import pytest

from folkgraph.graph.build.publish import publish
from folkgraph.graph.exports.export import FORMATS
from folkgraph.jobs.queue import submit
from folkgraph.jobs.records import change_job
from folkgraph.rating.links import issue_links, open_link, rate_item
from folkgraph.rating.records import rate_claim
from folkgraph.rating.sampling import sample_claims
from folkgraph.schema.rubrics import Subject
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask, client
from tests.api.graphs import BREAD
from tests.rating.sheets import SCALES, run, run_json

RATED = '{"ratingCount": {"gte": 1}}'
QUERIES = [
    "{ ratings { totalCount nodes { rater coh } } }",
    "{ claims { nodes { ratingCount cohMean cr2Mean ratings { totalCount } } } }",
    "{ claims(where: {cohMean: {gte: 2}}) { totalCount } }",
    "{ claims(where: {ratings: {some: {cr2: {eq: 4}}}}) { totalCount } }",
    "{ claims(sort: [{domMean: DESC}]) { edges { cursor } } }",
    "{ statements(where: {claim: {ratingCount: {gte: 1}}}) { totalCount } }",
    "{ timeline(where: {ratingCount: {gte: 1}}) { support } }",
    '{ search(query: "", where: {ratingCount: {gte: 1}}) { claims { totalCount } } }',
    "{ status { graph counts { ratings } } }",
    "{ studies { nodes { report } } }",
]
REQUESTS = [
    *(("/graphql", {"query": query}) for query in QUERIES),
    *(("/export", {"format": format, "where": RATED}) for format in ("csv", "ttl")),
    ("/corpus", {"where": RATED}),
    ("/report", {}),
]
#: Each way of sharing a server: where it is bound, its settings, and what a visitor's requests carry.
SHARING = {
    "loopback or a tunnel": ("127.0.0.1", {}, {}),
    "public reads": ("0.0.0.0", {"open_reads": True}, {}),
    "a proxy": ("127.0.0.1", {"open_reads": True}, {"X-Forwarded-For": "192.0.2.1"}),
    "a wrong token": ("127.0.0.1", {}, {"Authorization": "Bearer guess"}),
}


def answers(server, headers=None):
    responses = [server.get(path, params=asked, headers=headers) for path, asked in REQUESTS]
    assert [each.text for each in responses if not each.is_success or '"errors"' in each.text] == []
    return [each.content for each in responses]


def rate_all(ws, name, study=None):
    secret = issue_links(ws, study, [name], "person", "")[1][name].partition("#")[2]
    assignment = open_link(ws, secret)
    for item in assignment.study.items:
        rate_item(ws, assignment, item.id, SCALES)
    publish(ws)
    return {"Authorization": f"Bearer {secret}"}


def count(server, headers=None):
    response = server.get("/graphql", params={"query": QUERIES[0]}, headers=headers)
    return response.json()["data"]["ratings"]["totalCount"]


def test_only_the_owner_sees_the_ratings_until_the_study_is_closed(on_each_store, sample_workspace):
    ws = on_each_store(sample_workspace)
    sample_claims(ws, None, 6)
    with client(ws) as visitor, client(ws, owner=True) as owner:
        before = answers(visitor)
        link = rate_all(ws, "Ann")

        assert all(now != then for now, then in zip(answers(owner), before, strict=True))
        assert answers(visitor) == answers(visitor, link) == before

        run(ws, "rate", "close")
        assert answers(visitor) == answers(owner)
        assert visitor.get("/rating", headers=link).status_code == 403


def test_no_way_of_sharing_and_no_format_shows_them(sample_workspace):
    def downloads(server):
        return [server.get("/export", params={"format": format}).content for format in FORMATS]

    sample_claims(sample_workspace, None, 6)
    visitor = client(sample_workspace)
    files = downloads(visitor)
    rate_all(sample_workspace, "Ann")

    assert downloads(visitor) == files
    for host, settings, headers in SHARING.values():
        with client(Workspace(sample_workspace.root, {"server": settings}), host=host) as server:
            assert count(server, headers) == 0


def test_visitors_keep_up_with_everything_else(sample_workspace):
    ws, visitor = sample_workspace, client(sample_workspace)
    sample_claims(ws, None, 2)
    rate_all(ws, "Ann")
    assert ask(ws, "mutation { closeStudy(number: 1) { open } }") == {"closeStudy": {"open": False}}
    sample_claims(ws, None, 4)
    rate_claim(ws, Subject(BREAD.id, "Germans love bread."), "Cy", "person", SCALES)
    rate_all(ws, "Bo")
    assert (count(visitor), count(client(ws, owner=True))) == (2 + 1, 2 + 1 + 4)

    run(ws, "hide", BREAD.id, "--reason", "misread")
    assert "Germans love bread." not in visitor.get("/export").text


@pytest.mark.parametrize("again", [("link", "Bo"), ("sample", "--size", 2)])
def test_inviting_more_raters_opens_a_study_again(sample_workspace, again):
    sample_claims(sample_workspace, None, 2)
    rate_all(sample_workspace, "Ann")
    run(sample_workspace, "rate", "close")
    run(sample_workspace, "rate", *again)
    assert [study["open"] for study in run_json(sample_workspace, "rate", "studies")] == [True]
    assert count(client(sample_workspace)) == 0


def test_a_job_that_chose_its_claims_shows_visitors_no_result(sample_workspace):
    sample_claims(sample_workspace, None, 2)
    job = submit(sample_workspace, "probe", {"where": {"cohMean": {"gte": 2}}})
    change_job(sample_workspace, job.id, ["queued"], state="done", result={"probes": 2})
    results = [client(sample_workspace, owner).get("/jobs").json()[0]["result"] for owner in (True, False)]
    assert results == [{"probes": 2}, None]
