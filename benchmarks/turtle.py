"""Export Turtle, against rdflib's `Graph.serialize` on the same triples, which it has in memory already."""

import sys
import tempfile
from pathlib import Path

import pyoxigraph
import rdflib

from benchmarks.generated import adopt, generate
from benchmarks.harness import Comparison, timed
from benchmarks.memory import PeakMemory
from benchmarks.start_up import output
from folkgraph.graph.exports.export import export
from folkgraph.workspace.workspace import Workspace

CLAIMS = 10_000
#: The sizes at which the memory of the whole command is measured.
LARGE = (100_000, 1_000_000)


def run(data: Path, scale: float) -> list[Comparison]:
    claims = round(CLAIMS * scale)
    with tempfile.TemporaryDirectory() as scratch:
        workspace, ours, theirs = Workspace(scratch), Path(scratch, "ours.ttl"), Path(scratch, "theirs.ttl")
        adopt(workspace, generate(workspace.root / "graphs", claims))
        seconds, _ = timed(lambda: export(workspace, ours))
        graph = rdflib.Graph().parse(ours)
        baseline_seconds, _ = timed(lambda: graph.serialize(theirs, format="turtle"))
        written = [sum(1 for _ in pyoxigraph.parse(path=path)) for path in (ours, theirs)]
        peaks = [_peak(workspace, round(large * scale), ours) for large in LARGE]
    work = f"Export {claims:,} claims as Turtle"
    check = "{:,} triples against {:,}; the command peaks at {} and {}".format(*written, *peaks)
    return [Comparison(work, "rdflib's Graph.serialize", seconds, baseline_seconds, 20, check)]


def _peak(workspace: Workspace, claims: int, file: Path) -> str:
    adopt(workspace, generate(workspace.root / "graphs", claims))
    with PeakMemory() as memory:
        output(sys.executable, "-m", "folkgraph", "export", str(file), "--workspace", str(workspace.root))
    return f"{1000 * memory.gigabytes:.0f} MB for {claims:,} claims"
