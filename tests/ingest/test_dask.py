import os
import random
import signal
import sys
from contextlib import ExitStack
from functools import partial, wraps

import pytest
from distributed import Client

from folkgraph.ingest.pipeline import DEMO_POSTS, ingest
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import silent
from folkgraph.workspace import executor
from folkgraph.workspace.cache import Cache
from tests.graphs import graph_but_sources, table
from tests.processes import free_port, running

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def test_a_cluster_builds_the_local_graph_though_a_worker_is_killed(
    demo_original, workspace, tmp_path, monkeypatch
):
    # A task is sent by its name, so the workers still find the real method.
    here = wraps(Cache._compute_shard)(lambda *_: pytest.fail("a shard was computed outside the cluster"))
    monkeypatch.setattr(Cache, "_compute_shard", here)
    lines = DEMO_POSTS.read_text(encoding="utf-8").splitlines(keepends=True)
    random.Random(2).shuffle(lines)
    files = [tmp_path / f"{start}.ndjson" for start in range(8)]
    for start, file in enumerate(files):
        file.write_text("".join(lines[start::8]), encoding="utf-8")
    port = free_port()
    address, dask, killed = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"], []

    with ExitStack() as cluster:
        cluster.enter_context(running(*dask, "scheduler", "--port", port, *LOCAL))
        options = ["--nthreads", 1, "--no-nanny", "--local-directory", tmp_path, *LOCAL]
        workers = [cluster.enter_context(running(*dask, "worker", address, *options)) for _ in range(2)]
        with Client(address, timeout=120) as client:
            client.wait_for_workers(2)

        def kill_one_halfway(stage, done, total):
            if stage == "Reading files" and done == 3:
                os.kill(workers[0].pid, signal.SIGKILL)
                killed.append(workers[0].wait())

        ingest(workspace, files, progress=kill_one_halfway, scheduler=address)

    assert killed == [-signal.SIGKILL]
    assert graph_but_sources(workspace) == graph_but_sources(demo_original)
    assert table(workspace, "Finding") and table(workspace, "Mention")


def test_a_scheduler_that_is_not_there_is_one_line(workspace):
    with pytest.raises(FolkgraphError, match="cannot reach the Dask scheduler at nonsense://"):
        ingest(workspace, [DEMO_POSTS], scheduler="nonsense://127.0.0.1")


def test_a_cluster_without_workers_and_a_task_that_kills_them_are_one_line_each(tmp_path, monkeypatch):
    monkeypatch.setattr(executor, "_WORKER_WAIT_SECONDS", 0.2)
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    port = free_port()
    address, dask = f"tcp://127.0.0.1:{port}", [sys.executable, "-m", "dask"]

    with running(*dask, "scheduler", "--port", port, *LOCAL), Client(address, timeout=120) as client:
        with pytest.raises(FolkgraphError, match="has no workers"):
            executor.run_all([int], "Waiting", silent, address, 1)
        with running(*dask, "worker", address, "--no-nanny", "--local-directory", tmp_path, *LOCAL):
            client.wait_for_workers(1)
            with pytest.raises(FolkgraphError, match="every Dask worker that tried one task died"):
                executor.run_all([partial(os._exit, 1)], "Dying", silent, address, 1)
