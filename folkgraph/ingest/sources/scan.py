"""One pass over one source: its posts that name an entity, and a census of all the rest."""

from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from folkgraph.ingest.sources.beyond import Beyond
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
#: The reasons that posts.sql gives only to a post that matches the pattern.
_THOUGH_NAMING = ("bot", "too_long")


@dataclass(frozen=True)
class ScanReport:
    posts: int  # every record read: those kept, and those dropped
    dropped: dict[str, int]
    problems: list[str]  # the first few, each with its file and line
    pattern: str = ""  # what a dump was searched for. Only a dump's part can be extended
    extends: list[str] = field(default_factory=list)  # the parts that hold its other posts

    @property
    def kept(self) -> int:
        return self.posts - sum(self.dropped.values())

    def widened(self, more: "ScanReport") -> "ScanReport":
        """With the records that a later search found, which had named no entity."""
        found = {reason: more.dropped.get(reason, 0) for reason in _THOUGH_NAMING}
        dropped = Counter(self.dropped)
        dropped.update(found, no_entity=-more.kept - sum(found.values()))
        return replace(self, dropped=dict(sorted((+dropped).items())), pattern=more.pattern)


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
    beyond: Beyond | None = None,
) -> ScanReport:
    """Write the `TABLES` into `out`. The posts are those that match `pattern` in any case.

    With `beyond`, only the posts that an earlier search left out are written, and most lines go uncounted.
    """
    source, columns = InputFile(path, None, max_bytes, progress), columns or ColumnChoice()
    records, settings = open_records(source, columns), settings or SourceSettings()
    reasons: Counter[str | None] = Counter()
    problems: list[str] = []
    faults = dated = detailed = 0
    out.mkdir(parents=True, exist_ok=True)
    with engine(out) as db, db.cursor() as own, ExitStack() as stack:
        writers = {name: _writer(stack, out, name) for name in (["posts"] if beyond else TABLES)}
        slabs = read_slabs(db, source, records, columns, pattern, key, settings, beyond=beyond)
        for slab in stack.enter_context(closing(slabs)):
            for name, writer in writers.items():
                writer.write_table(_keyed(own, slab.posts) if name == "posts" else getattr(slab, name))
            detailed += slab.unnamed + len(slab.posts) - slab.posts["content"].null_count
            judged = slab.records
            reasons.update({n["values"]: n["counts"] for n in pc.value_counts(judged["dropped"]).to_pylist()})
            faulty = judged.select(["number", "problem"]).drop_null().sort_by("number")
            for fault in faulty.slice(0, _PROBLEMS_SHOWN - len(problems)).to_pylist():
                problems.append(f"{records.unit} {fault['number']}: {fault['problem']}")
            faults += len(faulty)
            dated += len(judged) - judged["created"].null_count
    dropped = dict(sorted((reason, count) for reason, count in reasons.items() if reason))
    if beyond:
        return ScanReport(reasons.total(), dropped, [], pattern)
    if reasons["bad_line"] + reasons["no_text"] + reasons["not_a_post"] == reasons.total():
        raise source.error(f"it holds no posts with a text{f' ({problems[0]})' if problems else ''}")
    if faults > reasons["bad_line"] and not dated:
        raise source.error("none of its times can be read: pass --date-format, or --time-column none")
    if faults > len(problems):
        problems.append(f"and {faults - len(problems):,} more {records.unit}s with problems")
    is_dump = bool(records.pointers) and not records.titles and not detailed
    return ScanReport(reasons.total(), dropped, [f"{path}: {each}" for each in problems], pattern * is_dump)


def _writer(stack: ExitStack, out: Path, table: str) -> pq.ParquetWriter:
    file = stack.enter_context((out / f"{table}.parquet").open("wb"))
    return stack.enter_context(
        pq.ParquetWriter(file, TABLES[table], use_dictionary=_REPETITIVE, write_statistics=False)
    )


def _keyed(db: duckdb.DuckDBPyConnection, posts: pa.Table) -> pa.Table:
    """With the keys of their texts, which would otherwise be hashed in every build."""
    keys = db.from_arrow(posts.select(["text"])).select("md5(text)").to_arrow_table()[0]
    return posts.append_column("text_key", keys)
