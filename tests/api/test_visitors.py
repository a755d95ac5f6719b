"""Visitors learn no path of the server."""

import shutil

import pytest

from folkgraph.api.visitors import without_paths
from folkgraph.jobs.queue import submit
from folkgraph.jobs.records import change_job
from folkgraph.workspace.workspace import Workspace
from tests.api.client import client


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("/srv/lab/posts.csv: line 3 is cut off", "posts.csv: line 3 is cut off"),
        ("cannot use '/home/ann/My Models/t5 small/best'", "cannot use 'best'"),
        ("~/data/a.csv and /mnt/b.csv differ", "a.csv and b.csv differ"),
        ("ROOT/uploads/0a1b/posts.csv, row 2", "posts.csv, row 2"),
        ("the workspace ROOT is read-only", "the workspace study is read-only"),
        ("try POST /ingest; day-first reads 01/02/2024", None),
        ("google-t5/t5-small at https://example.org/a/b", None),
    ],
)
def test_a_path_is_cut_to_its_name(tmp_path, message, shown):
    ws = Workspace(tmp_path / "Ann's lab, 2" / "study")
    assert without_paths(ws, message.replace("ROOT", str(ws.root))) == (shown or message)


def test_jobs_and_errors_name_paths_to_the_owner_alone(sample_workspace):
    ws = sample_workspace
    result = {"sources": [{"problems": [f"{ws.root}/uploads/0a1b/posts.csv: line 3"]}]}
    job = submit(ws, "ingest", {"name": "posts.csv"})
    change_job(ws, job.id, ["queued"], state="failed", result=result, error=f"{ws.root}/cache: disk full")
    shutil.rmtree(ws.graph_folder())
    queries = [
        "{ jobs { nodes { funnel } } }",
        f'{{ job(id: "{job.id}") {{ result error }} }}',
        "{ claims { totalCount } }",
    ]
    requests = [("/graphql", {"query": query}) for query in queries]
    requests += [(path, {}) for path in ("/jobs", f"/jobs/{job.id}", "/health")]
    requests += [("/export", {"where": "{support: {gte: 1}}"})]

    for owner in (True, False):
        server = client(ws, owner)
        named = [str(ws.root.parent) in server.get(path, params=asked).text for path, asked in requests]
        assert named == [owner] * len(requests)
    assert client(ws).get("/jobs").json()[0]["result"] == {"sources": [{"problems": ["posts.csv: line 3"]}]}
