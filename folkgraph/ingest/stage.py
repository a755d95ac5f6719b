"""What a stage of the pipeline declares, and what it is given to work with."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from folkgraph.groups.matching import Groups
from folkgraph.ingest.registry import Source
from folkgraph.ingest.traits.catalogue import Trait
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress
from folkgraph.workspace.cache import Cache, Compute
from folkgraph.workspace.fingerprints import code_fingerprint
from folkgraph.workspace.workspace import Workspace


@dataclass
class Run:
    """One pass over the stages. They hand each other tables in `db`."""

    ws: Workspace
    sources: list[Source]
    db: duckdb.DuckDBPyConnection
    groups: Groups
    own_traits: list[Trait]
    scratch: Path
    progress: Progress
    dropped: Counter[str] = field(default_factory=Counter)  # by reason; each stage adds its own
    funnel: dict[str, Any] = field(default_factory=dict)
    erasing: bool = False  # posts are being forgotten, which must not wait for a server or cost anything
    unfinished: bool = False  # a stage left work that the next build must take up
    cached: dict[Cache, list[str]] = field(default_factory=dict)  # the tables whose texts each cache holds
    replaced: dict[Cache, Path] = field(default_factory=dict)  # by a new cache, the last one's record

    def keep(self, cache: Cache, table: str) -> None:
        """Spare a cache's results for the keys in a table of the present stage, when the rest are erased."""
        schema = self.db.execute("SELECT current_schema()").fetchall()[0][0]
        self.cached.setdefault(cache, []).append(f"{schema}.{table}")

    def count(self, rows: str) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0])

    def define(self, name: str, rows: pa.Table) -> None:
        self.db.from_arrow(rows).create(name)


@dataclass(frozen=True)
class TableStage:
    """Work on whole tables, done anew in every build. It sees no table of another stage but its inputs."""

    work: Callable[[Run], None]
    inputs: str  # the names of tables, separated by spaces
    outputs: str
    depends_on: str = ""  # a fingerprint of whatever, beside its own module, decides its outputs
    exclusive: bool = False  # from this stage on, only one process builds at a time
    checkpoint: bool = False  # a build goes on after this stage, if nothing up to it has changed

    @property
    def fingerprint(self) -> str:
        return digest(code_fingerprint(self.work.__module__), self.depends_on)


@dataclass(frozen=True)
class TextStage:
    """Work on one text at a time, which can run anywhere. Its results are kept from build to build."""

    title: str  # for the progress bar
    inputs: str  # one table, with the columns `text` and `key`, which is the text's MD5
    outputs: str  # one table, with `key` and the columns of `schema`; it also names the cache
    fingerprint: str  # changes whenever a result could
    schema: pa.Schema
    compute: Compute
    shard_size: int
    fetch: Callable[[Progress], object] | None = None  # gets its model, showing a first download
    parallel: bool = False  # a neural model fills the cores by itself
    by_groups: bool = False  # a result also depends on the groups that its text names
    exclusive: bool = False
    checkpoint: bool = False


Stage = TableStage | TextStage
