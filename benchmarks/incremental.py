"""Adding 1% more posts, one group and one trait, against a full build. `--scale 10` makes ten million."""

import math
import tempfile
from pathlib import Path

import duckdb

from benchmarks.commands import folkgraph
from benchmarks.harness import Comparison, timed
from benchmarks.memory import PeakMemory
from benchmarks.scaled import write_copy
from folkgraph.workspace.workspace import Workspace

GROUP = ("entities", "add", "roommate", "--member", "roommates", "--singular", "roommate")
TRAIT = ("traits", "add", "skip classes", "--example", "miss lectures", "--opposite", "attend every class")


def run(data: Path, scale: float) -> list[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder, copies = Path(name), math.ceil(scale)
        workspace = folder / "workspace"
        files = [folder / f"{copy}.ndjson.zst" for copy in range(copies)]
        posts = sum(write_copy(data, file, copy, (0, scale / copies)) for copy, file in enumerate(files))
        more = folder / "more.ndjson.zst"
        added = write_copy(data, more, copies, (0, scale / 100))

        def ask(query: str) -> object:
            graph = Workspace(workspace).graph_folder()
            return duckdb.sql(query.replace("GRAPH", str(graph))).fetchall()[0][0]

        def add_group() -> dict:
            folkgraph(workspace, *GROUP)
            return folkgraph(workspace, "build")

        with PeakMemory() as memory:
            full, before = timed(lambda: folkgraph(workspace, "ingest", *files))
        again, _ = timed(lambda: folkgraph(workspace, "ingest", *files))
        posts_seconds, after = timed(lambda: folkgraph(workspace, "ingest", more))
        assert after["posts"] == posts + added
        group_seconds, _ = timed(add_group)
        of_group = ask("SELECT count(*) FROM 'GRAPH/Claim.parquet' WHERE entity = 'roommate'")
        trait_seconds, trait = timed(lambda: folkgraph(workspace, *TRAIT))
        of_trait = ask(f"SELECT count(*) FROM 'GRAPH/EXPRESSES.parquet' WHERE target = '{trait['id']}'")
        post = ask("SELECT min(id) FROM 'GRAPH/Post.parquet'")
        forgetting, erased = timed(lambda: folkgraph(workspace, "forget", "--post", post))
        assert erased["statements"]
    check = (
        f"{before['claims']:,} claims became {after['claims']:,}; the full build took "
        f"{memory.gigabytes:.2f} GB, and a rerun of it {again:.1f} s; `forget` took {forgetting:.1f} s"
    )
    steps = [
        (f"Add {added:,} posts to {posts:,}", posts_seconds, check),
        ("Add one group, and build", group_seconds, f"it has {of_group:,} claims"),
        ("Add one trait", trait_seconds, f"{of_trait:,} claims express it"),
    ]
    return [Comparison(work, "the full build", seconds, full, 20, check) for work, seconds, check in steps]
