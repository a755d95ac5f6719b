"""Reading tables of posts that are already labelled with a demographic and a topic."""

from collections.abc import Iterator
from pathlib import Path

import duckdb
import pyarrow as pa

from folkgraph.ingest.sources.json_records import is_json, open_json
from folkgraph.ingest.sources.posts import pseudonyms, slabs
from folkgraph.ingest.sources.records import Records, listing, plain_name
from folkgraph.ingest.sources.sheets import open_sheet
from folkgraph.ingest.sources.streams import Source
from folkgraph.splits.work import Work
from folkgraph.workspace.engine import literal

LABELLED = pa.schema([(name, pa.string()) for name in ("demographic", "topic", "id", "author", "text")])

#: The names that each column goes by, the preferred first. The published dataset has the later ones.
_NAMES = {
    "text": ("text", "content", "body"),
    "demographic": ("demographic",),
    "topic": ("topic", "description"),
    "id": ("id", "post_id"),
    "author": ("author", "author_id", "user_id", "user", "username", "metadata.user_id", "metadata.user"),
    "metadata": ("metadata",),
}
_REQUIRED = ("text", "demographic", "topic")
_KNOWN = {plain_name(name) for names in _NAMES.values() for name in names}

#: In a CSV, the metadata is JSON or a Python dictionary.
_AUTHOR_IN_METADATA = r"""["'](?:user_id|user|author)["']\s*:\s*(?:null|None|["']?([^"',}]*))"""


def read_labelled(work: Work, db: duckdb.DuckDBPyConnection, path: Path) -> Iterator[pa.Table]:
    """Every row that holds anything, as tables of the schema `LABELLED`, with pseudonyms for authors."""
    source = Source(path, progress=work.progress)
    binary = source.magic().startswith((b"PAR1", b"PK\x03\x04"))
    if not binary and is_json(head := source.head()):
        records = open_json(source, head)
    else:
        records = open_sheet(source, _KNOWN.__contains__)
    columns = _columns(source, records)
    query = _query(records, columns)
    for slab in slabs(records.read(list(columns.values()))):
        rows = db.register("slab", slab).sql(query).to_arrow_table()
        for fault in rows.select(["number", "problem"]).drop_null().slice(0, 1).to_pylist():
            raise source.error(f"{records.unit} {fault['number']}: {fault['problem']}")
        posts = {name: rows[name] for name in LABELLED.names}
        yield pa.table(posts | {"author": pseudonyms(work.ws.key, rows["author"])}, schema=LABELLED)


def _columns(source: Source, records: Records) -> dict[str, str]:
    """The file's name for each column that it has."""
    columns = {}
    for role, names in _NAMES.items():
        matches = ([own for own in records.names if plain_name(own) == plain_name(name)] for name in names)
        match next(filter(None, matches), []):
            case [only]:
                columns[role] = only
            case [first, _, *_]:
                raise source.error(f"two columns are named {first!r}")
            case _ if role in _REQUIRED:
                raise source.error(f"no column is named {role!r}{listing(records.names)}")
    return columns


def _query(records: Records, columns: dict[str, str]) -> str:
    if records.pointers:
        paths = ", ".join(literal(records.pointers[name]) for name in columns.values())
        rows = f"""SELECT number, try(json_extract_string(f0, [{paths}])) AS cells,
                          coalesce(problem, if(cells IS NULL, 'it is not JSON', NULL)) AS problem FROM slab"""
        cells = {role: f"cells[{place + 1}]" for place, role in enumerate(columns)}
    else:
        rows, cells = "FROM slab", {role: f"f{place}" for place, role in enumerate(columns)}
    cell = {role: f"nullif(trim({cells.get(role, 'NULL')}, E' \\t\\r\\n\u00a0'), '')" for role in _NAMES}
    in_metadata = f"regexp_extract({cell['metadata']}, {literal(_AUTHOR_IN_METADATA)}, 1)"
    header = " AND ".join(f"{cells[role]} = {literal(columns[role])}" for role in _REQUIRED)
    return f"""
        SELECT number, problem, {cell["demographic"]} AS demographic, {cell["topic"]} AS topic,
               {cell["id"]} AS id, replace({cell["text"]}, chr(13) || chr(10), chr(10)) AS text,
               coalesce({cell["author"]}, {in_metadata}) AS author
        FROM ({rows})
        -- Files joined end to end repeat their header.
        WHERE problem IS NOT NULL
           OR (coalesce({", ".join(cell[role] for role in _REQUIRED)}) IS NOT NULL AND ({header}) IS NOT TRUE)
    """
