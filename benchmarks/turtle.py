"""Export Turtle, against rdflib's `Graph.serialize` on the same triples, which it has in memory already."""

import tempfile
from pathlib import Path

import pyoxigraph
import rdflib

from benchmarks.generated import publish_generated
from benchmarks.harness import Comparison, timed
from folkgraph.graph.exports.export import export
from folkgraph.workspace.workspace import Workspace

CLAIMS = 10_000


def run(data: Path, scale: float) -> list[Comparison]:
    claims = round(CLAIMS * scale)
    with tempfile.TemporaryDirectory() as scratch:
        workspace, ours, theirs = Workspace(scratch), Path(scratch, "ours.ttl"), Path(scratch, "theirs.ttl")
        publish_generated(workspace, claims)
        seconds, _ = timed(lambda: export(workspace, ours))
        graph = rdflib.Graph().parse(ours)
        baseline_seconds, _ = timed(lambda: graph.serialize(theirs, format="turtle"))
        written = [sum(1 for _ in pyoxigraph.parse(path=path)) for path in (ours, theirs)]
    work = f"Export {claims:,} claims as Turtle"
    check = "{:,} triples against {:,}".format(*written)
    return [Comparison(work, "rdflib's Graph.serialize", seconds, baseline_seconds, 20, check)]
