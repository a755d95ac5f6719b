"""What all the commands share."""

import json
import subprocess
from importlib.metadata import version

import pytest
import typer
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.ingest.pipeline import ingest
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.workspace import Workspace
from tests.graphs import write_posts
from tests.processes import FOLKGRAPH


def run(*arguments, **environment):
    return CliRunner(env=environment).invoke(app, list(map(str, arguments)), catch_exceptions=False)


def commands(command, name=""):
    children = getattr(command, "commands", {})
    if not children or command.invoke_without_command:
        yield name.strip(), command
    for child, each in children.items():
        yield from commands(each, f"{name} {child}")


@pytest.mark.parametrize("option", ["--workspace", "--json"])
def test_every_command_takes_the_shared_options(option):
    known = commands(typer.main.get_command(app))
    assert [name for name, each in known if all(option not in given.opts for given in each.params)] == []


@pytest.mark.parametrize("place", range(4))
def test_shared_options_stand_anywhere_and_win_over_the_environment(tmp_path, place):
    arguments = ["entities", "remove", "korean"]
    arguments[place:place] = ["--json", "-w", tmp_path / "named"]
    removed = json.loads(run(*arguments, FOLKGRAPH_WORKSPACE=str(tmp_path / "other")).stdout)
    assert [entity["id"] for entity in removed] == ["korean"]
    assert Workspace(tmp_path / "named").settings.entities.remove == ("korean",)
    assert not (tmp_path / "other").exists()


@pytest.mark.parametrize(
    ("arguments", "code", "line"),
    [
        ("ingset posts.csv", 2, "Did you mean 'ingest'"),
        ("rate import sheet.csv", 2, "Missing option '--rater'"),
        ("jobs cancel 7", 1, "there is no job '7'"),
        ("jobs -w /dev/null/study", 1, "/dev/null/study: not a directory"),
    ],
)
def test_a_failure_is_one_line(tmp_path, arguments, code, line):
    done = subprocess.run([*FOLKGRAPH, *arguments.split()], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (code, "", 1)
    assert line in done.stderr


def test_the_version_is_the_packages():
    assert run("--version").stdout == f"folkgraph {version('folkgraph')}\n"


def test_real_posts_are_neither_overwritten_nor_mixed_with_the_demos(warm_workspace, tmp_path):
    posts = write_posts(tmp_path / "posts.jsonl")
    content = posts.read_bytes()
    ingest(warm_workspace, [posts])
    for command in (["corpus", posts], ["audit", "model", "--pairs", posts], ["demo", "--no-serve"]):
        with pytest.raises(FolkgraphError, match=r"did not write it|holds real posts"):
            run(*command, "-w", warm_workspace.root)
    assert posts.read_bytes() == content
