"""Standard input, as `extract` and `score` read it."""

import json
import subprocess

from typer.testing import CliRunner

from folkgraph.cli.app import app
from tests.processes import FOLKGRAPH, running


def test_a_line_is_answered_before_the_next_is_written(workspace):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with running(*FOLKGRAPH, "extract", "-w", workspace.root, **pipes) as process:
        for text in ("No group here.", "Nor here."):
            print(text, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["text"] == text


def test_lines_are_whole_across_reads_and_one_past_the_limit_is_named(workspace):
    lines = ["é" * 300_000, "", "b" * 900_000, "last"]
    command = ["extract", "--json", "-w", str(workspace.root)]
    result = CliRunner().invoke(app, command, input="\r\n".join(lines))
    assert [json.loads(line)["text"] for line in result.stdout.splitlines()] == lines

    result = CliRunner().invoke(app, command, input="first\n" + "a" * 2**21)
    assert "line 2 is longer than the limit of 1 MiB" in str(result.exception)
