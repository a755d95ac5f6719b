"""Adding 1% more posts, against a full build of the same posts. `--scale 10` makes ten million."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

from benchmarks.harness import Comparison, timed
from benchmarks.memory import PeakMemory
from benchmarks.scaled import write_copy
from folkgraph.workspace.workspace import Workspace


def folkgraph(workspace: Path, *arguments: str | Path) -> dict:
    command = [sys.executable, "-m", "folkgraph", *arguments, "--json", "--workspace", workspace]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def run(data: Path, scale: float) -> list[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder, copies = Path(name), math.ceil(scale)
        workspace = folder / "workspace"
        files = [folder / f"{copy}.ndjson.zst" for copy in range(copies)]
        posts = sum(write_copy(data, file, copy, (0, scale / copies)) for copy, file in enumerate(files))
        more = folder / "more.ndjson.zst"
        added = write_copy(data, more, copies, (0, scale / 100))

        with PeakMemory() as memory:
            full, before = timed(lambda: folkgraph(workspace, "ingest", *files))
        graph = Workspace(workspace).graph_folder()
        again, _ = timed(lambda: folkgraph(workspace, "ingest", *files))
        assert Workspace(workspace).graph_folder() == graph
        step, after = timed(lambda: folkgraph(workspace, "ingest", more))
        assert after["posts"] == posts + added

        [(post,)] = duckdb.sql(f"SELECT min(id) FROM '{graph}/Post.parquet'").fetchall()
        forgetting, erased = timed(lambda: folkgraph(workspace, "forget", "--post", post))
        assert erased["statements"]
    check = (
        f"{before['claims']:,} claims became {after['claims']:,}; the full build took "
        f"{memory.gigabytes:.2f} GB, and a rerun of it {again:.1f} s; `forget` took {forgetting:.1f} s"
    )
    return [Comparison(f"Add {added:,} posts to {posts:,}", "the full build", step, full, 10, check)]
