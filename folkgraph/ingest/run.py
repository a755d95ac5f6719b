"""One pass of the pipeline: what its stages share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import pyarrow as pa

from folkgraph.groups.matching import Groups
from folkgraph.schema.progress import Progress
from folkgraph.workspace.cache import Cache, Compute
from folkgraph.workspace.executor import run_all
from folkgraph.workspace.workspace import Workspace


@dataclass(frozen=True)
class Stage:
    """Work on texts whose results are kept."""

    name: str  # of its folder under cache/, and of the view of its results
    title: str  # for the progress bar
    fingerprint: str  # changes whenever a result could
    schema: pa.Schema
    compute: Compute
    shard_size: int
    fetch: Callable[[Progress], object] | None = None  # gets its model, showing a first download
    parallel: bool = False  # a neural model fills the cores by itself


@dataclass
class Run:
    """Stages hand each other tables in `db`."""

    ws: Workspace
    db: duckdb.DuckDBPyConnection
    groups: Groups
    scratch: Path
    progress: Progress
    scheduler: str | None
    caches: list[tuple[Cache, str]] = field(default_factory=list)  # each with the table of its inputs

    def apply(self, stage: Stage, inputs: str) -> None:
        """Define the view of a stage's results, computing any that the `key, text` rows of `inputs` lack."""
        cache = Cache(self.ws.root / "cache" / f"{stage.name}-{stage.fingerprint}", stage.schema)
        tasks = cache.tasks(self.db, inputs, stage.compute, stage.shard_size, self.scratch)
        if tasks and stage.fetch and not self.scheduler:
            stage.fetch(self.progress)
        processes = self.ws.settings.jobs.processes if stage.parallel else 1
        run_all(tasks, stage.title, self.progress, self.scheduler, processes)
        cache.results(self.db, stage.name)
        self.caches.append((cache, inputs))

    def count(self, rows: str) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0])
