"""The real posts to findings with a cold cache, against version 0.1.0 and against a researcher's script.

Version 0.1.0 is taken from this repository's history, and stops at claims. Every model is downloaded and
converted before anything is timed. A scale below 1 takes that share of the posts.
"""

import compileall
import subprocess
import tempfile
from pathlib import Path

import duckdb

from benchmarks import usual_script
from benchmarks.commands import folkgraph
from benchmarks.harness import Comparison, timed
from benchmarks.memory import PeakMemory
from benchmarks.scaled import dumps, write_copy
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.pipeline import DEMO_POSTS
from folkgraph.workspace.workspace import Workspace

RELEASE = "c67d4b1"
ITS_GROUPS = 'add = ["nationality", "religion", "occupation", "gender", "generation"]\n'


def run(data: Path, scale: float) -> list[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder, files = Path(name), dumps(data)
        if scale < 1:
            write_copy(data, share := folder / "share.ndjson.zst", 0, (0, scale))
            files = [share]
        release = _check_out(RELEASE, folder / "release")
        for place, source in enumerate((release, None)):
            folkgraph(folder / f"warm{place}", "ingest", DEMO_POSTS, source=source)
        same, _, same_gave = _ours(folder / "same", files, f'base = "version-0.1"\n{ITS_GROUPS}')
        whole, outcome, whole_gave = _ours(folder / "whole", files, "")
        theirs, found = timed(lambda: _ingest(folder / "theirs", files, ITS_GROUPS, release))
    script, script_gave = usual_script.seconds(data, scale)
    work = f"{outcome['posts']:,} posts to findings"
    released, check = "version 0.1.0 with its groups, to claims", f"against {found['claims']:,} claims"
    return [
        Comparison(f"{work}, with the groups of 0.1.0", released, same, theirs, 2, f"{same_gave}; {check}"),
        Comparison(f"{work}, with all groups", released, whole, theirs, None, f"{whole_gave}; {check}"),
        Comparison(f"{work}, with all groups", "spaCy, triples and BERTopic", whole, script, 5, script_gave),
    ]


def _check_out(commit: str, folder: Path) -> Path:
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", commit, "folkgraph"], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    compileall.compile_dir(folder, quiet=1)
    return folder


def _ingest(workspace: Path, files: list[Path], entities: str, source: Path | None = None) -> dict:
    workspace.mkdir()
    (workspace / "folkgraph.toml").write_text(f"[entities]\n{entities}", encoding="utf-8")
    return folkgraph(workspace, "ingest", *files, source=source)


def _ours(workspace: Path, files: list[Path], entities: str) -> tuple[float, dict, str]:
    with PeakMemory() as memory:
        seconds, outcome = timed(lambda: _ingest(workspace, files, entities))
    ws = Workspace(workspace)
    findings = len(duckdb.read_parquet(str(ws.graph_folder() / "Finding.parquet")))
    gave = (
        f"{len(groups_of(ws.settings).entities)} groups, {outcome['claims']:,} claims, {findings:,} findings"
    )
    return seconds, outcome, f"{gave}, {memory.gigabytes:.2f} GB"
