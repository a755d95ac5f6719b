"""Parts: what one source gave, as a folder under parts/ that is named by all that went into it.

A file of posts gives `posts.parquet` and `census.parquet`; a published graph gives `imported.parquet`.
Both give `report.json`, which accounts for every record. When a dump is searched for more groups, its
new part extends the earlier one, and holds only the posts that this lacks.
"""

import json
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.imports.formats import read_published
from folkgraph.ingest.older_tombstones import trace_older_tombstones
from folkgraph.ingest.registry import Source
from folkgraph.ingest.rows import IMPORTED, imported_row
from folkgraph.ingest.sources.beyond import Beyond
from folkgraph.ingest.sources.identity.forgetting import erase
from folkgraph.ingest.sources.scan import ScanReport, scan
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.engine import engine, rewrite
from folkgraph.workspace.files import atomically
from folkgraph.workspace.tombstones import tombstones
from folkgraph.workspace.workspace import Workspace


@dataclass(frozen=True)
class MakePart:
    """The task of reading one source, which any process that sees the same storage can run."""

    ws: Workspace
    source: Source
    file: Path
    max_bytes: int | None = None
    earlier: Source | None = None  # the same file with fewer aliases, whose part the new one extends

    def __call__(self, progress: Progress = silent) -> None:
        with atomically(part_folder(self.ws, self.source)) as draft:
            draft.mkdir()
            try:
                report = self._import(draft) if self.source.kind == "import" else self._scan(draft, progress)
            except FolkgraphError as error:
                error.args = (self._naming_source(str(error)),)
                raise
            report = replace(report, problems=list(map(self._naming_source, report.problems)))
            (draft / "report.json").write_text(json.dumps(asdict(report)), encoding="utf-8")
            if any(tombstones(self.ws)):
                with engine(draft) as db:
                    trace_older_tombstones(self.ws, db, draft)
                    erase_forgotten(self.ws, db, draft)

    def _naming_source(self, message: str) -> str:
        """An upload or a stream is read from a temporary file, whose path means nothing to the user."""
        return message.replace(str(self.file), self.source.path) if self.source.kind == "kept" else message

    def _scan(self, out: Path, progress: Progress) -> ScanReport:
        if not self.earlier:
            return self._search(out, progress)
        known = read_report(self.ws, self.earlier)
        more = self._search(out, progress, Beyond(known.pattern, self.source.scope - self.earlier.scope))
        return replace(known.widened(more), extends=[*known.extends, self.earlier.part])

    def _search(self, out: Path, progress: Progress, beyond: Beyond | None = None) -> ScanReport:
        return scan(
            self.file,
            out,
            pattern="" if self.source.kind == "kept" else groups_of(self.ws.settings).pattern,
            key=self.ws.key,
            columns=self.source.columns,
            settings=self.ws.settings.sources,
            progress=progress,
            max_bytes=self.max_bytes,
            beyond=beyond,
        )

    def _import(self, out: Path) -> ScanReport:
        settings, count = self.ws.settings, 0
        bad: list[str] = []
        rows = map(imported_row, read_published(self.file, groups_of(settings), bad.append, settings.models))
        with pq.ParquetWriter(out / "imported.parquet", IMPORTED, compression="zstd") as writer:
            while batch := list(islice(rows, 10_000)):
                writer.write_table(pa.Table.from_pylist(batch, IMPORTED))
                count += len(batch)
        return ScanReport(count + len(bad), {"bad_line": len(bad)}, bad[:10])


def part_folder(ws: Workspace, source: Source) -> Path:
    return ws.folder("parts") / source.part


def part_folders(ws: Workspace, source: Source) -> list[Path]:
    """Its part, after those that this extends."""
    return [ws.folder("parts") / part for part in (*read_report(ws, source).extends, source.part)]


def can_be_extended(ws: Workspace, source: Source) -> bool:
    return part_folder(ws, source).exists() and bool(read_report(ws, source).pattern)


def read_report(ws: Workspace, source: Source) -> ScanReport:
    return ScanReport(**json.loads((part_folder(ws, source) / "report.json").read_text(encoding="utf-8")))


def register_tombstones(ws: Workspace, db: duckdb.DuckDBPyConnection) -> None:
    """Give a connection the table `forgotten_posts`."""
    db.register("forgotten_posts", pa.table({"id": pa.array(sorted(tombstones(ws)[0]), pa.string())}))


def erase_forgotten(ws: Workspace, db: duckdb.DuckDBPyConnection, folder: Path) -> None:
    register_tombstones(ws, db)
    erase(db, folder, tombstones(ws))
    for file in folder.glob("imported.parquet"):
        rewrite(db, file, "id IN (FROM forgotten_posts)")
