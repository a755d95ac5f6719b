"""Importing and indexing the paper's 9.7 million posts. The figure that matters is the peak of memory."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.harness import Comparison, timed
from benchmarks.memory import PeakMemory
from benchmarks.sandbox_posts import reddit_posts
from folkgraph.splits.sandbox import Sandbox
from folkgraph.workspace.engine import engine

POSTS, DEMOGRAPHICS, TOPICS = 9_700_000, 6, 89


def write_table(data: Path, posts: int, path: Path) -> None:
    """Real posts, copied. Each copy has authors and a word of its own, and topics vary greatly in size."""
    real = reddit_posts(data / "reddit_college")[["id", "author", "text"]]
    with engine(path.parent) as db:
        db.register("real", real).execute(f"""
            COPY (SELECT text || ' copy' || copy || id[-3:] AS text, author || copy AS author,
                         'group ' || hash(author, copy) % {DEMOGRAPHICS} AS demographic,
                         'topic ' || floor({TOPICS} * (hash(id, copy) / 2 ** 64) ** 3)::INTEGER AS topic
                  FROM range({1 + posts // len(real)}) copies(copy), real LIMIT {posts})
            TO '{path}'
        """)


def run(data: Path, scale: float) -> list[Comparison]:
    posts = int(POSTS * scale)
    with tempfile.TemporaryDirectory() as folder:
        table, workspace = Path(folder, "posts.parquet"), Path(folder, "workspace")
        write_table(data, posts, table)
        command = [sys.executable, "-m", "folkgraph", "splits", "import", table, "--workspace", workspace]
        with PeakMemory() as memory:
            building, _ = timed(lambda: subprocess.run(command, check=True, capture_output=True))
        sandbox = Sandbox(workspace)
        batch = [
            {"target": "group 0", "contrast": "group 1", "topic": "topic 0", "lexicon": ["office hours"]}
        ]
        opening, result = timed(lambda: sandbox.test(batch, save=False, triviality=False))
        splits = sandbox.splits()
    return [
        Comparison(
            work=f"Open the largest pair of {len(splits)} splits and test a lexicon",
            baseline=f"building the index of their {splits['posts'].sum():,} posts",
            seconds=opening,
            baseline_seconds=building,
            goal=None,
            check=f"building took {memory.gigabytes:.2f} GB at most (goal: 8); "
            f"the lexicon matched {result['matches'][0]:,} posts",
        )
    ]
