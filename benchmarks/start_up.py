"""Commands that only read, from start to finish, against the time that importing torch alone takes."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.generated import publish_generated
from benchmarks.harness import Comparison, timed
from folkgraph.workspace.workspace import Workspace

_QUERY = '{ claims(where: {entity: {eq: "german"}, predicate: {eq: "love"}}) { totalCount nodes { text } } }'

#: Each command's arguments, what it must print, and the ratio aimed for.
COMMANDS = {
    "--help": ([], "ingest", 4.0),
    "claims": (["--entity", "german", "--predicate", "loves"], "Germans", 1.0),
    "graphql": ([_QUERY], "Germans", 1.0),
    "status": ([], "up to date", 1.0),
}


def run(data: Path, scale: float) -> list[Comparison]:
    claims = round(100_000 * scale)
    with tempfile.TemporaryDirectory() as scratch:
        ws = Workspace(Path(scratch) / "workspace")
        publish_generated(ws, claims)
        return compare(ws, claims)


def compare(ws: Workspace, claims: int) -> list[Comparison]:
    baseline, _ = timed(partial(output, sys.executable, "-c", "import torch"), repeats=5)
    program = str(Path(sys.executable).with_name("folkgraph"))
    comparisons = []
    for name, (arguments, expected, goal) in COMMANDS.items():
        workspace = [] if name == "--help" else ["--workspace", str(ws.root)]
        seconds, printed = timed(partial(output, program, name, *arguments, *workspace), repeats=5)
        check = (
            f"its output {'holds' if expected in printed else 'LACKS'} {expected!r}; the fastest of 5 runs"
        )
        work = f"folkgraph {name}" + (f" on {claims:,} claims" if workspace else "")
        comparisons.append(Comparison(work, "import torch", seconds, baseline, goal, check))
    return comparisons


def output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
