"""`folkgraph neo4j start`, `stop` and `status`, and the server killed during a publish."""

import os
import shutil
import signal
import socket
import stat
from contextlib import closing, suppress
from pathlib import Path

import httpx2
import psutil
import pytest

from benchmarks.generated import generate, publish_generated
from folkgraph.graph.build.publish import publish
from folkgraph.graph.stores.neo4j import connection, launch, publishing
from folkgraph.graph.stores.neo4j.private import PrivateServer
from folkgraph.graph.stores.select import open_store
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.workspace import Workspace
from tests.graph.contents import agree, ask, query
from tests.neo4j_fixtures import QUICK_JAVA, point_at, run_cypher
from tests.rating.sheets import run, run_json

COUNT = "MATCH (c:Claim) RETURN count(c) AS n"


def test_the_server_is_private(neo4j_home, neo4j_server):
    server = PrivateServer(neo4j_home)
    process = psutil.Process(server.running().pid)
    listening = {link.laddr for link in process.net_connections() if link.status == "LISTEN"}
    assert len(listening) == 2 and all(address.ip.endswith("127.0.0.1") for address in listening)
    assert stat.S_IMODE(server.password_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(server.home.stat().st_mode) == 0o700
    anonymous = f"http://127.0.0.1:{server.running().http_port}/db/neo4j/tx/commit"
    assert httpx2.post(anonymous, json={"statements": []}, trust_env=False).status_code == 401
    reporting = ["dbms.usage_report.enabled", "client.allow_telemetry", "server.bolt.telemetry.enabled"]
    settings = run_cypher(neo4j_server, "SHOW SETTINGS $names YIELD value", names=reporting)
    assert settings == [{"value": "false"}] * 3

    shown = run(neo4j_home, "neo4j", "status").output
    assert neo4j_server.uri in shown and str(server.password_file) in shown
    files = [*server.home.glob("logs/*"), *server.home.glob("conf/*"), *server.home.glob("*.json")]
    seen = [shown, str(process.cmdline()), str(process.environ()), *(file.read_text() for file in files)]
    assert not any(neo4j_server.password in text for text in seen)


def test_starting_twice_changes_nothing(neo4j_home, empty_neo4j):
    assert run_json(neo4j_home, "neo4j", "start") == run_json(neo4j_home, "neo4j", "status")


def test_a_copy_of_the_workspace_has_no_hold_on_the_server(neo4j_home, tmp_path):
    copy = Workspace(
        shutil.copytree(neo4j_home.root, tmp_path / "copy", ignore=shutil.ignore_patterns("data"))
    )
    assert open_store(copy).name == "embedded"
    assert run_json(copy, "neo4j", "stop") == {"running": False, "in_use": False}
    assert PrivateServer(neo4j_home).running()


def test_start_refuses_a_taken_port_and_a_second_neo4j(workspace, neo4j_server):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(FolkgraphError, match="cannot listen"),
    ):
        launch.start(workspace, bolt_port=taken.getsockname()[1], http_port=0)
    with pytest.raises(FolkgraphError, match="already uses"):
        launch.start(point_at(workspace, neo4j_server))


def test_start_a_kill_during_a_publish_and_stop(sample_workspace, monkeypatch, request):
    ws = sample_workspace
    request.addfinalizer(lambda: launch.shut_down(ws))
    for name, value in QUICK_JAVA.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(connection, "RETRY_SECONDS", 0.5)
    monkeypatch.setattr(publishing, "BATCH_ROWS", 100)
    with socket.create_server(("127.0.0.1", 0)) as taken, closing(open_store(ws)) as serving:
        usual = taken.getsockname()[1]
        monkeypatch.setattr(launch, "USUAL_BOLT_PORT", usual)
        assert (query(serving, COUNT), serving.name) == ([{"n": 24}], "embedded")

        started = run_json(ws, "neo4j", "start", "--http-port", 0)
        assert started["running"] and not started["uri"].endswith(f":{usual}")
        assert Path(started["style_sheet"]).exists()
        assert query(serving, "MATCH (m:Folkgraph) RETURN m.graph AS graph") == [
            {"graph": ws.graph_folder().name}
        ]

        def kill_halfway(stage, done, total):
            if stage == "Publishing to Neo4j" and done > total / 3:
                with suppress(ProcessLookupError):
                    os.kill(started["pid"], signal.SIGKILL)

        with pytest.raises(FolkgraphError, match="does not answer"):
            serving.publish(generate(ws.root / "graphs", 150), ws.graph_folder(), kill_halfway)
        assert "has died" in run(ws, "neo4j", "status").output
        for attempt in (lambda: ask(ws, COUNT), lambda: publish(ws)):
            with pytest.raises(FolkgraphError, match="folkgraph neo4j start"):
                attempt()

        launch.launch(ws, http_port=0)
        assert open_store(ws).pending()
        publish_generated(ws, 150)
        run(ws, "neo4j", "start")
        assert agree(ws)
        assert (query(serving, COUNT), serving.name) == ([{"n": 150}], "neo4j")

        assert run_json(ws, "neo4j", "stop") == {"running": False, "in_use": False}
        assert not psutil.pid_exists(started["pid"])
        assert (query(serving, COUNT), serving.name) == ([{"n": 150}], "embedded")
