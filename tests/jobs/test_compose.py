"""No Docker engine is needed: Compose checks its file, and the services' own commands run as processes."""

import json
import os
import subprocess
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest

from folkgraph.toolchain.conda import conda_prefix
from tests.graphs import POSTS, table
from tests.neo4j_fixtures import run_cypher
from tests.processes import FOLKGRAPH, eventually, free_port, running

ROOT = Path(__file__).parents[2]
SECRETS = {
    "FOLKGRAPH_TOKEN": "owner-token",
    "REDIS_PASSWORD": "queue-password",
    "NEO4J_PASSWORD": "graph-password",
}


@pytest.fixture(scope="module")
def programs():
    return conda_prefix("compose", ["docker-compose", "redis-server"])


def compose_config(programs, secrets):
    [compose] = {file.resolve() for file in programs.rglob("docker-compose") if file.is_file()}
    command = [compose, "--env-file", os.devnull, "--profile", "*", "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=secrets, capture_output=True, text=True)


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(programs, missing):
    result = compose_config(programs, {name: value for name, value in SECRETS.items() if name != missing})
    assert result.returncode != 0
    assert f"set {missing}" in result.stderr


def test_services_are_checked_private_and_stored_in_named_volumes(programs):
    services = json.loads(compose_config(programs, SECRETS).stdout)["services"]

    for service in services.values():
        assert service["healthcheck"]["test"]
        assert {port["host_ip"] for port in service.get("ports", [])} <= {"127.0.0.1"}
        assert {volume["type"] for volume in service["volumes"]} == {"volume"}
    assert services["gpu-trainer"]["profiles"] == ["gpu"]
    assert not {"ports", "container_name"} & services["worker"].keys()  # either would stop it from scaling
    assert "\nUSER folkgraph\n" in (ROOT / "Dockerfile").read_text()


def test_every_service_gets_the_hubs_token_and_only_the_gpu_trainer_demands_a_gpu(programs):
    services = json.loads(compose_config(programs, SECRETS | {"HF_TOKEN": "hub"}).stdout)["services"]
    ours = {name: service["environment"] for name, service in services.items() if "build" in service}

    assert {name: (given["HF_TOKEN"], given.get("FOLKGRAPH_DEVICE")) for name, given in ours.items()} == {
        "api": ("hub", None),
        "worker": ("hub", None),
        "trainer": ("hub", None),
        "gpu-trainer": ("hub", "cuda"),
    }


def test_the_services_commands_work_together(programs, warm_workspace, posts_original, empty_neo4j, tmp_path):
    secrets = SECRETS | {"NEO4J_PASSWORD": empty_neo4j.password}
    config, redis_port, api_port = compose_config(programs, secrets).stdout, free_port(), free_port()
    # Only what a container's network and volumes would give is replaced, and all of it stays on loopback.
    for inside, here in {
        "bolt://neo4j:7687": empty_neo4j.uri,
        "@redis:6379": f"@127.0.0.1:{redis_port}",
        "--appendonly": f"--bind 127.0.0.1 --port {redis_port} --appendonly",
        "redis-cli": f"redis-cli -p {redis_port}",
        "/data/workspace": str(warm_workspace.root),
        '"0.0.0.0"': '"127.0.0.1"',
        '"8000"': f'"{api_port}"',
        "127.0.0.1:8000": f"127.0.0.1:{api_port}",
        "$$": "$",
    }.items():
        assert inside in config
        config = config.replace(inside, here)
    services = json.loads(config)["services"]
    path = os.pathsep.join([str(Path(FOLKGRAPH[0]).parent), str(programs / "bin"), os.environ["PATH"]])

    def environment(name):
        given = {key: value for key, value in services[name]["environment"].items() if value is not None}
        return os.environ | given | {"PATH": path}

    def is_healthy(name):
        kind, *check = services[name]["healthcheck"]["test"]
        return not subprocess.run(
            check, shell=kind == "CMD-SHELL", env=environment(name), capture_output=True
        ).returncode

    with ExitStack() as stack:
        for name in ("redis", "api", "worker", "worker"):
            command = ([] if name == "redis" else FOLKGRAPH) + services[name]["command"]
            stack.enter_context(running(*command, env=environment(name), cwd=tmp_path))
            eventually(lambda name=name: is_healthy(name))
        headers = {"Authorization": f"Bearer {SECRETS['FOLKGRAPH_TOKEN']}"}
        http = stack.enter_context(
            httpx2.Client(base_url=f"http://127.0.0.1:{api_port}", headers=headers, timeout=60)
        )
        for half in (POSTS[:5], POSTS[5:]):
            assert http.post("/ingest", json={"posts": half}).status_code == 202

        def both_ended():
            assert "errors" not in http.post("/graphql", json={"query": "{ claims { totalCount } }"}).json()
            return all(job["finished"] for job in http.get("/jobs").json())

        eventually(both_ended)
        assert [(job["state"], job["attempts"]) for job in http.get("/jobs").json()] == [("done", 1)] * 2
        assert http.get("/health").json()["store"] == "neo4j"

    found = run_cypher(empty_neo4j, "MATCH (c:Claim) RETURN c.id AS id, c.support AS support")
    assert {row["id"]: row["support"] for row in found} == {
        row["id"]: row["support"] for row in table(posts_original, "Claim")
    }
    assert not (warm_workspace.root / "queue.sqlite").exists()
