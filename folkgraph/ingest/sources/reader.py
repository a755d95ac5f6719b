"""A file's posts, a slab at a time, so that memory does not grow with the file."""

import html
import re
import tempfile
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import duckdb
import pyarrow as pa
from duckdb.func import FunctionNullHandling

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.columns import Layout, choose_layout
from folkgraph.ingest.sources.dates import Dates
from folkgraph.ingest.sources.formats import open_records
from folkgraph.ingest.sources.query import fields_query, posts_query
from folkgraph.ingest.sources.records import Records
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import pseudonym
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.sources import SourceSettings
from folkgraph.workspace.engine import engine

POSTS = pa.schema(
    [
        *((name, pa.string()) for name in ("id", "platform", "community", "author")),
        ("created", pa.timestamp("us")),
        *((name, pa.string()) for name in ("url", "text", "source", "row_id")),
        ("columns", pa.map_(pa.string(), pa.string())),
    ]
)
SLAB_BYTES = 96 * 2**20
_SLAB_ROWS = 150_000

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#x[\da-f]{1,6}|\w{2,8});", re.IGNORECASE)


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
) -> Iterator[pa.Table]:
    """Every record: its `number`, any `problem`, and the reason why it is `dropped` or else its post."""
    source, columns = InputFile(path, progress=progress), columns or ColumnChoice()
    records = open_records(source, columns)
    with engine(Path(tempfile.gettempdir())) as db:
        for slab in judge(db, source, records, columns, pattern, key, settings or SourceSettings()):
            rows = dict(zip(slab.column_names, slab.columns, strict=True))
            rows["author"] = pseudonyms(key, slab["author"])
            rows["text"] = pa.array(
                [text and unescaped(text) for text in slab["text"].to_pylist()], pa.string()
            )
            yield pa.table(rows)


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
        yield rows.select(POSTS.names).filter(rows["dropped"].is_null())


def judge(
    db: duckdb.DuckDBPyConnection,
    source: InputFile,
    records: Records,
    columns: ColumnChoice,
    pattern: str,
    key: bytes,
    settings: SourceSettings,
) -> Iterator[pa.Table]:
    """The result of `posts.sql` for each slab of the records."""
    with _naming(source):
        layout = choose_layout(records.names, columns, is_json=records.pointers is not None)
        dates = Dates(columns.date_format)
    db.create_function(
        "typed_time",
        dates.read,
        ["VARCHAR"],
        "TIMESTAMP",
        null_handling=FunctionNullHandling.SPECIAL,
        side_effects=True,
    )
    if records.titles:
        _load_titles(db, records.titles())
    query = posts_query(records, layout, machine_times=not dates.pattern)
    parameters = {"pattern": pattern, "key": key.hex(), "bots": [bot.lower() for bot in settings.bots]}
    parameters["source"] = columns.source_name or source.path.name
    for slab in ahead(slabs(records.read(layout.fields))):
        judged = db.register("slab", slab).sql(query, params=parameters).to_arrow_table()
        if dates.undecided:
            with _naming(source):
                dates.decide(_times(db, records, layout))
            judged = db.register("slab", slab).sql(query, params=parameters).to_arrow_table()
        yield judged


def kept_posts(judged: pa.Table, key: bytes) -> pa.Table:
    """The posts that were not dropped, with pseudonyms for authors and plain text for HTML entities."""
    posts = judged.select(POSTS.names).filter(judged["dropped"].is_null())
    columns = dict(zip(POSTS.names, posts.columns, strict=True))
    columns["author"] = pseudonyms(key, posts["author"])
    columns["text"] = [unescaped(text) for text in posts["text"].to_pylist()]
    return pa.table(columns, schema=POSTS)


def pseudonyms(key: bytes, names: pa.ChunkedArray) -> pa.Array:
    encoded = names.combine_chunks().dictionary_encode()
    distinct = [author_pseudonym(key, name) for name in encoded.dictionary.to_pylist()]
    return pa.array(distinct, pa.string()).take(encoded.indices)


def author_pseudonym(key: bytes, name: str) -> str | None:
    """The same for "@name", "u/name" and "name"."""
    return pseudonym(key, name.strip().removeprefix("@").removeprefix("/").removeprefix("u/"))


def unescaped(text: str) -> str:
    """Reddit and X escape text for HTML, and sometimes twice.

    >>> unescaped("&gt; fish &amp;amp; chips, at ?a=1&copy=2")
    '> fish & chips, at ?a=1&copy=2'
    """
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
    return text.replace("\r\n", "\n").strip()


def slabs(batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Enough batches at once that DuckDB's threads share them, and planning the query costs little.

    The first slabs are smaller, since nothing else can start until one is ready.
    """
    slab, rows, size, wanted = [], 0, 0, SLAB_BYTES // 8
    for batch in batches:
        slab.append(batch)
        rows, size = rows + len(batch), size + batch.nbytes
        if size >= wanted or rows >= _SLAB_ROWS:
            yield pa.concat_tables(slab)
            slab, rows, size, wanted = [], 0, 0, min(3 * wanted, SLAB_BYTES)
    if slab:
        yield pa.concat_tables(slab)


def ahead(tables: Iterator[pa.Table]) -> Generator[pa.Table]:
    """Make the next table in a thread while this one is in use, so that the stages of a scan overlap."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, tables, None)
        while (slab := coming.result()) is not None:
            coming = thread.submit(next, tables, None)
            yield slab


def _times(db: duckdb.DuckDBPyConnection, records: Records, layout: Layout) -> Iterator[str]:
    query = f"SELECT time FROM ({fields_query(records, layout)}) WHERE time IS NOT NULL"
    for slab in slabs(records.read(layout.fields)):
        yield from (time for (time,) in db.register("slab", slab).execute(query).fetchall())


def _load_titles(db: duckdb.DuckDBPyConnection, titles: Iterator[tuple[str, str]]) -> None:
    db.execute("CREATE TABLE titles (id VARCHAR, title VARCHAR)")
    while batch := list(islice(titles, 50_000)):
        db.from_arrow(pa.table(list(zip(*batch, strict=True)), ["id", "title"])).insert_into("titles")


@contextmanager
def _naming(source: InputFile) -> Iterator[None]:
    try:
        yield
    except FolkgraphError as error:
        raise source.error(str(error).removeprefix(f"{source.path}: ")) from None
