"""The door for Python."""

import json
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import pytest

import folkgraph
from tests.graphs import POSTS, write_posts
from tests.test_cli import run


@pytest.fixture
def project(sample_original):
    with folkgraph.open(sample_original.root) as project:
        yield project


@pytest.mark.parametrize(
    ("filters", "options"),
    [
        ({}, ""),
        ({"entity": "Germans", "predicate": ["loves", "be"]}, "-e Germans -p loves -p be"),
        ({"min_voices": 2, "negated": False, "since": 2019}, "--min-voices 2 --affirmed --since 2019"),
        ({"where": {"support": {"gte": 3}}}, "--where {support:{gte:3}}"),
    ],
)
def test_claims_are_those_of_the_command(project, filters, options):
    printed = json.loads(
        run("claims", "-n", 0, "--json", "-w", project.workspace.root, *options.split()).stdout
    )
    frame = project.claims(**filters)
    assert printed and list(frame["id"]) == [claim["id"] for claim in printed]
    assert list(frame.columns) == list(printed[0])


def test_no_claims_are_a_frame_with_the_same_columns(project):
    assert list(project.claims(min_voices=10**6).columns) == list(project.claims(limit=1).columns)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda project: project.claims(entiy="german"), "did you mean 'entity'"),
        (lambda project: project.claims(entity="germn"), "did you mean 'german'"),
        (lambda project: project.claims(sentiment="happy"), "unknown sentiment 'happy'"),
        (lambda project: project.claims(where={"suport": {"gte": 1}}), "suport"),
        (lambda project: project.claims(column="score>high"), "compares numbers"),
        (lambda project: project.ingest("a.csv", text_colum="a"), "did you mean 'text_column'"),
        (lambda project: project.cypher("MATCH (c:Claim) DELETE c"), "only read"),
    ],
)
def test_a_mistake_is_named(project, call, message):
    with pytest.raises(folkgraph.FolkgraphError, match=message):
        call(project)


def test_a_frame_gives_the_claims_of_its_file_and_counts_once(warm_workspace, posts_original):
    frame = pd.DataFrame(POSTS).set_index("id")
    frame["score"] = [1, None, *range(len(frame) - 2)]
    frame["note"] = ["mixed", 2, *[None] * (len(frame) - 2)]
    with folkgraph.open(warm_workspace.root) as project, folkgraph.open(posts_original.root) as from_file:
        for _ in range(2):
            project.ingest(frame, keep_column="score")
        shown = ["text", "support", "voices"]
        assert project.claims()[shown].equals(from_file.claims()[shown])
        assert [source["path"] for source in project.sources()] == ["dataframe"]
        assert set(project.statements(column="score=1")["row_id"]) == {"a1", "a4"}


def test_a_plain_script_ingests_with_its_own_settings_and_starts_without_torch(warm_workspace, tmp_path):
    files = [str(write_posts(tmp_path / f"{half}.jsonl", POSTS[half::2])) for half in range(2)]
    script = tmp_path / "study.py"
    script.write_text(f"""
import sys, folkgraph
print("started")
settings = {{"entities": {{"base": "stereokg", "remove": ["german"]}}}}
project = folkgraph.open({str(warm_workspace.root)!r}, settings=settings)
print("torch" in sys.modules)
project.ingest({files!r})
print(sorted(set(project.claims()["entity"])))
""")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["started", "False", "['american', 'french']"], done.stderr


def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[1] / "docs" / "first-study.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        " ".join(cell.outputs[-1].data["text/plain"].split()) for cell in notebook.cells if "outputs" in cell
    ]

    assert shown[0] == "4"
    assert "Germans love bread. 2 3" in shown[1]
    assert "Germans love bread. 1" in shown[2]
    assert "Germans are punctual. 1 1" in shown[3]
    assert "['Germans love bread.']" in shown
    assert shown[-1].strip("'") in (tmp_path / "claims.csv").read_text()
