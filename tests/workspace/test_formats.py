"""A stored workspace of each format, written from invented posts. Every later release must open each whole.

A released format's archive is never made again. It leaves out the source files, the cache and the embedded
store's file.
"""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.groups.matching import groups_of
from folkgraph.jobs.records import ENDED, list_jobs
from folkgraph.jobs.worker import background_worker
from folkgraph.migrations.upgrade import STEPS
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.ledger.database import FORMAT_VERSION, Ledger
from folkgraph.workspace.tombstones import tombstones
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask
from tests.graphs import table
from tests.processes import eventually
from tests.workspace.store_format import unpacked

CLAIMS = {
    "Germans love bread.": 3,
    "Germans love forests.": 2,
    "Germans are punctual.": 1,
    "Americans do not use kettles.": 1,
}
QUERY = "{ claims { nodes { text support } } ratings { totalCount } hypotheses { nodes { lexicon lift } } }"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def root(request, tmp_path):
    return unpacked(request.param, tmp_path)


def command(root, *arguments, **options):
    return CliRunner().invoke(app, [*map(str, arguments), "-w", str(root)], **options)


def printed(ws, *arguments, **options):
    return json.loads(command(ws.root, *arguments, "--json", **options).stdout)


def check_graph(ws, claims):
    graph = ask(ws, QUERY)
    assert {claim["text"]: claim["support"] for claim in graph["claims"]["nodes"]} == claims
    assert graph["ratings"]["totalCount"] == 3
    assert graph["hypotheses"]["nodes"] == [{"lexicon": ["rye bread"], "lift": 2}]


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def layout(ledger):
    with closing(sqlite3.connect(ledger.path)) as db:
        return {
            name: " ".join(sql.split())
            if type != "table"
            else db.execute(f"PRAGMA table_info({name})").fetchall()
            for type, name, sql in db.execute("SELECT type, name, sql FROM sqlite_schema WHERE sql NOT NULL")
        }


def test_every_format_has_its_step():
    assert list(STEPS) == list(range(2, FORMAT_VERSION + 1))


def test_its_claims_keep_their_neighbours_in_meaning(root):
    query = '{ claims(where: {object: {eq: "bread"}}) { nodes { similar { nodes { text similarity } } } } }'
    [claim] = ask(Workspace(root), query)["claims"]["nodes"]
    near = {each["text"]: each["similarity"] for each in claim["similar"]["nodes"]}

    texts = ["Germans love bread.", "Germans love forests.", "Germans are punctual."]
    first, *others = Embedder(ModelSettings()).embed(texts)
    assert [near[text] for text in texts[1:]] == pytest.approx(others @ first, abs=0.03)


def test_it_answers_as_it_is(root, workspace):
    with ThreadPoolExecutor(3) as threads:
        stored, *_ = threads.map(Workspace, [root] * 3)

    check_graph(stored, CLAIMS)
    assert not stored.pending()
    assert layout(stored.ledger) == layout(workspace.ledger)
    assert printed(stored, "rate", "report", "--kind", "model")["all"]["means"]["CR2"] == 3
    assert [claim["reason"] for claim in printed(stored, "hidden")] == ["a joke"]
    assert [source["kind"] for source in printed(stored, "sources")] == ["file", "import", "kept"]
    assert all(tombstones(stored))
    hypothesis = '{"target": "clerk", "contrast": "baker", "topic": "food", "lexicon": ["hot tea"]}'
    assert printed(stored, "splits", "test", "-", "--no-triviality", input=hypothesis)["matches"] == 20


@pytest.mark.parametrize("root", range(1, FORMAT_VERSION), indirect=True)
def test_its_waiting_upload_is_built_together_with_all_the_rest(root):
    stored = Workspace(root)
    ids = {claim["text"]: claim["id"] for claim in printed(stored, "claims")}
    with background_worker(stored):
        [job] = eventually(lambda: list_jobs(stored, ENDED))

    assert (job.error, job.result["gone"], job.result["claims"]) == (None, [], 5)  # one more is hidden
    check_graph(stored, CLAIMS | {"Germans love cars.": 1})
    assert ids.items() < {claim["text"]: claim["id"] for claim in printed(stored, "claims")}.items()


def test_it_is_read_and_exported_where_nothing_can_be_written(root, tmp_path, monkeypatch):
    # The superuser can write anywhere, so the test also shows that nothing was written.
    before = contents(root)
    monkeypatch.setattr(
        os, "access", lambda path, mode: mode != os.W_OK or not Path(path).is_relative_to(root)
    )

    check_graph(Workspace(root), CLAIMS)
    assert command(root, "export", tmp_path / "claims.csv").exit_code == 0
    assert "Germans love bread." in (tmp_path / "claims.csv").read_text()
    assert "is read-only" in str(command(root, "build").exception)
    assert contents(root) == before


def test_format_2_keeps_its_own_trait_and_its_correction(tmp_path):
    stored = Workspace(unpacked(2, tmp_path))
    own = {
        row["holds"]: row["voices"] for row in table(stored, "Finding") if row["trait"] == "own-love-forests"
    }

    assert own == {True: 2, False: 1}
    assert [each["text"] for each in printed(stored, "traits", "corrections")] == ["Germans are punctual."]


def test_format_1_keeps_its_groups_until_its_settings_name_others(tmp_path):
    root = unpacked(1, tmp_path)
    written = (root / "folkgraph.toml").read_text()

    assert len(groups_of(Workspace(root).settings).entities) == 10
    assert len(groups_of(Workspace(root, {"entities": {"add": ["korean"]}}).settings).entities) == 11
    assert (root / "folkgraph.toml").read_text() == written
    (root / "folkgraph.toml").write_text('[entities]\nbase = "catalogue"\n')
    assert len(groups_of(Workspace(root).settings).entities) > 300


@pytest.mark.parametrize(("moment", "format"), [("mark_changed", 1), ("remove_old_graphs", FORMAT_VERSION)])
def test_a_kill_just_before_or_after_the_commit_loses_nothing(tmp_path, moment, format):
    root = unpacked(1, tmp_path)
    before = {path: held for path, held in contents(root).items() if path.name != "ledger.sqlite"}
    script = f"""
import os, sys
from folkgraph.migrations import upgrade
upgrade.{moment} = lambda *_, **__: os.kill(os.getpid(), 9)
upgrade.Workspace(sys.argv[1])"""

    assert subprocess.run([sys.executable, "-c", script, root]).returncode == -signal.SIGKILL
    assert Ledger(root / "ledger.sqlite").format() == format
    assert before.items() <= contents(root).items()
    check_graph(Workspace(root), CLAIMS)


def test_one_whose_builds_were_deleted_says_how_to_make_them_again(tmp_path):
    shutil.rmtree((root := unpacked(1, tmp_path)) / "builds")
    assert "run folkgraph build" in str(command(root, "claims").exception)
