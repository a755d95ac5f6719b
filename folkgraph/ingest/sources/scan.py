"""One pass over one source: its posts that name an entity, and a census of all the rest."""

from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.opening import open_records
from folkgraph.ingest.sources.reader import read_slabs
from folkgraph.ingest.sources.stored import TABLES
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.sources import SourceSettings
from folkgraph.workspace.engine import engine

#: Rises when a file would be read differently, so that those which are still there are read again.
READER_VERSION = 2

_REPETITIVE = ["id_kind", "platform", "community", "month", "source"]
_PROBLEMS_SHOWN = 10


@dataclass(frozen=True)
class ScanReport:
    posts: int  # every record read: those kept, and those dropped
    dropped: dict[str, int]
    problems: list[str]  # the first few, each with its file and line

    @property
    def kept(self) -> int:
        return self.posts - sum(self.dropped.values())


def scan(
    path: Path,
    out: Path,
    *,
    pattern: str,
    key: bytes,
    columns: ColumnChoice | None = None,
    progress: Progress = silent,
    max_bytes: int | None = None,
    settings: SourceSettings | None = None,
) -> ScanReport:
    """Write the `TABLES` into `out`. The posts are those that match `pattern` in any case."""
    source, columns = InputFile(path, None, max_bytes, progress), columns or ColumnChoice()
    records, settings = open_records(source, columns), settings or SourceSettings()
    reasons: Counter[str | None] = Counter()
    problems: list[str] = []
    faults = dated = 0
    out.mkdir(parents=True, exist_ok=True)
    with engine(out) as db, ExitStack() as stack:
        files = {name: stack.enter_context((out / f"{name}.parquet").open("wb")) for name in TABLES}
        writers = {
            name: stack.enter_context(
                pq.ParquetWriter(files[name], schema, use_dictionary=_REPETITIVE, write_statistics=False)
            )
            for name, schema in TABLES.items()
        }
        for slab in stack.enter_context(
            closing(read_slabs(db, source, records, columns, pattern, key, settings))
        ):
            for name, writer in writers.items():
                writer.write_table(getattr(slab, name))
            judged = slab.records
            reasons.update({n["values"]: n["counts"] for n in pc.value_counts(judged["dropped"]).to_pylist()})
            faulty = judged.select(["number", "problem"]).drop_null().sort_by("number")
            for fault in faulty.slice(0, _PROBLEMS_SHOWN - len(problems)).to_pylist():
                problems.append(f"{records.unit} {fault['number']}: {fault['problem']}")
            faults += len(faulty)
            dated += len(judged) - judged["created"].null_count
    if reasons["bad_line"] + reasons["no_text"] + reasons["not_a_post"] == reasons.total():
        raise source.error(f"it holds no posts with a text{f' ({problems[0]})' if problems else ''}")
    if faults > reasons["bad_line"] and not dated:
        raise source.error("none of its times can be read: pass --date-format, or --time-column none")
    if faults > len(problems):
        problems.append(f"and {faults - len(problems):,} more {records.unit}s with problems")
    dropped = {reason: count for reason, count in reasons.items() if reason}
    return ScanReport(reasons.total(), dict(sorted(dropped.items())), [f"{path}: {p}" for p in problems])
