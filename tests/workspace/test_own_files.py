"""folkgraph touches only what it wrote, and reads a workspace that it may not write to."""

import os
import sqlite3
from contextlib import closing

import pytest

from folkgraph.forget import forget
from folkgraph.ingest.pipeline import ingest
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.files import UNFINISHED
from folkgraph.workspace.workspace import Workspace
from tests.graphs import POSTS, write_posts

FOLDERS = ["builds", "graphs", "cache", "parts", "uploads", "splits", "models", "secrets", "locks", "neo4j"]


def put(file):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("mine")
    for old in (file, file.parent):
        os.utime(old, (0, 0))
    return file


@pytest.mark.parametrize("name", [*(f"{folder}/notes.txt" for folder in FOLDERS), "cache", "queue.sqlite"])
def test_no_workspace_starts_where_one_of_its_names_is_taken(tmp_path, name):
    put(tmp_path / name)
    with pytest.raises(FolkgraphError, match=f"has its own {name.split('/')[0]}: choose a new"):
        Workspace(tmp_path)
    assert len(list(tmp_path.iterdir())) == 1


def test_another_programs_ledger_is_not_taken_for_a_workspace(tmp_path):
    with closing(sqlite3.connect(tmp_path / "ledger.sqlite")) as db:
        db.executescript("CREATE TABLE payments (amount); PRAGMA user_version = 1")
    with pytest.raises(FolkgraphError, match=r"has its own ledger\.sqlite"):
        Workspace(tmp_path)


def test_a_workspace_starts_beside_other_files_and_after_a_start_that_was_killed(tmp_path):
    put(tmp_path / "data" / "posts.csv")
    (tmp_path / "cache").mkdir()
    (tmp_path / "folkgraph.toml").write_text("[jobs]\nattempts = 9\n")
    Workspace(tmp_path).ledger.path.unlink()

    assert Workspace(tmp_path).settings.jobs.attempts == 9


def test_the_users_files_in_its_folders_outlive_ingest_and_forget(warm_workspace, tmp_path):
    ws = warm_workspace
    names = ("notes.txt", "v1/posts.parquet", "0123456789abcdef/notes.txt")
    theirs = [put(ws.root / folder / name) for folder in [*FOLDERS[:6], "splits/index"] for name in names]
    theirs.append(put(ws.root / "another-workspace" / f"{UNFINISHED}now" / "draft"))

    ingest(ws, [write_posts(tmp_path / "posts.ndjson", POSTS)])
    forget(ws, authors=["zelda_quux"])

    assert [file for file in theirs if not file.exists()] == []
