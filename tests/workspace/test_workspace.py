import pickle
import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.files import atomically
from folkgraph.workspace.ledger.database import FORMAT_VERSION
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask


def test_a_newer_format_is_refused(workspace):
    with closing(sqlite3.connect(workspace.ledger.path)) as db:
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(FolkgraphError, match=f"workspace format {FORMAT_VERSION + 1}.*upgrade folkgraph"):
        Workspace(workspace.root)


def test_many_first_users_make_one_workspace(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        opened = list(threads.map(lambda _: (ws := Workspace(tmp_path / "new")).id + ws.token, range(8)))
    assert len(set(opened)) == 1


def test_only_the_owner_reads_the_secrets(workspace):
    assert {stat.S_IMODE(file.stat().st_mode) for file in workspace.root.glob("secrets/*")} == {0o600}


def test_a_moved_workspace_answers(sample_workspace, tmp_path):
    query = "{ claims { totalCount } }"
    before = ask(sample_workspace, query)
    assert ask(Workspace(shutil.move(sample_workspace.root, tmp_path / "it's [moved]")), query) == before


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(ZeroDivisionError), atomically(tmp_path / "file") as draft:
        draft.write_text("new")
        raise ZeroDivisionError
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("file", "old")]


def test_settings_given_as_an_argument_replace_the_file_in_every_process(workspace):
    workspace.settings_file.write_text("[jobs]\nattempts = 9\n")
    given = Workspace(workspace.root, {"jobs": {"processes": 1}})

    for ws in (given, pickle.loads(pickle.dumps(given)).reopened(), Workspace(given.root, given.settings)):
        assert (ws.settings.jobs.processes, ws.settings.jobs.attempts) == (1, 3)
    with pytest.raises(FolkgraphError, match=r"^settings: jobs: unknown setting 'proceses'"):
        Workspace(workspace.root, {"jobs": {"proceses": 1}})
