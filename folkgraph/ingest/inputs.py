"""Taking posts however a caller holds them: as paths, as a stream, or as a DataFrame."""

import io
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, cast

from folkgraph.ingest.funnel import Outcome
from folkgraph.ingest.pipeline import ingest, ingest_stream
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress
from folkgraph.workspace.workspace import Workspace

if TYPE_CHECKING:
    import pandas


def ingest_any(
    ws: Workspace,
    posts: "pandas.DataFrame | Path | str | Iterable[Path | str] | IO[bytes]",
    columns: ColumnChoice,
    progress: Progress,
    scheduler: str | None,
) -> Outcome:
    if hasattr(posts, "to_parquet"):
        named = replace(columns, source_name=columns.source_name or "dataframe")
        return ingest_stream(ws, _as_parquet(posts), named, progress, scheduler)
    if hasattr(posts, "read"):
        return ingest_stream(ws, cast(IO[bytes], posts), columns, progress, scheduler)
    paths = as_paths(cast(Any, posts))
    streams = [path for path in paths if str(path) in ("-", "/dev/stdin") or path.is_fifo()]
    if not streams:
        return ingest(ws, paths, columns, progress, scheduler)
    if len(paths) > 1:
        raise FolkgraphError(f"{streams[0]} is a stream: ingest it alone, and the files in another command")
    if str(streams[0]) == "-":
        return ingest_stream(ws, sys.stdin.buffer, columns, progress, scheduler)
    with streams[0].open("rb") as stream:
        return ingest_stream(ws, stream, columns, progress, scheduler)


def as_paths(names: Path | str | Iterable[Path | str]) -> list[Path]:
    return [Path(name).expanduser() for name in ([names] if isinstance(names, str | Path) else names)]


def _as_parquet(frame: "pandas.DataFrame") -> IO[bytes]:
    """An index that has a name is a column, such as the posts' ids. Parquet needs one type in each column."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = (frame.reset_index(named) if named else frame).rename(columns=str)
    if len(repeated := frame.columns[frame.columns.duplicated()]):
        raise FolkgraphError(f"the DataFrame has two columns named {repeated[0]!r}")
    mixed = {name: "string" for name, type in frame.dtypes.items() if type.name in ("object", "category")}
    # A missing value makes pandas turn whole numbers, such as ids, into floats.
    return io.BytesIO(frame.astype(mixed).convert_dtypes().to_parquet(index=False))
