"""Ten million posts to findings, with all groups and no cache: `python -m benchmarks.ten_million DATA`."""

import sys
import tempfile
from pathlib import Path

from benchmarks.commands import folkgraph
from benchmarks.harness import timed
from benchmarks.memory import PeakMemory
from benchmarks.scaled import write_copy

COPIES = 10


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name) / f"{copy}.ndjson.zst" for copy in range(COPIES)]
        for copy, file in enumerate(files):
            write_copy(data, file, copy)
        with PeakMemory() as memory:
            seconds, outcome = timed(lambda: folkgraph(Path(name) / "workspace", "ingest", *files))
    print(f"{outcome['posts']:,} posts gave {outcome['claims']:,} claims")
    print(f"in {seconds / 60:.1f} minutes and {memory.gigabytes:.2f} GB")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
