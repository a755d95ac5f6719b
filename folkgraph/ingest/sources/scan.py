"""One pass over one source: its posts that name an entity, and a census of all the rest."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.formats import open_records
from folkgraph.ingest.sources.reader import POSTS, ahead, judge, kept_posts
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.sources import SourceSettings
from folkgraph.workspace.engine import engine

#: Every readable post, matching or not, so that support can be given per thousand posts. `key`
#: stands for the post's id.
CENSUS = pa.schema([("key", pa.uint64()), ("community", pa.string()), ("month", pa.date32())])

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
    """Write `out/posts.parquet`, the posts that match `pattern` in any case, and `out/census.parquet`."""
    source, columns = InputFile(path, None, max_bytes, progress), columns or ColumnChoice()
    records, settings = open_records(source, columns), settings or SourceSettings()
    reasons: Counter[str | None] = Counter()
    problems: list[str] = []
    faults = dated = 0
    out.mkdir(parents=True, exist_ok=True)
    with (
        engine(out) as db,
        (out / "posts.parquet").open("wb") as posts_file,
        (out / "census.parquet").open("wb") as census_file,
        pq.ParquetWriter(posts_file, POSTS, use_dictionary=["platform", "community"]) as posts,
        pq.ParquetWriter(
            census_file, CENSUS, use_dictionary=["community", "month"], write_statistics=False
        ) as census,
        closing(ahead(judge(db, source, records, columns, pattern, key, settings))) as slabs,
    ):
        for judged in slabs:
            posts.write_table(kept_posts(judged, key))
            census.write_table(_census(judged))
            reasons.update({n["values"]: n["counts"] for n in pc.value_counts(judged["dropped"]).to_pylist()})
            faulty = judged.select(["number", "problem"]).drop_null().sort_by("number")
            for fault in faulty.slice(0, _PROBLEMS_SHOWN - len(problems)).to_pylist():
                problems.append(f"{records.unit} {fault['number']}: {fault['problem']}")
            faults += len(faulty)
            dated += len(judged) - judged["created"].null_count
    if reasons["bad_line"] + reasons["no_text"] == reasons.total():
        raise source.error(f"it holds no posts with a text{f' ({problems[0]})' if problems else ''}")
    if faults > reasons["bad_line"] and not dated:
        raise source.error("none of its times can be read: pass --date-format, or --time-column none")
    if faults > len(problems):
        problems.append(f"and {faults - len(problems):,} more {records.unit}s with problems")
    dropped = {reason: count for reason, count in reasons.items() if reason}
    return ScanReport(reasons.total(), dict(sorted(dropped.items())), [f"{path}: {p}" for p in problems])


def _census(judged: pa.Table) -> pa.Table:
    month = pc.floor_temporal(judged["created"], unit="month").cast(pa.date32())
    census = pa.table([judged["key"], judged["community"], month], schema=CENSUS)
    return census.filter(pc.not_equal(judged["dropped"], "bad_line").fill_null(True))
