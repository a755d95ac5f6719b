"""A graph's Parquet files in DuckDB: for work on whole tables, and for counts that no store may hold."""

import atexit
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

from folkgraph.graph.query.filters import Parameters, Where
from folkgraph.graph.query.in_sql import MACROS, parquet, sql_condition, sql_value
from folkgraph.graph.query.narrowing import statement_filter
from folkgraph.graph.query.node_types import MATCHING
from folkgraph.graph.stores.deadlines import time_limit
from folkgraph.graph.stores.store import TOO_SLOW, Answer, QueryError
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.engine import engine

if TYPE_CHECKING:
    from folkgraph.graph.query.reader import Graph

_STARTING = threading.Lock()
_numbers = count()


class Tables:
    """The version of the graph that a request reads. What is created in `db` ends with this object."""

    def __init__(self, db: duckdb.DuckDBPyConnection, graph: "Graph", folder: Path) -> None:
        self.db, self.graph, self.folder = db, graph, folder

    value = staticmethod(sql_value)

    def table(self, name: str) -> str:
        return parquet(self.folder, name)

    def condition(self, kind: str, variable: str, where: Where | None) -> str:
        return sql_condition(self.graph.names, self.folder, kind, variable, where)

    def passing(self, kind: str, where: Where | None) -> str:
        """The nodes that pass a filter, as a table."""
        return f"(FROM {self.table(kind)} n WHERE {self.condition(kind, 'n', where)})"

    def with_counts(self, claims: str, where: Where | None) -> str:
        """Some claims, with their support and voices among the statements that a filter is about."""
        counts = ", ".join(f"coalesce({counted}, 0) AS {counted}" for counted in MATCHING)
        return f"""(SELECT * REPLACE ({counts}) FROM {claims} LEFT JOIN (
            SELECT target AS id, count(DISTINCT post) AS matching_support,
                   count(DISTINCT voice) AS matching_voices
            FROM {self.passing("Statement", statement_filter(where))}
            JOIN {self.table("SUPPORTS")} ON source = id GROUP BY target) USING (id))"""

    def rows(self, sql: str, parameters: Parameters | None = None) -> list[dict[str, Any]]:
        result = self.db.execute(sql, parameters)
        return Answer([column[0] for column in result.description], result.fetchall()).by_name()


@contextmanager
def open_tables(graph: "Graph") -> Iterator[Tables]:
    """The work counts against the request's time."""
    if not (folder := graph.snapshot.folder):
        raise FolkgraphError("the workspace has no graph yet: run folkgraph ingest")
    try:
        with graph.timed() as left, _connection() as db, time_limit(db, left):
            yield Tables(db, graph, folder)
    except duckdb.InterruptException:
        raise QueryError(TOO_SLOW) from None


@contextmanager
def _connection() -> Iterator[duckdb.DuckDBPyConnection]:
    name = f"scratch_{next(_numbers)}"
    with _STARTING:
        db = _engine().cursor()
    with db:
        db.execute(f"ATTACH ':memory:' AS {name}; USE {name}; {MACROS}")
        try:
            yield db
        finally:
            db.execute(f"USE memory; DETACH {name}")


@cache
def _engine() -> duckdb.DuckDBPyConnection:
    """One for the process: starting it takes longer than most queries, and they then share its gigabyte."""
    until_exit = ExitStack()
    atexit.register(until_exit.close)
    db = until_exit.enter_context(engine(Path(tempfile.gettempdir())))
    # The system keeps the files' pages, once for all processes.
    db.execute("SET GLOBAL enable_external_file_cache = false")
    return db
