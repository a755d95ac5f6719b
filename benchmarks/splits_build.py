"""A first `splits validate` and `splits build`, on the college subreddits and on copies of them.

python -m benchmarks.splits_build DATA FOLDER [--copies 10] [--no-build]
"""

import resource
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import pandas as pd
import typer

from folkgraph.splits.sandbox import Sandbox
from folkgraph.workspace.engine import literal

DEMOGRAPHICS = {
    "graduate": {
        "seed_set": ["GradSchool", "AskAcademia"],
        "identities": ["a grad student", "a professor", "a PhD student", "a postdoc"],
        "other_identities": ["in high school", "an undergrad"],
    },
    "applicant": {
        "seed_set": ["ApplyingToCollege"],
        "identities": ["a senior", "a junior", "in high school", "an applicant"],
        "other_identities": ["a parent", "a professor", "a college student"],
    },
}


def main(data: Path, folder: Path, copies: int = 1, build: bool = True) -> None:
    """FOLDER must be new. Each further copy of the comments has authors, ids and texts of its own."""
    folder.mkdir(parents=True)
    dumps = [data / "reddit_college", *(folder / f"{copy}.parquet" for copy in range(1, copies))]
    for copy, file in enumerate(dumps[1:]):
        duckdb.execute(f"""
            COPY (SELECT id || 'c{copy}' AS id, author || 'c{copy}' AS author, subreddit,
                         '{copy} ' || body AS body
                  FROM read_ndjson({literal(dumps[0] / "comments.ndjson.zst")}) WHERE author LIKE 'user%')
            TO {literal(file)}
        """)
    sandbox = Sandbox(folder / "workspace")
    _report("validate", lambda: sandbox.validate(dumps, DEMOGRAPHICS).demographics)
    if build:
        _report("build", lambda: sandbox.build(dumps, None, DEMOGRAPHICS).splits)


def _report(name: str, work: Callable[[], pd.DataFrame]) -> None:
    start, used = time.perf_counter(), time.process_time()
    print(work().to_string(index=False))
    seconds, cpu = time.perf_counter() - start, time.process_time() - used
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{name}: {seconds:.0f} s, {cpu:.0f} s of CPU, {gigabytes:.1f} GB at most\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
