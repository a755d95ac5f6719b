"""A folder that Hugging Face's `datasets` loads: tables, Turtle, Croissant metadata and a datasheet."""

import json
from contextlib import ExitStack
from pathlib import Path

import pyarrow.parquet as pq

from folkgraph.graph.exports.export import Exported, stream
from folkgraph.graph.query.filters import Where
from folkgraph.report.croissant import TABLES, croissant
from folkgraph.report.facts import check_unchanged, facts_of
from folkgraph.report.rendering import render
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.outputs import check_output, output_file
from folkgraph.workspace.workspace import Workspace

_TABLE_FILES = {table: f"data/{table}.parquet" for table in TABLES}
_TURTLE, _CROISSANT, _CARD = "graph.ttl", "croissant.json", "README.md"


def write_dataset(
    ws: Workspace, folder: Path, where: Where | None = None, overwrite: bool = False
) -> Exported:
    """No file is replaced until all are whole, and no other file in the folder is touched."""
    if folder.is_file():
        raise FolkgraphError(
            f"{folder} is a file, and a name without an extension stands for a dataset folder"
        )
    names = [*_TABLE_FILES.values(), _TURTLE, _CROISSANT, _CARD]
    for name in names:
        check_output(folder / name, overwrite)
    facts = facts_of(ws, where)
    (folder / "data").mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        drafts = {name: stack.enter_context(output_file(folder / name, overwrite)) for name in names}
        for table, name in [*_TABLE_FILES.items(), ("claims", _TURTLE)]:
            with drafts[name].open("wb") as file:
                file.writelines(stream(ws, name.rpartition(".")[2], where, table))
        check_unchanged(ws, facts)
        rows = {table: pq.read_metadata(drafts[name]).num_rows for table, name in _TABLE_FILES.items()}
        filled = {table: name for table, name in _TABLE_FILES.items() if rows[table]}  # no empty one loads
        described = croissant(facts, {name: drafts[name] for name in [*filled.values(), _TURTLE]})
        drafts[_CROISSANT].write_text(json.dumps(described, indent=2) + "\n", encoding="utf-8")
        card = render("datasheet.md", facts, filled=filled, rows=rows, tables=TABLES, citation=facts.citation)
        drafts[_CARD].write_text(card, encoding="utf-8")
    return Exported(facts.counts["claims"], facts.graph)
