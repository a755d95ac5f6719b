"""Reading tables of posts that are already labelled with a demographic and a topic."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from folkgraph.ingest.sources.json_records import is_json, open_json
from folkgraph.ingest.sources.posts import pseudonyms, slabs
from folkgraph.ingest.sources.records import Records, listing, plain_name
from folkgraph.ingest.sources.sheets import open_sheet
from folkgraph.ingest.sources.streams import Source
from folkgraph.splits.work import Work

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
_AUTHOR_IN_METADATA = r"""["'](?:user_id|user|author)["']\s*:\s*(?:null|None|["']?(?P<name>[^"',}]*))"""


def read_labelled(work: Work, db: duckdb.DuckDBPyConnection, path: Path) -> Iterator[pa.Table]:
    """Every row that holds anything, as tables of the schema `LABELLED`, with pseudonyms for authors."""
    source = Source(path, progress=work.progress)
    binary = source.magic().startswith((b"PAR1", b"PK\x03\x04"))
    if not binary and is_json(head := source.head()):
        records = open_json(source, head)
    else:
        records = open_sheet(source, _KNOWN.__contains__)
    columns = _columns(source, records)
    for slab in slabs(records.read(list(columns.values()))):
        if records.pointers:
            slab = _parsed(db, slab, [records.pointers[name] for name in columns.values()])
        for fault in slab.select(["number", "problem"]).drop_null().slice(0, 1).to_pylist():
            raise source.error(f"{records.unit} {fault['number']}: {fault['problem']}")
        cells = dict.fromkeys(_NAMES, pa.chunked_array([pa.nulls(len(slab), pa.string())]))
        cells |= {role: _stripped(slab[f"f{place}"]) for place, role in enumerate(columns)}
        in_metadata = pc.struct_field(pc.extract_regex(cells.pop("metadata"), _AUTHOR_IN_METADATA), "name")
        cells["author"] = pseudonyms(work.ws.key, pc.coalesce(cells["author"], in_metadata))
        cells["text"] = pc.replace_substring(cells["text"], "\r\n", "\n")
        # This drops empty rows, and the header that files joined end to end repeat.
        filled = (pc.field(role) != columns[role] for role in _REQUIRED)
        yield pa.table(cells, schema=LABELLED).filter(reduce(or_, filled))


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


def _parsed(db: duckdb.DuckDBPyConnection, lines: pa.Table, pointers: list[str]) -> pa.Table:
    """JSON records, with a column for each field as a table's records have."""
    fields = ", ".join(f"cells[{place + 1}] AS f{place}" for place in range(len(pointers)))
    query = f"""SELECT number, if(cells IS NULL, 'it is not JSON', problem) AS problem, {fields}
                FROM (SELECT *, try(json_extract_string(f0, $pointers)) AS cells FROM lines)"""
    return db.register("lines", lines).sql(query, params={"pointers": pointers}).to_arrow_table()


def _stripped(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    stripped = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.equal(stripped, ""), None, stripped)
