"""Exporting the graph, or the claims that a filter chooses, to a file or a stream."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from folkgraph.graph.exports import rdf, tables
from folkgraph.graph.exports.selection import Selection, define_tables
from folkgraph.graph.query.selection import selected_claims
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.workspace.engine import engine
from folkgraph.workspace.files import atomically
from folkgraph.workspace.workspace import Workspace

# Left alone, DuckDB reads and works ahead of the writing, and holds more the larger the graph is.
_STREAMING = """SET threads = 1; SET read_ahead_depth = 0; SET disable_parquet_prefetching = true;
    SET streaming_buffer_size = '1MB'"""


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Selection], Iterator[bytes]]


#: By file extension.
FORMATS = {
    "ttl": Format("text/turtle", rdf.turtle),
    "nt": Format("application/n-triples", rdf.n_triples),
    "jsonld": Format("application/ld+json", rdf.json_ld),
    "tsv": Format("text/tab-separated-values", partial(tables.delimited, separator="\t")),
    "csv": Format("text/csv", partial(tables.delimited, separator=",")),
    "parquet": Format("application/vnd.apache.parquet", tables.parquet),
}


@dataclass(frozen=True)
class Exported:
    claims: int
    graph: str  # the content hash, to cite


def export(workspace: Workspace, path: Path, where: dict[str, Any] | None = None) -> Exported:
    """Write a file in the format that its extension names. An earlier one stays until this is whole."""
    format = FORMATS[format_of(path)]
    with _selected(workspace, where) as selection, atomically(path) as draft, draft.open("wb") as file:
        file.writelines(format.write(selection))
        return Exported(selection.claim_count, selection.hash)


def stream(workspace: Workspace, format: str, where: dict[str, Any] | None = None) -> Iterator[bytes]:
    """An export's bytes, in bounded memory. A bad request fails before the first."""
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)

    def chunks() -> Iterator[bytes]:
        with _selected(workspace, where) as selection:
            yield b""
            yield from FORMATS[format].write(selection)

    started = chunks()
    next(started)
    return started


def format_of(path: Path) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise FolkgraphError(f"{path}: the name of an export ends in one of .{', .'.join(FORMATS)}")
    return format


def chosen_claims(workspace: Workspace, where: dict[str, Any] | None) -> tuple[Path, list[str] | None]:
    """The present graph's folder, and the ids of its claims that pass a filter; None for all."""
    while folder := workspace.graph_folder():
        claims = selected_claims(workspace, where)
        if folder == workspace.graph_folder():  # or else the claims were chosen from a newer graph
            return folder, claims
    raise FolkgraphError(f"{workspace.root} has no graph yet: run folkgraph ingest")


@contextmanager
def _selected(workspace: Workspace, where: dict[str, Any] | None) -> Iterator[Selection]:
    folder, claims = chosen_claims(workspace, where)
    try:
        with engine(workspace.root) as db:
            define_tables(db, folder, claims)
            db.execute(_STREAMING)
            yield Selection(db, folder, where)
    except (duckdb.IOException, duckdb.InvalidInputException) as error:
        raise FolkgraphError(f"cannot export the graph: {str(error).splitlines()[0]}") from None
