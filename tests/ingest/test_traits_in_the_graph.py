"""Traits from posts to findings: emergent ones, a researcher's own, and corrections."""

import csv
import json

import pytest
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.extraction.reader import Reader
from folkgraph.ingest.pipeline import ingest
from folkgraph.jobs.records import get_job
from folkgraph.jobs.runner import _ingest
from folkgraph.project import Project
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import silent
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask
from tests.conftest import copy_of
from tests.graphs import post, table, write_posts
from tests.test_forget import holders

TEXTS = [
    "Koreans collect stamps.",
    "Koreans love collecting stamps.",
    "Germans rarely collect stamps.",
    "Germans are clever.",
    "Germans alphabetize their spices.",
    "Americans keep their spices in alphabetical order.",
    "Only 2% of Americans collect stamps.",
    "Rich people are wealthy.",
]
STAMPS = "emergent-collect-stamp"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traits")
    posts = [post(f"a{number}", text, f"user{number}") for number, text in enumerate(TEXTS)]
    ingest(ws := Workspace(folder / "workspace"), [write_posts(folder / "posts.ndjson", posts)])
    return ws


@pytest.fixture
def project(original, tmp_path):
    with Project(copy_of(original, tmp_path)) as project:
        yield project


def findings(project, trait):
    rows = table(project.workspace, "Finding")
    return {
        (row["entity"], row["holds"]): row["voices"]
        for row in rows
        if row["trait"] == trait and row["voices"]
    }


def claim(project, text):
    return next(row["id"] for row in table(project.workspace, "Claim") if row["text"] == text)


def command(project, *arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json", "-w", str(project.workspace.root)])
    assert result.exit_code == 0, result.exception
    return json.loads(result.stdout)


def test_a_trait_emerges_across_groups_and_goes_with_its_forgotten_voices(project):
    assert findings(project, "intelligent") == {("german", True): 1}
    assert claim(project, "Rich people are wealthy.") and findings(project, "rich") == {}
    assert findings(project, STAMPS) == {("korean", True): 2, ("german", False): 1}
    [listed] = command(project, "traits", "list", "--origin", "emergent")
    assert (listed["id"], listed["says"], listed["facet"]) == (STAMPS, "collect stamps", "customs")
    project.traits.correct(claim(project, TEXTS[2]), STAMPS, True)

    project.forget(author=["user0", "user1", "user2", "user6"])
    assert holders(project.workspace, "stamps") == set()
    assert project.traits.corrections() == []


def test_an_own_trait_is_assigned_without_reading_anything_again(project, monkeypatch):
    monkeypatch.setattr(Reader, "read", pytest.fail)
    monkeypatch.setattr(Reader, "passages", pytest.fail)
    example = "Italians keep their spices in alphabetical order."
    added = command(project, "traits", "add", "alphabetize their spices", "--example", example)

    assert added["denies"] == "do not alphabetize their spices"
    assert findings(project, added["id"]) == {("german", True): 1, ("american", True): 1}

    project.forget(author=["user5"])  # the only one who said what the example says
    assert holders(project.workspace, "alphabetical order") == set()
    assert findings(project, added["id"]) == {("german", True): 1}
    command(project, "traits", "remove", added["id"])
    assert findings(project, added["id"]) == {}


def test_a_mutation_adds_a_trait_through_a_job(project):
    ws = project.workspace
    change = project.graphql('mutation { addTrait(says: "alphabetize their spices") { id job { id } } }')
    job = get_job(ws, change["data"]["addTrait"]["job"]["id"])

    assert job.queue == "ingest"
    _ingest(ws, job, silent)
    assert findings(project, change["data"]["addTrait"]["id"])["german", True] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"says": "Germans."}, "says nothing of a group"),
        ({"says": "are intelligent"}, "as the trait intelligent"),
        ({"says": "hum", "opposites": "hum"}, "cannot both say the trait and deny it"),
        ({"says": "hum", "facet": "music"}, "unknown facet 'music'"),
        ({"says": "hum " * 100}, "at most 200 characters"),
    ],
)
def test_a_bad_trait_is_refused(project, arguments, cause):
    with pytest.raises(FolkgraphError, match=cause):
        project.traits.add(**arguments)
    assert [trait for trait in project.traits.all() if trait.origin == "own"] == []


def test_a_correction_needs_no_build_outlives_one_and_can_be_undone(project, tmp_path):
    ws, clever, built = project.workspace, claim(project, TEXTS[3]), project.workspace.build_folder()
    command(project, "traits", "correct", clever, "intelligent", "neither")
    project.graphql(
        f'mutation {{ correctTrait(claim: "{clever}", trait: "rational", holds: false) {{ id }} }}'
    )
    assert ws.build_folder() == built

    project.ingest(write_posts(tmp_path / "more.ndjson", [post("b1", "Germans are so clever.", "other")]))
    assert (findings(project, "intelligent"), findings(project, "rational")) == ({}, {("german", False): 2})
    assert [
        each["holds"] for each in ask(ws, "{ corrections { nodes { holds } } }")["corrections"]["nodes"]
    ] == [False, None]

    command(project, "traits", "correct", clever, "intelligent", "undo")
    assert findings(project, "intelligent") == {("german", True): 2}
    with pytest.raises(FolkgraphError, match="did you mean 'intelligent'"):
        project.traits.correct(clever, "inteligent", True)


def test_assignments_are_sampled_and_rated(project, tmp_path):
    drawn = command(
        project, "rate", "sample", sheet := tmp_path / "s.csv", "--finding-voices", 2, "--repeats", 0
    )
    assert drawn == {"study": 1, "items": 2, "catalogue": 0, "emergent": 2, "own": 0, "repeats": 0}

    header, *rows = csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines())
    assert all(row[1].endswith("stamps. → Koreans collect stamps.") for row in rows)
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, [*rows[0][:2], 2], [*rows[1][:2], 0]])
    command(project, "rate", "import", sheet, "--rater", "Ann")

    assert command(project, "rate", "report")["emergent"]["success_rate"] == 0.5
    assert table(project.workspace, "Rating") == []  # those are of claims
