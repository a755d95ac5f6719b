"""Reading tables of posts that are already labelled with a demographic and a topic."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from folkgraph.ingest.sources.json_records import is_json, open_json
from folkgraph.ingest.sources.reader import pseudonyms, slabs
from folkgraph.ingest.sources.records import Records, listing, plain_name
from folkgraph.ingest.sources.sheets import open_sheet
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.splits.context import Context

LABELLED = pa.schema([(name, pa.string()) for name in ("demographic", "topic", "id", "author", "text")])

#: The names that each column goes by, the preferred first. The published dataset has the later ones.
_NAMES = {
    "text": ("text", "content", "body", "selftext"),
    "demographic": ("demographic",),
    "topic": ("topic", "description"),
    "id": ("id", "post_id"),
    "author": ("author", "author_id", "user_id", "user", "username", "metadata.user_id", "metadata.user"),
    "metadata": ("metadata",),
}
_REQUIRED = ("text", "demographic", "topic")

#: What Reddit leaves in place of a text.
GONE = ("[deleted]", "[removed]")

#: In a CSV, the metadata is JSON or a Python dictionary.
_AUTHOR_IN_METADATA = r"""["'](?:user_id|user|author)["']\s*:\s*(?:null|None|["']?(?P<name>[^"',}]*))"""


@dataclass(frozen=True)
class Labelling:
    """The user's word on a table, by role: the name of a column or "none", or one label for every row."""

    columns: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for role in self.columns:
            if role not in LABELLED.names:
                raise unknown("column role", role, LABELLED.names)
            if role in self.labels:
                raise FolkgraphError(f"give either --{role} or --{role}-column")

    def names(self) -> dict[str, tuple[str, ...]]:
        """The names to look for, for each role that a column may play."""
        chosen = {role: (name,) * (name.lower() != "none") for role, name in self.columns.items()}
        unused = {*self.labels, *["metadata"] * ("author" in chosen)}
        return {role: names for role, names in (_NAMES | chosen).items() if role not in unused}


def read_labelled(
    context: Context, db: duckdb.DuckDBPyConnection, path: Path, labelling: Labelling
) -> Iterator[pa.Table]:
    """Every row that holds anything, as tables of the schema `LABELLED`, with pseudonyms for authors."""
    source = InputFile(path, progress=context.progress)
    binary = source.magic().startswith((b"PAR1", b"PK\x03\x04"))
    if not binary and is_json(head := source.head()):
        records = open_json(source, head)
    else:
        known = {plain_name(name) for names in labelling.names().values() for name in names}
        records = open_sheet(source, known.__contains__)
    columns = _columns(source, records, labelling)
    for slab in slabs(records.read(list(columns.values()))):
        if records.pointers:
            slab = _parsed(db, slab, [records.pointers[name] for name in columns.values()])
        for fault in slab.select(["number", "problem"]).drop_null().slice(0, 1).to_pylist():
            raise source.error(f"{records.unit} {fault['number']}: {fault['problem']}")
        constant = {
            role: pa.scalar(labelling.labels.get(role, "").strip() or None, "string") for role in _NAMES
        }
        cells = {role: pa.chunked_array([pa.repeat(label, len(slab))]) for role, label in constant.items()}
        cells |= {role: _stripped(slab[f"f{place}"]) for place, role in enumerate(columns)}
        if "title" in cells:
            body = pc.if_else(pc.is_in(cells["text"], pa.array(GONE)), None, cells["text"])
            parts = (part.fill_null("") for part in (cells.pop("title"), body))
            cells["text"] = _stripped(pc.binary_join_element_wise(*parts, "\n"))
        in_metadata = pc.struct_field(pc.extract_regex(cells.pop("metadata"), _AUTHOR_IN_METADATA), "name")
        cells["author"] = pseudonyms(context.ws.key, pc.coalesce(cells["author"], in_metadata))
        cells["text"] = pc.replace_substring(cells["text"], "\r\n", "\n")
        # This drops empty rows, and the header that files joined end to end repeat.
        filled = (pc.field(role) != columns[role] for role in _REQUIRED if role in columns)
        yield pa.table(cells, schema=LABELLED).filter(reduce(or_, filled))


def _columns(source: InputFile, records: Records, labelling: Labelling) -> dict[str, str]:
    """The file's name for each column that it has."""
    columns = {}
    for role, names in labelling.names().items():
        matches = ([own for own in records.names if plain_name(own) == plain_name(name)] for name in names)
        match next(filter(None, matches), []):
            case [only]:
                columns[role] = only
            case [first, _, *_]:
                raise source.error(f"two columns are named {first!r}")
            case _ if role in _REQUIRED or (names and role in labelling.columns):
                options = f"--{role}-column" + f" or --{role}" * (role in ("demographic", "topic"))
                wanted = labelling.columns.get(role, role)
                raise source.error(f"no column is named {wanted!r} (see {options}){listing(records.names)}")
    if columns["text"] == "selftext" and "title" in records.names and "text" not in labelling.columns:
        columns["title"] = "title"  # a Reddit submission is the two together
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
