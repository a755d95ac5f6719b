"""Adding 1% more posts, against a full build of the same posts. `--scale 10` makes ten million."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Comparison, timed
from benchmarks.memory import PeakMemory
from benchmarks.scaled import write_copy
from folkgraph.workspace.workspace import Workspace


def ingest(workspace: Path, *files: Path) -> dict:
    command = [sys.executable, "-m", "folkgraph", "ingest", *files, "--json", "--workspace", workspace]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def run(data: Path, scale: float) -> list[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder, copies = Path(name), math.ceil(scale)
        files = [folder / f"{copy}.ndjson.zst" for copy in range(copies)]
        posts = sum(write_copy(data, file, copy, (0, scale / copies)) for copy, file in enumerate(files))
        more = folder / "more.ndjson.zst"
        added = write_copy(data, more, copies, (0, scale / 100))

        with PeakMemory() as memory:
            full, before = timed(lambda: ingest(folder / "workspace", *files))
        graph = Workspace(folder / "workspace").graph_folder()
        again, _ = timed(lambda: ingest(folder / "workspace", *files))
        assert Workspace(folder / "workspace").graph_folder() == graph
        step, after = timed(lambda: ingest(folder / "workspace", more))
        assert after["posts"] == posts + added
    check = (
        f"{before['claims']:,} claims became {after['claims']:,}; the full build took "
        f"{memory.gigabytes:.2f} GB, and a rerun of it {again:.1f} s"
    )
    return [Comparison(f"Add {added:,} posts to {posts:,}", "the full build", step, full, 10, check)]
