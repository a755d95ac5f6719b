import gzip
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.ingest.registry import registered_sources
from folkgraph.jobs.queue import open_queue, submit, submit_upload, upload_folder
from folkgraph.jobs.records import ACTIVE, ENDED, change_job, get_job
from folkgraph.jobs.worker import background_worker
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask, client
from tests.graphs import POSTS, table, whole_graph, write_posts
from tests.processes import FOLKGRAPH, eventually, running


def upload(ws):
    return submit_upload(ws, "posts.ndjson", write_posts, {})


def reaches(ws, job_id, *states):
    eventually(lambda: get_job(ws, job_id).state in states)
    return get_job(ws, job_id)


def waits_for_the_build_lock(ws, job):
    """Its part is made, so it is well under way; the test's lock keeps it from finishing."""
    return get_job(ws, job.id).state == "running" and list(ws.root.glob("parts/*/report.json"))


def test_an_upload_is_stored_run_and_reported_everywhere(warm_workspace, posts_original, tmp_path):
    ws, http = warm_workspace, client(warm_workspace, owner=True)
    packed = gzip.compress(write_posts(tmp_path / "posts").read_bytes())
    source = {"source_name": "posts.ndjson"}
    response = http.post("/ingest", files={"file": ("../../my posts.ndjson.gz", packed)}, params=source)
    job = response.json()
    assert (response.status_code, job["state"]) == (202, "queued")
    assert [file.name for file in ws.root.glob("uploads/*/*")] == ["my posts.ndjson.gz"]

    with background_worker(ws):
        reaches(ws, job["id"], *ENDED)

    assert http.get(f"/jobs/{job['id']}").json()["result"]["posts"] == len(POSTS)
    [node] = ask(ws, "{ jobs { nodes { state funnel error } } }")["jobs"]["nodes"]
    assert (node["state"], node["funnel"]["claims"], node["error"]) == ("done", len(table(ws, "Claim")), None)
    assert "10 posts" in CliRunner().invoke(app, ["jobs", "-w", str(ws.root)], env={"COLUMNS": "200"}).stdout
    assert whole_graph(ws) == whole_graph(posts_original)
    assert list(ws.root.glob("uploads/*")) == []


@given(name=st.text() | st.text("./\\: é\0", max_size=300))
@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_any_name_makes_one_file_in_the_jobs_folder(workspace, name):
    job = submit_upload(workspace, name, lambda path: path.touch(), {})
    assert [file.name for file in upload_folder(workspace, job.id).iterdir()] == [job.arguments["name"]]


@pytest.mark.parametrize("batch", [{"posts": POSTS}, POSTS])
def test_a_batch_is_stored_one_post_a_line(workspace, batch):
    assert client(workspace, owner=True).post("/ingest", json=batch).status_code == 202
    [stored] = workspace.root.glob("uploads/*/*")
    assert [json.loads(line) for line in stored.read_text().splitlines()] == POSTS


@pytest.mark.parametrize("body", [b"", b"{", b'{"posts": []}', b'{"path": "posts.csv"}', b"[1]", b"[" * 9999])
def test_a_body_without_posts_is_refused_and_makes_no_job(workspace, body):
    http = client(workspace, owner=True)
    response = http.post("/ingest", content=body, headers={"Content-Type": "application/json"})

    assert response.status_code == 400
    assert '{"posts"' in response.json()["detail"]
    assert http.get("/jobs").json() == []


def test_only_the_owner_uploads_or_cancels(workspace):
    job, http = upload(workspace), client(workspace)
    assert http.post("/ingest", json=POSTS).status_code == 401
    assert http.post(f"/jobs/{job.id}/cancel").status_code == 401
    assert http.get("/jobs/nothing").status_code == 404


def holding(ws, name):
    return [file for file in ws.root.rglob("*") if file.is_file() and name.encode() in file.read_bytes()]


def test_an_upload_that_cannot_be_read_leaves_the_disk_and_can_be_discarded(warm_workspace):
    ws = Workspace(warm_workspace.root, {"jobs": {"max_decompressed_mb": 1}})
    rows = b'{"id": "a", "subreddit": "b", "author": "quill_otter", "body": "Nothing to see."}\n' * 40_000
    job = submit_upload(ws, "big.ndjson.gz", lambda path: path.write_bytes(gzip.compress(rows, 0)), {})
    assert holding(ws, "quill_otter")
    with background_worker(ws):
        failed = reaches(ws, job.id, *ENDED)
        assert not holding(ws, "quill_otter")
    assert (failed.state, failed.retryable) == ("failed", False)
    assert failed.error.startswith("big.ndjson.gz: ")

    http = client(ws, owner=True)
    assert "add the file again" in http.post(f"/jobs/{job.id}/retry").json()["detail"]
    discarded = ask(ws, "mutation ($id: ID!) { cancelJob(id: $id) { state } }", id=job.id)
    assert discarded == {"cancelJob": {"state": "cancelled"}}


def test_a_job_that_fails_after_reading_is_retried_without_its_upload(warm_workspace, posts_original):
    ws = Workspace(warm_workspace.root, {"models": {"embedder": str(warm_workspace.root / "missing")}})
    job = upload(ws)
    with background_worker(ws):
        assert reaches(ws, job.id, *ENDED).retryable
    assert (list(ws.root.glob("uploads/*")), registered_sources(ws)) == ([], [])

    retried = ask(ws, "mutation ($id: ID!) { retryJob(id: $id) { state } }", id=job.id)
    assert retried == {"retryJob": {"state": "queued"}}
    with background_worker(warm_workspace):
        assert reaches(ws, job.id, *ENDED).state == "done"
    assert whole_graph(ws) == whole_graph(posts_original)


def test_an_upload_takes_the_reading_options_and_names_bad_lines_by_file(warm_workspace):
    ws, http = warm_workspace, client(warm_workspace, owner=True)
    rows = f"note;label;café\n{POSTS[0]['body']};mild;3\none;cell;too;many\n".encode("cp1252")
    options = {"text": "note", "keep": ["label", "café"], "encoding": "cp1252"}
    names = {"community_name": "class", "platform_name": "survey", "source_name": "spring"}
    job = http.post("/ingest", files={"file": ("answers.csv", rows)}, params=options | names).json()
    with background_worker(ws):
        [source] = reaches(ws, job["id"], *ENDED).result["sources"]

    assert source["problems"] and str(ws.root) not in str(source)
    query = "{ posts { nodes { community platform source columns { nodes { name value } } } } }"
    [post] = ask(ws, query)["posts"]["nodes"]
    assert {each["name"]: each["value"] for each in post.pop("columns")["nodes"]} == {
        "label": "mild",
        "café": "3",
    }
    assert post == {"community": "class", "platform": "survey", "source": "spring"}


def test_a_running_job_is_cancelled_and_leaves_nothing_in_the_graph(warm_workspace):
    ws, job = warm_workspace, upload(warm_workspace)
    with ws.lock("build"), background_worker(ws):
        eventually(lambda: waits_for_the_build_lock(ws, job))
        client(ws, owner=True).post(f"/jobs/{job.id}/cancel")
        assert reaches(ws, job.id, *ENDED).state == "cancelled"

    assert json.loads(CliRunner().invoke(app, ["build", "--json", "-w", str(ws.root)]).stdout)["posts"] == 0


def test_a_job_whose_worker_is_killed_runs_again_and_counts_nothing_twice(warm_workspace, posts_original):
    ws, job = warm_workspace, upload(warm_workspace)
    with ws.lock("publish"), running(*FOLKGRAPH, "worker", "-w", ws.root):
        eventually(
            lambda: (
                get_job(ws, job.id).state == "running"
                and json.loads(CliRunner().invoke(app, ["sources", "--json", "-w", str(ws.root)]).stdout)
            )
        )
    assert get_job(ws, job.id).state == "running"

    with background_worker(ws):
        finished = reaches(ws, job.id, *ENDED)
    assert (finished.state, finished.attempts, finished.result["posts"]) == ("done", 2, len(POSTS))
    assert whole_graph(ws) == whole_graph(posts_original)


def test_a_job_that_keeps_dying_fails(workspace):
    job = upload(workspace)
    change_job(workspace, job.id, ["queued"], state="running", attempts=workspace.settings.jobs.attempts)
    with background_worker(workspace):
        assert "died 3 times" in reaches(workspace, job.id, *ENDED).error
    assert list(workspace.root.glob("uploads/*")) == []


def test_training_does_not_hold_up_ingest(warm_workspace):
    ws = warm_workspace
    training, job = submit(ws, "mlm", {}), upload(ws)
    with background_worker(ws, ["ingest"]):
        assert reaches(ws, job.id, *ENDED).state == "done"
    assert get_job(ws, training.id).state == "queued"


def test_a_worker_that_stops_puts_its_job_back(warm_workspace):
    ws, job = warm_workspace, upload(warm_workspace)
    with ws.lock("build"), background_worker(ws):
        reaches(ws, job.id, *ACTIVE)
    assert (get_job(ws, job.id).state, get_job(ws, job.id).attempts) == ("queued", 0)


def test_a_job_is_accepted_though_its_queue_is_damaged(workspace):
    (workspace.root / "queue.sqlite").write_text("not a database" * 100)
    assert get_job(workspace, upload(workspace).id).state == "queued"


@pytest.mark.parametrize(
    "url", ["redis://:s3cret@127.0.0.1:1/0?speed=3", "redis://:s3cret/2@127.0.0.1:1", "s3cret"]
)
def test_a_bad_redis_url_is_not_repeated(workspace, monkeypatch, url):
    monkeypatch.setenv("FOLKGRAPH_REDIS_URL", url)
    with pytest.raises(FolkgraphError, match="must look like") as error, open_queue(workspace, "ingest"):
        pass
    assert "s3cret" not in str(error.value)
