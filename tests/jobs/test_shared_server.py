"""A real server as a group shares it: bound to every address, with its queue in Redis."""

import shutil
from contextlib import contextmanager, suppress

import httpx2
import pytest

from folkgraph.toolchain.conda import conda_prefix
from tests.graphs import POSTS
from tests.processes import FOLKGRAPH, eventually, free_port, running

BREAD = {"query": '{ claims(where: {text: {hasWords: "bread"}}) { nodes { text voices } } }'}


@pytest.fixture(scope="module")
def redis_url(tmp_path_factory):
    program = conda_prefix("compose", ["docker-compose", "redis-server"]) / "bin" / "redis-server"
    port = free_port()
    with running(program, "--bind", "127.0.0.1", "--port", port, cwd=tmp_path_factory.mktemp("redis")):
        yield f"redis://127.0.0.1:{port}/0"


@contextmanager
def shared(ws, **environment):
    """A client without the token, and the owner's."""
    with ws.settings_file.open("a") as settings:
        settings.write("\n[server]\nprocesses = 1\n")
    port = free_port()
    options = {"base_url": f"http://127.0.0.1:{port}", "timeout": 90, "trust_env": False}

    def answers():
        with suppress(httpx2.ConnectError):
            return visitor.get("/health").is_success

    with (
        running(*FOLKGRAPH, "serve", "--host", "0.0.0.0", "--port", port, "-w", ws.root, env=environment),
        httpx2.Client(**options) as visitor,
        httpx2.Client(**options, headers={"Authorization": f"Bearer {ws.token}"}) as owner,
    ):
        eventually(answers)
        yield visitor, owner


def uploaded(owner):
    job = owner.post("/ingest", json={"posts": POSTS}).json()["id"]
    return eventually(lambda: (found := owner.get(f"/jobs/{job}").json())["finished"] and found)


def test_only_the_token_reads_or_writes_and_redis_carries_the_job(warm_workspace, redis_url):
    with shared(warm_workspace, FOLKGRAPH_REDIS_URL=redis_url) as (visitor, owner):
        assert uploaded(owner)["state"] == "done"
        claims = owner.post("/graphql", json=BREAD).json()["data"]["claims"]["nodes"]
        refused = [
            visitor.post("/graphql", json=BREAD),
            visitor.get("/export"),
            visitor.get("/jobs"),
            visitor.post("/ingest", json={"posts": POSTS}),
        ]

    assert claims == [{"text": "Germans love bread.", "voices": 3}]
    assert [response.status_code for response in refused] == [401] * 4
    assert not (warm_workspace.root / "queue.sqlite").exists()


def test_a_model_that_cannot_be_downloaded_is_named_and_the_server_goes_on(sample_workspace, posts_original):
    shutil.copytree(posts_original.root / "cache", sample_workspace.root / "cache", dirs_exist_ok=True)
    sample_workspace.settings_file.write_text('[models]\nembedder = "example/never-downloaded"\n')
    similar = {"query": '{ search(query: "loaves", by: MEANING) { claims { totalCount } } }'}
    with shared(sample_workspace, HF_ENDPOINT=f"http://127.0.0.1:{free_port()}") as (_, owner):
        before = owner.post("/graphql", json=BREAD).json()
        job = uploaded(owner)
        [error] = owner.post("/graphql", json=similar).json()["errors"]
        assert owner.post("/graphql", json=BREAD).json() == before

    assert job["state"] == "failed"
    for message in (job["error"], error["message"]):
        assert "example/never-downloaded" in message and "embedder" in message
