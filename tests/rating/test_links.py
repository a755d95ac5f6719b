import os
import signal
import subprocess
import sys

import pytest

from folkgraph.graph.build.publish import publish
from tests.api.client import ask, client
from tests.rating.sheets import run, run_json

SCORES = {"COH": 2, "COM": 2, "DOM": 1, "CR1": 0, "CR2": 4}


@pytest.fixture
def links(sample_workspace):
    run(sample_workspace, "rate", "sample", "--size", 4)
    printed = run_json(sample_workspace, "rate", "link", "Ann", "Bo")
    return {name: {"Authorization": f"Bearer {link.partition('#')[2]}"} for name, link in printed.items()}


@pytest.fixture
def server(sample_workspace):
    return client(sample_workspace, host="0.0.0.0")  # where reading needs the owner's token


def first_item(server, link):
    return f"/rating/items/{server.get('/rating', headers=link).json()['items'][0]['id']}"


def test_a_rater_sees_only_items_and_their_own_scores(server, links):
    assert server.put(first_item(server, links["Ann"]), json=SCORES, headers=links["Ann"]).status_code == 204
    ann, bo = (server.get("/rating", headers=link).json() for link in links.values())
    assert (list(ann["scores"].values()), bo["scores"]) == ([SCORES], {})
    assert set(ann) == {"rubric", "items", "scores"}
    assert {tuple(item) for item in ann["items"]} == {("id", "text")}


def test_a_link_allows_nothing_else(server, links):
    headers = links["Ann"]
    assert (
        server.post("/graphql", json={"query": "{ ratings { totalCount } }"}, headers=headers).status_code
        == 401
    )
    assert server.post("/ingest", json=[{"text": "a"}], headers=headers).status_code == 401
    assert server.get("/jobs", headers=headers).status_code == 401
    assert server.get("/rating").status_code == 403


def test_a_link_is_for_one_study(sample_workspace, server, links):
    run(sample_workspace, "rate", "sample", "--size", 4, "--seed", 9)
    secret = run_json(sample_workspace, "rate", "link", "Ann")["Ann"].partition("#")[2]
    other = first_item(server, {"Authorization": f"Bearer {secret}"})
    assert server.put(other, json=SCORES, headers=links["Ann"]).json() == {
        "detail": "this item is not in your study"
    }


@pytest.mark.parametrize(
    "scores", [SCORES | {"COH": 3}, SCORES | {"COH": 1.5}, SCORES | {"X": 1}, {"COH": 1}, [1]]
)
def test_wrong_scores_are_refused(server, links, scores):
    response = server.put(first_item(server, links["Ann"]), json=scores, headers=links["Ann"])
    assert response.status_code in (400, 422)
    assert server.get("/rating", headers=links["Ann"]).json()["scores"] == {}


def test_a_link_stays_the_same_until_revoked_and_its_ratings_stay_after(sample_workspace, server, links):
    server.put(first_item(server, links["Ann"]), json=SCORES, headers=links["Ann"])
    assert run_json(sample_workspace, "rate", "link", "ann")["ann"].endswith(
        links["Ann"]["Authorization"][7:]
    )
    run(sample_workspace, "rate", "link", "Ann", "--revoke")
    assert [server.get("/rating", headers=link).status_code for link in links.values()] == [403, 200]
    (study,) = run_json(sample_workspace, "rate", "studies")
    assert [(rater["name"], rater["rated"]) for rater in study["raters"]] == [("Ann", 1), ("Bo", 0)]
    assert "Ann" in run(sample_workspace, "rate", "studies").stdout


def test_an_acknowledged_rating_survives_a_kill(sample_workspace, links):
    script = f"""if True:
        import os, sys
        from folkgraph.rating.links import open_link, rate_item
        from folkgraph.workspace.workspace import Workspace
        ws = Workspace(sys.argv[1])
        assignment = open_link(ws, sys.argv[2])
        rate_item(ws, assignment, assignment.study.items[0].id, {SCORES})
        os.kill(os.getpid(), {signal.SIGKILL})"""
    arguments = [os.fspath(sample_workspace.root), links["Ann"]["Authorization"][7:]]
    assert subprocess.run([sys.executable, "-c", script, *arguments]).returncode == -signal.SIGKILL
    publish(sample_workspace)
    assert ask(sample_workspace, "{ ratings { nodes { cr2 } } }")["ratings"]["nodes"] == [{"cr2": 4}]
