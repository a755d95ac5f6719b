"""`import` of StereoKG's graph, and of ten copies of it. Each copy adds a word of its own to every triple.

So every claim has near neighbours, which is the worst case for finding contradictions.
"""

import tempfile
from pathlib import Path

from benchmarks.commands import folkgraph
from benchmarks.harness import Comparison, timed
from benchmarks.scaled import WORDS

COPIES = 10


def run(data: Path, scale: float) -> list[Comparison]:
    rows = (data / "stereokg" / "stereoKG.tsv").read_text(encoding="utf-8").splitlines()
    rows = rows[: round(len(rows) * scale)]
    with tempfile.TemporaryDirectory() as name:
        small, few = _import(Path(name) / "one", rows, 1)
        large, many = _import(Path(name) / "ten", rows, COPIES)
    check = f"{few:,} claims took {small:.1f} s, and {many:,} took {large / small:.1f} times as long"
    return [
        Comparison(f"Import {COPIES} copies", f"{COPIES} times one copy", large, COPIES * small, 1, check)
    ]


def _import(workspace: Path, rows: list[str], copies: int) -> tuple[float, int]:
    file = workspace.with_suffix(".tsv")
    file.write_text("".join(f"{row} {word}\n" for word in WORDS.split()[:copies] for row in rows), "utf-8")
    seconds, outcome = timed(lambda: folkgraph(workspace, "import", file))
    return seconds, outcome["claims"]
