"""DuckDB, which does the work on whole tables."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from folkgraph.workspace.files import atomically, scratch_folder


@contextmanager
def engine(folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that fetches nothing and keeps to a gigabyte.

    It spills the rest under `folder` or, where that is read-only, among the system's temporary files.
    """
    with scratch_folder(folder if os.access(folder, os.W_OK) else Path(tempfile.gettempdir())) as spill:
        limits: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": "1GB",
            "temp_directory": str(spill),
            "autoinstall_known_extensions": False,
            "checkpoint_threshold": "1TB",  # it would rewrite tables that are about to be thrown away
        }
        with duckdb.connect(config=limits) as db:
            db.execute("SET TimeZone = 'UTC'")
            # In a notebook that cannot show the bar, DuckDB refuses even to turn it off.
            if db.execute("SELECT current_setting('enable_progress_bar')").fetchall()[0][0]:
                db.execute("SET enable_progress_bar = false")
            yield db


def literal(text: str | Path) -> str:
    """A string in SQL, for the statements that take no parameters (COPY, CREATE VIEW)."""
    return "'" + str(text).replace("'", "''") + "'"


def rewrite(db: duckdb.DuckDBPyConnection, file: Path, unwanted: str) -> None:
    """Replace a Parquet file by one without the rows that meet an SQL condition, if it has any."""
    rows = f"FROM read_parquet({literal(file)})"
    if db.execute(f"{rows} WHERE {unwanted} LIMIT 1").fetchone():
        with atomically(file) as draft:
            db.execute(f"COPY ({rows} WHERE ({unwanted}) IS NOT TRUE) TO {literal(draft)} (COMPRESSION zstd)")
