"""Exporting the graph, or the part that a filter chooses: to a file, a stream, Arrow or NetworkX."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from folkgraph.graph.exports import networks, rdf, tables
from folkgraph.graph.exports.rows import TABLES, table_of
from folkgraph.graph.exports.selection import Selection, selected
from folkgraph.graph.query.filters import Where
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.workspace.outputs import check_output, output_file
from folkgraph.workspace.workspace import Workspace

if TYPE_CHECKING:
    import networkx as nx
    import pyarrow as pa


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Selection], Iterator[bytes]]
    is_table: bool = False  # or else it holds the whole graph


#: By file extension.
FORMATS = {
    "ttl": Format("text/turtle", rdf.turtle),
    "nt": Format("application/n-triples", rdf.n_triples),
    "jsonld": Format("application/ld+json", rdf.json_ld),
    "tsv": Format("text/tab-separated-values", partial(tables.delimited, separator="\t"), is_table=True),
    "csv": Format("text/csv", partial(tables.delimited, separator=","), is_table=True),
    "parquet": Format("application/vnd.apache.parquet", tables.parquet, is_table=True),
    "graphml": Format("application/graphml+xml", networks.graphml),
    "gexf": Format("application/gexf+xml", networks.gexf),
}


@dataclass(frozen=True)
class Exported:
    claims: int
    graph: str  # the content hash, to cite
    rows: int | None = None  # of a table


def export(
    workspace: Workspace,
    path: Path,
    where: Where | None = None,
    table: str = "claims",
    overwrite: bool = False,
) -> Exported:
    """Write a file in the format that its extension names. An earlier one stays until this is whole."""
    format = format_of(path)
    check_output(path, overwrite)
    with _selected(workspace, format, where, table) as selection:
        with output_file(path, overwrite) as draft, draft.open("wb") as file:
            file.writelines(FORMATS[format].write(selection))
        rows = selection.count(table_of(selection).sql) if selection.table else None
        return Exported(
            0 if table in ("mentions", "findings") else selection.claim_count, selection.hash, rows
        )


def stream(
    workspace: Workspace, format: str, where: Where | None = None, table: str = "claims"
) -> Iterator[bytes]:
    """An export's bytes, in bounded memory. A bad request fails before the first."""

    def chunks() -> Iterator[bytes]:
        with _selected(workspace, format, where, table) as selection:
            yield b""
            yield from FORMATS[format].write(selection)

    started = chunks()
    next(started)
    return started


def arrow_table(workspace: Workspace, where: Where | None = None, table: str = "claims") -> "pa.Table":
    """The rows of a Parquet export."""
    with _selected(workspace, "parquet", where, table) as selection:
        return selection.db.sql(table_of(selection).typed()).to_arrow_table()


def to_networkx(workspace: Workspace, where: Where | None = None) -> "nx.MultiDiGraph[str]":
    """The nodes and edges of a GraphML export."""
    with selected(workspace, where, None) as selection:
        return networks.networkx(selection)


def format_of(path: Path) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise FolkgraphError(f"{path}: the name of an export ends in one of .{', .'.join(FORMATS)}")
    return format


def _selected(
    ws: Workspace, format: str, where: Where | None, table: str
) -> AbstractContextManager[Selection]:
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    if table not in TABLES:
        raise unknown("table", table, TABLES)
    if table != "claims" and not FORMATS[format].is_table:
        raise FolkgraphError(f"{format} holds the whole graph: export the {table} as csv, tsv or parquet")
    return selected(ws, where, table if FORMATS[format].is_table else None)
