"""The two passes over raw dumps: who posts where, and then the posts of the seed subreddits' users.

Each file is a task of its own, and its result is kept until the file or the question changes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.ingest.registry import stamp
from folkgraph.ingest.sources.discover import source_files
from folkgraph.ingest.sources.reader import read_posts
from folkgraph.schema.identifiers import digest
from folkgraph.splits.context import Context
from folkgraph.splits.forget import forgotten
from folkgraph.workspace.engine import engine, literal
from folkgraph.workspace.files import atomically
from folkgraph.workspace.tombstones import tombstones
from folkgraph.workspace.workspace import Workspace

_WORTH_A_PROCESS = 20_000_000  # bytes


@dataclass(frozen=True)
class Dumps:
    """Files of posts with authors and subreddits. The caller is inside `changing_splits`."""

    context: Context
    db: duckdb.DuckDBPyConnection
    paths: Sequence[Path]

    def define_activity(self) -> None:
        """The view `activity`: the `id`, `author` and `community` of each post that has them."""
        self._define("activity", "Counting who posts where", "community", None)

    def define_posts(self, authors: Sequence[str]) -> None:
        """The view `posts`: the `id`, `author` and `text` of each post by some authors, from everywhere."""
        self._define("posts", "Collecting the users' posts", "text", sorted(authors))

    def _define(self, view: str, stage: str, column: str, authors: list[str] | None) -> None:
        ws = self.context.ws
        question = digest(ws.settings.sources.bots, *authors or ())
        parts = {
            file: ws.root / "splits/dumps" / view / digest(file) / f"{digest(stamp(file), question)}.parquet"
            for file in map(Path.resolve, source_files(self.paths))
        }
        missing = sorted((file for file in parts if not parts[file].exists()), key=lambda file: -_size(file))
        tasks: list[Callable[[], None]] = [
            partial(_read, ws, file, parts[file], column, authors) for file in missing
        ]
        self.context.run(stage, tasks, parallel=sum(map(_size, missing[1:])) > _WORTH_A_PROCESS)
        for part in parts.values():
            for earlier in set(part.parent.glob("*.parquet")) - {part}:
                earlier.unlink()
        files = ", ".join(map(literal, parts.values()))
        self.db.execute(f"CREATE OR REPLACE VIEW {view} AS FROM read_parquet([{files}])")


def _size(file: Path) -> int:
    return file.stat().st_size


def _read(ws: Workspace, file: Path, part: Path, column: str, authors: list[str] | None) -> None:
    schema = pa.schema([(name, pa.string()) for name in ("id", "author", column)])
    with (
        atomically(part) as draft,
        engine(draft.parent) as db,
        pq.ParquetWriter(draft, schema, compression="zstd") as writer,
    ):
        db.register("wanted", pa.table({"author": pa.array(authors or [], pa.string())}))
        query = f"""
            SELECT id, author, {column} FROM slab
            WHERE {"author IS NOT NULL" if authors is None else "author IN (FROM wanted)"}
              AND {column} IS NOT NULL AND NOT {forgotten(db, *tombstones(ws))}"""
        for slab in read_posts(file, key=ws.key, settings=ws.settings.sources):
            writer.write_table(db.register("slab", slab).sql(query).to_arrow_table().cast(schema))
