"""A file's posts, a slab at a time, so that memory does not grow with the file."""

import tempfile
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
from duckdb.func import FunctionNullHandling

from folkgraph.ingest.sources.beyond import Beyond
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.columns import Layout, choose_layout
from folkgraph.ingest.sources.dates import Dates
from folkgraph.ingest.sources.opening import open_records
from folkgraph.ingest.sources.query import define_macros, fields_query, posts_query
from folkgraph.ingest.sources.records import Records
from folkgraph.ingest.sources.slabs import Feed, ahead, slabs
from folkgraph.ingest.sources.stored import Slab, stored
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.ingest.sources.survey import SURVEYED_ROWS, survey
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.sources import SourceSettings
from folkgraph.workspace.engine import engine

BATCH_ROWS = 8192


def column_names(path: Path, columns: ColumnChoice | None = None) -> Sequence[str]:
    return open_records(InputFile(path), columns or ColumnChoice()).names


def read_rows(
    path: Path,
    *,
    key: bytes,
    columns: ColumnChoice | None = None,
    pattern: str = "",
    settings: SourceSettings | None = None,
    progress: Progress = silent,
    identify: bool = True,
) -> Iterator[pa.Table]:
    """Every record: its `number`, any `problem`, and the reason why it is `dropped` or else its post.

    Without `identify`, a table's posts get no id, link or hashes, which saves much of the time.
    """
    source, columns = InputFile(path, progress=progress), columns or ColumnChoice()
    records = open_records(source, columns)
    with engine(Path(tempfile.gettempdir())) as db:
        for slab in read_slabs(
            db, source, records, columns, pattern, key, settings or SourceSettings(), identify=identify
        ):
            is_kept = slab.records["dropped"].is_null()
            rows = slab.posts.take(
                pc.if_else(is_kept, pc.subtract(pc.cumulative_sum(is_kept.cast("int64")), 1), None)
            )
            for name in ("number", "dropped", "problem"):
                rows = rows.append_column(name, slab.records[name])
            yield rows


def read_posts(
    path: Path,
    *,
    key: bytes,
    columns: ColumnChoice | None = None,
    pattern: str = "",
    settings: SourceSettings | None = None,
) -> Iterator[pa.Table]:
    """The posts that match `pattern`, as tables of the schema `POSTS`."""
    for rows in read_rows(path, key=key, columns=columns, pattern=pattern, settings=settings):
        yield rows.filter(rows["dropped"].is_null()).drop_columns(["number", "dropped", "problem"])


def read_slabs(
    db: duckdb.DuckDBPyConnection,
    source: InputFile,
    records: Records,
    columns: ColumnChoice,
    pattern: str,
    key: bytes,
    settings: SourceSettings,
    *,
    identify: bool = True,
    beyond: Beyond | None = None,
) -> Generator[Slab]:
    bots, known = [bot.lower() for bot in settings.bots], beyond.known if beyond else ""
    parameters = {"pattern": pattern, "known": known, "key": key.hex(), "bots": bots}
    name = columns.source_name or source.path.resolve().name
    with (
        _naming(source),
        db.cursor() as own,
        closing(ahead(_judged(db, records, columns, parameters, identify, beyond))) as results,
    ):
        for judged in results:
            yield stored(own, judged, key, name)


def _judged(
    db: duckdb.DuckDBPyConnection,
    records: Records,
    columns: ColumnChoice,
    parameters: Mapping[str, object],
    identify: bool,
    beyond: Beyond | None,
) -> Generator[pa.Table]:
    """The result of `posts.sql`. One query streams the whole file, since planning it takes a while."""
    layout = choose_layout(records.names, columns, is_json=records.pointers is not None)
    dates = Dates(columns.date_format, partial(_times, records, layout))
    define_macros(db)
    if records.titles:
        _load_titles(db, records.titles())
    batches = records.read(layout.fields)
    if (first := next(slabs(batches, SURVEYED_ROWS), None)) is None:
        return
    db.register("slab", first.slice(0, SURVEYED_ROWS))
    found = survey(db, fields_query(records, layout), layout, records)
    query = posts_query(records, layout, found, columns, machine_times=not dates.pattern, identify=identify)
    tables = chain([first], batches)
    with Feed(first.schema, map(beyond.sifted, tables) if beyond else tables) as feed:
        db.create_function(
            "typed_time",
            feed.watched(dates.read),
            ["VARCHAR"],
            "TIMESTAMP",
            null_handling=FunctionNullHandling.SPECIAL,
            side_effects=True,
        )
        with db.register("slab", feed).sql(query, params=parameters).to_arrow_reader(BATCH_ROWS) as results:
            yield from slabs(pa.table(batch) for batch in results)


def _times(records: Records, layout: Layout) -> Iterator[str]:
    query = f"SELECT time FROM ({fields_query(replace(records, titles=None), layout)}) WHERE time IS NOT NULL"
    with engine(Path(tempfile.gettempdir())) as db:
        define_macros(db)
        for slab in slabs(records.read(layout.fields)):
            yield from (time for (time,) in db.register("slab", slab).execute(query).fetchall())


def _load_titles(db: duckdb.DuckDBPyConnection, titles: Iterator[tuple[str, str]]) -> None:
    db.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'")  # or it would store the stream
    db.execute("CREATE TABLE titles (id VARCHAR, title VARCHAR)")
    while batch := list(islice(titles, 50_000)):
        db.from_arrow(pa.table(list(zip(*batch, strict=True)), ["id", "title"])).insert_into("titles")


@contextmanager
def _naming(source: InputFile) -> Iterator[None]:
    try:
        yield
    except FolkgraphError as error:
        raise source.error(str(error).removeprefix(f"{source.path}: ")) from None
