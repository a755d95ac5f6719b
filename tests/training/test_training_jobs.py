import shutil
import subprocess
import sys

import pytest

from folkgraph.jobs.records import get_job
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import silent
from folkgraph.training.jobs import run
from folkgraph.training.names import any_model
from folkgraph.training.runs.run_folder import read_record
from tests.api.client import client
from tests.training.examples import LABELLED, configured, serving


def finish(ws, path, **body):
    answer = client(ws, owner=True).post(path, json=body)
    assert answer.status_code == 202, answer.text
    job = get_job(ws, answer.json()["id"])
    return run(ws, job.kind, job.arguments, silent)


def test_jobs_train_on_one_anothers_models(sample_workspace, tiny_bert, tiny_t5, webnlg):
    root = sample_workspace.root
    (root / "moods.tsv").write_text("\n".join(map("\t".join, [("text", "label"), *LABELLED[:120]])))
    (root / "grid.toml").write_text(
        "seeds = 1\nknowledge = ['none']\nmodels.A = 'sk'\ntables.B.path = 'moods.tsv'\nclassifier.epochs = 1"
    )
    ws = configured(
        sample_workspace,
        f"[training]\nmodels = {{bert = '{tiny_bert}', t5 = '{tiny_t5}'}}\n"
        f"data = {{moods = 'moods.tsv', grid = 'grid.toml', webnlg = '{webnlg}'}}",
    )
    where = {"entity": {"eq": "german"}, "created": {"gte": "2001-01-01"}}
    assert 0 < finish(ws, "/train/mlm", model="bert", output="sk", epochs=1, where=where)["sentences"] <= 9
    assert 0 < finish(ws, "/probe", model="sk")["train"]["probes"] <= 9
    assert finish(ws, "/audit", model="sk", baseline="bert", sample=1)["rows"][0]["claims"] == 4
    scores = finish(ws, "/train/classifier", model="sk", data="moods", output="moods", seeds=1, epochs=1)
    assert finish(ws, "/train/experiment", data="grid", output="grid") == {"A": {"B": scores}}
    assert (
        finish(ws, "/train/verbalizer", model="t5", data="webnlg", output="words", epochs=1)["triples"] == 2
    )
    assert "did you mean 'words'" in client(ws).post("/verbalize", json={"model": "word"}).text


def test_a_job_takes_its_corpus_from_a_configured_server(workspace, sample_original, tiny_bert):
    with serving(sample_original) as address:
        ws = configured(workspace, f"[training]\nmodels.bert = '{tiny_bert}'\nservers.lab = '{address}'")
        finish(ws, "/train/mlm", model="bert", server="lab", output="remote", epochs=1)
    assert read_record(ws.root / "models" / "remote")["data"]["graph"] == sample_original.graph_folder().name


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/train/mlm", {"output": "../out"}, 422),
        ("/train/mlm", {"output": "a", "epoch": 1}, 422),
        ("/train/mlm", {"output": "a", "epochs": 0}, 400),
        ("/train/mlm", {"output": "roberta-base"}, 400),
        ("/train/mlm", {"output": "a", "model": "someone/model"}, 400),
        ("/train/mlm", {"output": "a", "server": "elsewhere"}, 400),
        ("/train/mlm", {"output": "a", "where": {"nothing": 1}}, 400),
        ("/train/classifier", {"output": "a", "data": "folkgraph.toml"}, 400),
        ("/audit", {"model": "roberta-base", "baseline": "."}, 400),
    ],
)
def test_a_request_names_only_what_the_owner_configured(workspace, path, body, status):
    assert client(workspace).post(path, json=body).status_code == 401
    owner = client(workspace, owner=True)
    assert owner.post(path, json=body).status_code == status
    assert owner.get("/jobs").json() == []


def test_a_name_never_stands_for_two_models(workspace, trained):
    shutil.copytree(trained, workspace.root / "models" / "mine")
    assert any_model(workspace, "mine") == str(workspace.root / "models" / "mine")
    assert any_model(configured(workspace, "training.models.mine = 'models/mine'"), "mine").endswith("mine")
    with pytest.raises(FolkgraphError, match="already names another model"):
        any_model(configured(workspace, "training.models.mine = 'lab/other'"), "mine")


def test_serving_imports_no_torch(sample_workspace):
    script = """
import sys
from folkgraph.workspace.workspace import Workspace
from tests.api.client import client
owner = client(Workspace(sys.argv[1]), owner=True)
owner.get("/corpus").raise_for_status()
owner.post("/verbalize", json={}).raise_for_status()
owner.post("/train/mlm", json={"output": "a"}).raise_for_status()
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, sample_workspace.root], check=True)
