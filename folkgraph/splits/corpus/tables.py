"""Reading tables of posts that are already labelled with a demographic and a topic."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.identity.forgetting import are_forgotten
from folkgraph.ingest.sources.reader import column_names, read_rows
from folkgraph.ingest.sources.records import listing, plain_name
from folkgraph.ingest.sources.stored import pseudonyms
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.splits.context import Context
from folkgraph.workspace.engine import engine
from folkgraph.workspace.tombstones import tombstones

_ROLES = ("demographic", "topic", "id", "author", "text")
#: `id` is the row's own.
LABELLED = pa.schema([(name, pa.string()) for name in (*_ROLES, "dropped")])

#: The names that each label's column goes by. The published dataset calls its topic a description.
_LABELS = {"demographic": ("demographic",), "topic": ("topic", "description")}
#: It also keeps its authors in `metadata`, which a CSV holds as JSON or as a Python dictionary.
_AUTHOR_IN_METADATA = r"""["'](?:user_id|user|author)["']\s*:\s*(?:null|None|["']?(?P<name>[^"',}]*))"""


@dataclass(frozen=True)
class Labelling:
    """How to read a table. For each role, the name of a column or "none"; or one label for every row."""

    columns: Mapping[str, str] = field(default_factory=dict)
    labels: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None

    def __post_init__(self) -> None:
        for role in self.columns:
            if role not in _ROLES:
                raise unknown("column role", role, _ROLES)
            if role in self.labels:
                raise FolkgraphError(f"give either --{role} or --{role}-column")


def read_labelled(context: Context, path: Path, labelling: Labelling) -> Iterator[pa.Table]:
    """Every row, as tables of the schema `LABELLED`. It is dropped for the reasons that ingest has."""
    ws, chosen = context.ws, labelling.columns
    wanted = {role: (chosen[role],) if role in chosen else _LABELS[role] for role in _LABELS}
    wanted = {role: names for role, names in wanted.items() if role not in labelling.labels}
    choice = ColumnChoice(
        text=chosen.get("text"),
        id=chosen.get("id"),
        author=chosen.get("author"),
        time="none",  # so that dates, which are not needed, cannot stop an import
        keep=tuple(chain(*wanted.values())),
        encoding=labelling.encoding,
    )
    present = column_names(path, choice)
    kept = {role: _column(path, role, names, present) for role, names in wanted.items()}
    if "metadata" in present and "author" not in chosen:
        kept["metadata"] = "metadata"
    choice = replace(choice, keep=tuple(kept.values()))
    gone = tombstones(ws)
    for rows in read_rows(
        path,
        key=ws.key,
        columns=choice,
        settings=ws.settings.sources,
        progress=context.progress,
        identify=any(gone),
    ):
        for bad in rows.filter(pc.field("dropped") == "bad_line").slice(0, 1).to_pylist():
            raise FolkgraphError(f"{path}: record {bad['number']}: {bad['problem']}")
        cells = {role: pa.repeat(label, len(rows)) for role, label in labelling.labels.items()}
        cells |= {role: pc.map_lookup(rows["columns"], name, "first") for role, name in kept.items()}
        cells |= {role: pc.utf8_trim_whitespace(cells[role]) for role in _LABELS}
        cells |= {name: rows[name] for name in ("author", "text", "dropped")}
        if "metadata" in cells:
            names = pc.struct_field(pc.extract_regex(cells["metadata"], _AUTHOR_IN_METADATA), "name")
            bots = pc.is_in(
                pc.utf8_lower(names), pa.array(map(str.lower, ws.settings.sources.bots), "string")
            )
            cells["dropped"] = pc.if_else(bots, "bot", rows["dropped"])
            cells["author"] = pc.coalesce(rows["author"], pseudonyms(ws.key, names))
        if any(gone):
            with engine(Path(tempfile.gettempdir())) as db:
                cells["dropped"] = pc.if_else(are_forgotten(db, rows, gone), "forgotten", cells["dropped"])
        yield pa.table(cells | {"id": rows["row_id"]}, schema=LABELLED)


def _column(path: Path, role: str, names: Sequence[str], present: Sequence[str]) -> str:
    """The file's own name for the first of `names` that it has."""
    for name in names:
        if matches := [own for own in present if plain_name(own) == plain_name(name)]:
            if len(matches) > 1:
                raise FolkgraphError(f"{path}: two columns are named {matches[0]!r}")
            return matches[0]
    advice = f"see --{role}-column or --{role}"
    raise FolkgraphError(f"{path}: no column is named {names[0]!r} ({advice}){listing(present)}")
