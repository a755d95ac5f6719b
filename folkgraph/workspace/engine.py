"""DuckDB, which does the work on whole tables."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from folkgraph.workspace.files import UNFINISHED


@contextmanager
def engine(folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection that fetches nothing and keeps to a gigabyte, spilling the rest under `folder`."""
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=folder) as spill:
        limits: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": "1GB",
            "temp_directory": spill,
            "autoinstall_known_extensions": False,
        }
        with duckdb.connect(config=limits) as db:
            db.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
            yield db
