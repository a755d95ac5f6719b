"""The default store: LadybugDB, inside the process."""

import pickle
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any, cast, get_args

import ladybug

from folkgraph.graph.stores.deadlines import time_limit
from folkgraph.graph.stores.embedded_file import FILE_NAME, check_engine, empty_database, made_file, open_file
from folkgraph.graph.stores.ledger_watch import LedgerWatch
from folkgraph.graph.stores.store import READ_ONLY, TOO_SLOW, Answer, QueryError, Row, Snapshot
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.tables import Type
from folkgraph.workspace.workspace import PublicWorkspace, Workspace

# A connection keeps the plan of every query that it has run, with over a megabyte of buffers for each.
_PLANS_KEPT = 50
_CONNECTIONS_KEPT = 4

_CRASHED = (
    "Cypher: the embedded store failed on this query, as it does on a time outside the years 1 to 9999 "
    "or for lack of memory"
)

_PLAIN = frozenset((*get_args(Type), "BOOL"))  # columns whose values need no conversion

_NOT_CODE = re.compile(r"""'(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*"|`[^`]*`|//[^\n]*|/\*.*?\*/""", re.DOTALL)
# Even a read-only database obeys these, and `COPY ... TO` can write over its own file.
_COMMAND = re.compile(
    r"\s*((EXPLAIN|PROFILE|LOGICAL)\b\s*)*(COPY|EXPORT|IMPORT|ATTACH|USE|(FORCE\s+|UN)?INSTALL|UPDATE|"
    r"LOAD(?!\s+(FROM|WITH)\b)|CHECKPOINT|BEGIN|CREATE|MERGE|DROP|ALTER)\b",
    re.IGNORECASE,
)


class EmbeddedStore:
    """Answers from the graph that the ledger names, so the ledger's commit is what swaps files."""

    name = "embedded"

    def __init__(self, workspace: Workspace) -> None:
        check_engine()
        self._workspace, self._graphs = workspace, workspace.folder("graphs")
        self._lock = threading.Lock()
        self._ledger = LedgerWatch(workspace.ledger)
        self._reader: _Reader | None = None

    def publish(self, folder: Path, previous: Path | None = None, progress: Progress = silent) -> None:
        self._open(folder, progress).close()
        # The previous file is served until the ledger commits. Whoever has an older one open keeps it.
        served = [self._ledger.value(view.graph_key) for view in (Workspace, PublicWorkspace)]
        for other in self._workspace.written("graphs"):
            if other.name not in (folder.name, *served):
                (other / FILE_NAME).unlink(missing_ok=True)

    def pending(self) -> bool:
        return False  # a query makes the file if it must

    def snapshot(self) -> Snapshot:
        while True:
            version = self._ledger.value(self._workspace.graph_key)
            try:
                return self.snapshot_of(version)
            except (FolkgraphError, OSError):
                # Or else a newer graph has just taken its place.
                if version == self._ledger.value(self._workspace.graph_key):
                    raise

    def snapshot_of(self, version: str | None) -> Snapshot:
        """The graph with this hash. The file read before closes when its last query ends."""
        with self._lock:
            if self._reader is None or self._reader.version != version:
                database = self._open(self._graphs / version) if version else empty_database()
                self._reader = _Reader(version, database)
            return Snapshot(version, self._graphs, self._reader.run)

    def cypher(self, query: str, parameters: Mapping[str, Any] | None = None) -> list[Row]:
        program = [sys.executable, "-P", "-m", "folkgraph.graph.stores.embedded_query"]
        request = pickle.dumps((self._workspace, query, parameters))
        finished = subprocess.run(program, input=request, capture_output=True)
        if finished.returncode:
            raise QueryError(_CRASHED)
        if isinstance(answer := pickle.loads(finished.stdout), Exception):
            raise answer
        return cast(list[Row], answer)

    def close(self) -> None:
        self._ledger.close()
        self._reader = None

    def _open(self, folder: Path, progress: Progress = silent) -> ladybug.Database:
        if database := open_file(folder):
            return database
        if not folder.is_dir():
            raise FolkgraphError(f"the graph's tables in {folder} are gone: run folkgraph build")
        with self._workspace.lock("embedded"):  # another process may be making it
            return open_file(folder) or made_file(folder, progress)


class _Reader:
    """One open file, with a connection for each query that runs at a time."""

    def __init__(self, version: str | None, database: ladybug.Database) -> None:
        self.version = version
        self._database = database
        self._idle: deque[tuple[ladybug.Connection, set[str]]] = deque(maxlen=_CONNECTIONS_KEPT)

    def run(
        self, cypher: str, parameters: Mapping[str, Any] | None = None, timeout: float | None = None
    ) -> Answer:
        _refuse_commands(cypher)
        try:
            connection, planned = self._idle.pop()
        except IndexError:
            connection, planned = self._connect(), set()
        try:
            with time_limit(connection, timeout):
                result = cast(ladybug.QueryResult, connection.execute(cypher, dict(parameters or {})))
            with result:
                names = result.get_column_names()
                rows: list[Any] = [result.get_next() for _ in range(result.get_num_tuples())]
                is_plain = _PLAIN.issuperset(result.get_column_data_types())
        except (RuntimeError, TypeError, ValueError) as error:  # the last two from its Python binding
            raise QueryError(_cause(str(error))) from None
        planned.add(cypher)
        if len(planned) < _PLANS_KEPT:
            self._idle.append((connection, planned))
        return Answer(names, rows if is_plain else _plain(rows))

    def _connect(self) -> ladybug.Connection:
        # Most queries are small, and take up to twice the work when they are shared between threads.
        connection = ladybug.Connection(self._database, num_threads=1)
        # Each thread would otherwise keep plans of its own, with their buffers, for no gain.
        connection.execute("CALL physical_plan_pool_per_thread = 0")
        return connection


@lru_cache(maxsize=1024)
def _refuse_commands(cypher: str) -> None:
    code = _NOT_CODE.sub(" ", cypher).rstrip().removesuffix(";")
    if ";" in code:
        raise QueryError("give one query at a time")
    if _COMMAND.match(code):
        raise QueryError(READ_ONLY)


def _cause(message: str) -> str:
    if "read-only database" in message:
        return READ_ONLY
    if message.startswith("Interrupted"):
        return TOO_SLOW
    return "Cypher: " + re.sub(r" expecting \{.*?\}", "", message.splitlines()[0])


def _plain(value: Any) -> Any:
    kind = type(value)
    if kind is list:
        return [_plain(item) for item in value]
    if kind is Decimal:  # a sum of integers
        return int(value) if value == value.to_integral_value() else float(value)
    if kind is not dict:
        return value
    if "_RELS" in value and "_NODES" in value:
        nodes, links = _plain(value["_NODES"]), _plain(value["_RELS"])
        if len(nodes) <= len(links):  # a relationship of variable length comes without its ends
            return links
        return [nodes[0], *(step for pair in zip(links, nodes[1:], strict=True) for step in pair)]
    if "_LABEL" in value:
        properties = {name: item for name, item in value.items() if item is not None and name[0] != "_"}
        return {"type": value["_LABEL"], **properties} if "_SRC" in value else properties
    return {name: _plain(item) for name, item in value.items()}
