"""Who may read and write."""

import re
import time

import pytest

from folkgraph.api.sign_in import issue_code
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask, client
from tests.api.graphs import BREAD

READ = {"query": "{ claims { totalCount } }"}
HIDE = {"query": f'mutation {{ hideClaim(id: "{BREAD.id}", reason: "wrong") {{ id }} }}'}
#: What answers without the workspace's token, off loopback.
OPEN = {("get", "/health"), ("get", "/session"), ("post", "/session")}


def configured(ws, settings):
    ws.settings_file.write_text(f"[server]\n{settings}")
    return Workspace(ws.root)


def operations(server):
    for path, methods in server.get("/openapi.json").json()["paths"].items():
        for method in methods:
            yield method, re.sub(r"\{.*?\}", "x", path)


def test_off_loopback_every_route_but_a_few_needs_a_secret(sample_original):
    server = client(sample_original, host="0.0.0.0")
    forged = {"expires": 2**40, "signature": "0" * 32}
    statuses = {
        route: server.request(*route, json=READ, params=forged).status_code for route in operations(server)
    }
    assert {route for route, status in statuses.items() if status not in (401, 403)} == OPEN
    assert server.get("/graphql", params=READ).status_code == 401
    assert [server.get(page).status_code for page in ("/", "/graphql", "/docs")] == [200] * 3


def test_on_loopback_every_write_needs_a_secret(sample_workspace):
    server = client(sample_workspace)
    reads = {*OPEN, ("post", "/verbalize")}
    writes = [route for route in operations(server) if route[0] != "get" and route not in reads]
    assert {server.request(*route, json=HIDE).status_code for route in writes} == {401, 403}
    assert server.post("/graphql", json=READ).json() == {"data": {"claims": {"totalCount": 24}}}


@pytest.mark.parametrize("header", ["Bearer", "Bearer wrong", "Basic {}", "{}", "Bearer {}x", "Bearer é"])
def test_a_wrong_token_is_refused(sample_original, header):
    headers = {"Authorization": header.format(sample_original.token).encode()}
    response = client(sample_original).post("/graphql", json=HIDE, headers=headers)
    assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


def test_the_environment_replaces_the_generated_token(sample_workspace, monkeypatch):
    generated = sample_workspace.token
    monkeypatch.setenv("FOLKGRAPH_TOKEN", "chosen")
    server = client(sample_workspace, host="0.0.0.0")
    for token, status in (generated, 401), ("chosen", 200):
        assert (
            server.post("/graphql", json=HIDE, headers={"Authorization": f"bearer {token}"}).status_code
            == status
        )
    assert ask(sample_workspace, READ["query"])["claims"]["totalCount"] == 23


def test_opening_reads_opens_nothing_else(sample_workspace):
    server = client(configured(sample_workspace, "open_reads = true"), host="0.0.0.0")
    assert server.get("/session").json() == {"owner": False, "reader": True}
    assert [server.post("/graphql", json=body).status_code for body in (READ, HIDE)] == [200, 401]
    assert "token" in server.post("/graphql", json={"query": "{ hiddenClaims { totalCount } }"}).text


def test_a_mutation_never_runs_by_get(sample_workspace):
    server = client(sample_workspace, owner=True)
    second = {
        "query": f"query a {READ['query']} " + HIDE["query"].replace("mutation", "mutation b"),
        "operationName": "b",
    }
    assert [server.get("/graphql", params=asked).status_code for asked in (HIDE, second)] == [405, 405]
    assert server.get("/graphql", params=READ).json() == {"data": {"claims": {"totalCount": 24}}}


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
        {"Host": "elsewhere.example"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
        {"Host": "localhost.elsewhere.example"},
        {"Host": "elsewhere.example@localhost"},
        {"Host": "localhost/health?"},
        {"Host": "192.0.2.1"},
        {"Host": ""},
    ],
)
def test_another_site_can_neither_read_nor_write(sample_original, headers):
    server = client(sample_original, owner=True)
    for method, path in ("POST", "/graphql"), ("GET", "/export"), ("GET", "/health"), ("OPTIONS", "/ingest"):
        response = server.request(method, path, json=READ, headers=headers)
        assert response.status_code == 403 and "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "127.0.0.1:8000", "Origin": "http://127.0.0.1:8000"},
        {"Host": "[::1]:8000"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},  # a link that a person follows
    ],
)
def test_this_machine_is_answered(sample_original, headers):
    assert client(sample_original).get("/graphql", params=READ, headers=headers).status_code == 200


def test_a_name_behind_a_proxy_must_be_allowed_and_still_needs_the_token(sample_workspace, monkeypatch):
    monkeypatch.setenv("FOLKGRAPH_ALLOWED_HOSTS", "api, other:8000")
    ws = configured(sample_workspace, 'allowed_hosts = ["Lab.example.org"]')
    for host in ("lab.example.org", "api:8000", "other"):
        for owner, status in (False, 401), (True, 200):
            assert client(ws, owner).post("/graphql", json=READ, headers={"Host": host}).status_code == status


def test_a_proxy_that_names_localhost_does_not_open_reads(sample_original):
    headers = {"X-Forwarded-For": "192.0.2.1"}
    assert client(sample_original).post("/graphql", json=READ, headers=headers).status_code == 401


def test_the_owner_can_let_one_other_site_in(sample_workspace):
    server = client(configured(sample_workspace, 'allowed_origins = ["https://Lab.example.org/"]'))
    origin = {"Origin": "https://lab.example.org"}
    asked = server.options("/graphql", headers=origin | {"Access-Control-Request-Method": "POST"})
    for response in (asked, server.post("/graphql", json=READ, headers=origin)):
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (
            200,
            origin["Origin"],
        )
    assert server.post("/graphql", json=READ, headers={"Origin": "https://example.org"}).status_code == 403


def test_the_sign_in_code_is_good_once_and_for_an_hour(workspace, monkeypatch):
    server = client(workspace, host="0.0.0.0")

    def sign_in(code):
        return server.post("/session", json={"code": code}).json().get("token")

    assert sign_in("") is None
    code = issue_code(workspace)
    assert server.get("/session", headers={"Authorization": f"Bearer {code}"}).json()["owner"] is False
    assert [sign_in("wrong"), sign_in(code), sign_in(code)] == [None, workspace.token, None]
    code, now = issue_code(workspace), time.time()
    monkeypatch.setattr(time, "time", lambda: now + 3601)
    assert sign_in(code) is None


@pytest.mark.parametrize("folder", ["consoles", "explorer"])
def test_no_address_reaches_a_file_outside_the_pages(sample_original, folder):
    server = client(sample_original)
    for path in ("%2e%2e/app.py", "..%2fapp.py", f"{sample_original.root}/secrets/token", "%00"):
        assert server.get(f"/{folder}/{path}").status_code == 404
