"""`folkgraph serve`, as a real process."""

import os
import pickle
import re
import socket
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
import psutil
import pytest

from folkgraph.api.model_process import ModelProcess
from folkgraph.api.protocol import MAX_HEAD_KB
from folkgraph.cli.serve import run_server
from folkgraph.graph.query.similarity import embed_query
from folkgraph.models.errors import ModelError
from folkgraph.schema.errors import FolkgraphError, MissingExtraError
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.ledger.database import mark_changed
from tests.api.client import client
from tests.api.graphs import BREAD
from tests.processes import FOLKGRAPH, eventually, running

RATE = f"""mutation {{
    rateClaim(id: "{BREAD.id}", rater: "Ann", coh: 2, com: 2, dom: 2, cr1: 1, cr2: 3) {{ id }} }}"""


@contextmanager
def served(ws, log, *options):
    command = [*FOLKGRAPH, "serve", "--port", "0", "-w", ws.root, *options]
    with log.open("w") as file, running(*command, stdout=file, stderr=file) as process:
        address, code = eventually(
            lambda: re.search(r"(http://127.0.0.1:\d+)/#code=(\S+)\n", log.read_text())
        ).groups()
        with httpx2.Client(base_url=address, timeout=90, trust_env=False) as http:
            yield process, http, code


def family_of(process):
    return [parent := psutil.Process(process.pid), *parent.children(recursive=True)]


def ended(processes):
    return not [
        process for process in psutil.wait_procs(processes, timeout=0)[1] if process.status() != "zombie"
    ]


def test_a_day_in_the_life_of_a_server(sample_workspace, tmp_path):
    def graphql(query):
        return http.post("/graphql", json={"query": query}).json()["data"]

    with served(sample_workspace, log := tmp_path / "log") as (process, http, code):
        token = http.post("/session", json={"code": code}).json()["token"]
        http.headers["Authorization"] = f"Bearer {token}"
        assert graphql(RATE)["rateClaim"]["id"]
        eventually(lambda: not http.get("/health").json()["pending"])
        assert graphql(f'{{ claim(id: "{BREAD.id}") {{ cr2Mean }} }}') == {"claim": {"cr2Mean": 3}}

        assert graphql(
            '{ claims(first: 1) { nodes { similar { totalCount } } } search(query: "a") { selection } }'
        )
        assert http.get("/export", params={"format": "ttl", "signature": "hush"}).status_code == 200
        assert http.get("/missing", params={"token": token}).status_code == 404
        with socket.create_connection(("127.0.0.1", http.base_url.port), timeout=30) as endless:
            endless.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\nX: " + b"a" * (MAX_HEAD_KB << 10))
            assert endless.recv(100).startswith(b"HTTP/1.1 400")
        family = family_of(process)
        loaded = {Path(part.path).name for member in family for part in member.memory_maps()}
        assert any("lbug" in name for name in loaded) and not any("torch" in name for name in loaded)

        job = http.post("/ingest", files={"file": ("empty.csv", b"\0\1")}).json()["id"]
        assert eventually(lambda: http.get(f"/jobs/{job}").json()["error"]).startswith("empty.csv")

        process.terminate()
        assert process.wait(30) == 0
        eventually(lambda: ended(family[1:]))
    assert not re.search(f"{token}|hush|Ann|Traceback", log.read_text())


def test_a_server_without_a_worker_through_kills(workspace, tmp_path):
    with served(workspace, tmp_path / "log", "--no-worker") as (process, http, _):
        http.headers["Authorization"] = f"Bearer {workspace.token}"
        job = http.post("/ingest", json=[{"text": "Germans love bread."}]).json()["id"]
        time.sleep(0.6)
        assert http.get(f"/jobs/{job}").json()["state"] == "queued"
        with pytest.raises(FolkgraphError, match=r"in use; try --port"):
            run_server(workspace, http.base_url.port)

        answering = [child for child in family_of(process)[1:] if "spawn_main" in str(child.cmdline())]
        for child in answering:
            child.kill()
        eventually(lambda: ended(answering))
        assert (
            len(answering) == 2
            and httpx2.get(f"{http.base_url}/health", timeout=90, trust_env=False).is_success
        )

        children = family_of(process)[1:]
        process.kill()
        eventually(lambda: ended(children))


def test_health_says_when_publishing_is_pending(sample_workspace):
    server = client(sample_workspace, host="0.0.0.0")
    assert server.get("/health").json() == {
        "status": "ok",
        "store": "embedded",
        "pending": False,
        "detail": None,
    }
    with sample_workspace.ledger.write() as db:
        mark_changed(db)
    assert server.get("/health").json()["pending"]


def test_health_says_when_the_store_is_unreachable(workspace, monkeypatch):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{unanswered.getsockname()[1]}")
        monkeypatch.setenv("NEO4J_PASSWORD", "hush-hush")
        owner, stranger = (client(workspace, owner, "0.0.0.0").get("/health") for owner in (True, False))
    assert (owner.status_code, owner.json()["status"], stranger.json()["detail"]) == (
        503,
        "unreachable",
        None,
    )
    assert "bolt://127.0.0.1" in owner.text and "hush" not in owner.text


def test_the_models_process_starts_on_demand_and_again_after_dying():
    with closing(ModelProcess()) as models:
        first = models.call(os.getpid)
        assert first == models.call(os.getpid) != os.getpid()
        with pytest.raises(FolkgraphError, match="try again"):
            models.call(os._exit, 1)
        assert models.call(os.getpid) not in (first, os.getpid())


def test_a_model_that_cannot_be_had_is_reported_as_such(tmp_path):
    with closing(ModelProcess()) as models, pytest.raises(ModelError, match="embedder` chooses"):
        models.call(embed_query, ModelSettings(embedder=str(tmp_path / "missing")), "bread")
    missing = MissingExtraError("a Redis queue", "redis")
    assert repr(pickle.loads(pickle.dumps(missing))) == repr(missing)
