"""Interrupt a command at a random moment, then check that nothing is lost and that a rerun mends all.

The test suite runs a handful. For many, with a small file system that a trial may fill:

    python -m tests.faults.trials SMALL_MASKED_MODEL --kills 200 --full-disks 30 --disk /mnt/small
"""

import errno
import os
import random
import resource
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import typer
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.workspace.ratings import claim_ratings
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask
from tests.graphs import POSTS, table, whole_graph, write_posts
from tests.processes import FOLKGRAPH, eventually, running

ROWS = "germans\tlove\tforests\ngermans\tlove\tforests\namericans\tdon't use\tceltic knots\n"
SCALES = "coh: 2, com: 2, dom: 1, cr1: 0, cr2: 1"


def rating(claim, rater):
    return f'mutation {{ rateClaim(id: "{claim}", rater: "{rater}", {SCALES}) {{ __typename }} }}'


def succeed(root, *arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--workspace", str(root)], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def outcome(ws):
    """All that a finished command leaves: the graph as written and as served, and any model."""
    served = ask(ws, "{ claims { nodes { id support ratingCount } } }")
    return whole_graph(ws), served, [file.read_bytes() for file in ws.root.glob("model/*.safetensors")]


@dataclass
class Scenario:
    start: Path  # the workspace before the command
    arguments: list
    seconds: float = 0  # that an undisturbed run takes
    expected: tuple = ()

    def command(self, root):
        return [str(argument).replace("WORKSPACE", str(root)) for argument in self.arguments]


def scenarios(folder, model, names):
    """Each command, on a workspace with claims and a rating, and with the models' answers cached."""
    base, warm = folder / "base", folder / "warm"
    first, more = (
        write_posts(folder / "a.ndjson", POSTS[:5] + POSTS[8:9]),
        write_posts(folder / "b.ndjson", POSTS[5:]),
    )
    (folder / "rows.tsv").write_text(ROWS)
    Workspace(base).settings_file.write_text("[training]\ncheckpoint_seconds = 0.05\n")
    succeed(base, "ingest", first)
    claim = table(Workspace(base), "Claim")[0]["id"]
    succeed(base, "graphql", rating(claim, "first"))
    wider = shutil.copytree(base, folder / "wider")
    succeed(wider, "entities", "add", "commuter", "--member", "commuters")
    pending = shutil.copytree(base, folder / "pending")
    ask(Workspace(pending), rating(claim, "second"))
    training = ["--model", model, "--epochs", 3, "--batch-size", 2, "--output", "WORKSPACE/model"]
    known = {
        "ingest": Scenario(base, ["ingest", more]),
        "build": Scenario(wider, ["build"]),
        "import": Scenario(base, ["import", folder / "rows.tsv"]),
        "publish": Scenario(pending, ["build"]),
        "rating": Scenario(base, ["graphql", rating(claim, "second")]),
        "training": Scenario(base, ["train", "mlm", *training]),
    }
    for name in names:
        scenario = known[name]
        shutil.copytree(scenario.start, warm)
        began = time.monotonic()
        succeed(warm, *scenario.command(warm))
        # Here the models work, and in a trial the modules load, which takes about as long.
        scenario.seconds = time.monotonic() - began
        scenario.expected = outcome(Workspace(warm))
        scenario.start = shutil.copytree(scenario.start, folder / f"before-{name}")
        shutil.copytree(warm / "cache", scenario.start / "cache", dirs_exist_ok=True)
        shutil.rmtree(warm)
    return {name: known[name] for name in names}


@contextmanager
def copied(scenario, disk):
    with tempfile.TemporaryDirectory(dir=disk) as holder:
        yield shutil.copytree(scenario.start, Path(holder) / "workspace")


@contextmanager
def writing(scenario, root):
    """The command's process, from the moment when it first changes the workspace."""

    def contents():
        # Reading alone makes SQLite's side files and the locks.
        names = {f"{folder}/{name}" for folder, folders, files in os.walk(root) for name in folders + files}
        return {name for name in names if not name.endswith(("-shm", "-wal")) and "/locks" not in name}

    before, command = contents(), [*FOLKGRAPH, *scenario.command(root), "-w", root]
    with running(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        eventually(lambda: contents() != before or process.poll() is not None)
        yield process


@contextmanager
def kill(process, root):
    process.kill()
    yield


@contextmanager
def refuse_writes(process, root):
    """What a full disk does to one process, where no small file system is at hand."""
    with suppress(ProcessLookupError):
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, 0))
    yield


@contextmanager
def fill_disk(process, root):
    with tempfile.TemporaryFile(dir=root.parent, buffering=0) as filler:
        try:
            while filler.write(bytes(1 << 20)):
                pass
        except OSError as error:
            assert error.errno == errno.ENOSPC
        yield


def trial(scenario, fault, dice, disk):
    """Returns whether the fault came in time to stop the command."""
    with copied(scenario, disk) as root:
        acknowledged = ratings(root)
        with writing(scenario, root) as process:
            time.sleep(scenario.seconds * dice.random())
            with fault(process, root):
                printed, errors = process.communicate(timeout=300)
        assert "Traceback" not in errors, errors
        if fault is not kill and process.returncode:
            assert errors.splitlines()[-1].startswith("error: "), errors

        succeed(root, "status")
        assert ask(Workspace(root), "{ claims { totalCount } }")["claims"]["totalCount"] > 0
        assert ratings(root) >= acknowledged
        if '"rateClaim": {' in printed:
            assert ratings(root) > acknowledged
        succeed(root, *scenario.command(root))
        assert outcome(Workspace(root)) == scenario.expected
        return process.returncode != 0


def interrupt(scenario, fault, dice, disk, hurries=(1, 0.5, 0.25, 0)):
    """Run trials until the fault stops the command. One that came after its end proves nothing."""
    for hurry in hurries:
        if trial(replace(scenario, seconds=scenario.seconds * hurry), fault, dice, disk):
            return
    raise AssertionError(f"{fault.__name__} never interrupted {scenario.arguments[0]}")


def ratings(root):
    with Workspace(root).ledger.read() as ledger:
        return {row["id"] for row in claim_ratings(ledger)}


def main(model: str, kills: int = 200, full_disks: int = 0, disk: Path | None = None, seed: int = 0) -> None:
    assert not full_disks or (disk and shutil.disk_usage(disk).total < 2**30), "--disk must be under 1 GB"
    dice, stopped = random.Random(seed), Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        names = ["ingest", "build", "import", "publish", "rating", "training"]
        prepared = scenarios(folder, model, names)
        for number, fault in enumerate([kill] * kills + [fill_disk] * full_disks):
            name = names[number % len(names)]
            interrupt(prepared[name], fault, dice, disk or folder)
            stopped[f"{fault.__name__} {name}"] += 1
            print(f"{number + 1} passed: {dict(stopped)}", flush=True)


if __name__ == "__main__":
    typer.run(main)
