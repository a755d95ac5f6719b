"""Looking at the ledger's values for every query. Opening it each time would take longer than the query."""

import sqlite3
import threading

from folkgraph.workspace.ledger.database import Ledger, get_value


class LedgerWatch:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def value(self, key: str) -> str | None:
        with self._lock:
            return get_value(self._connected(), key)

    def first(self, query: str) -> object:
        """The one value that a query gives."""
        with self._lock:
            return self._connected().execute(query).fetchall()[0][0]

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def _connected(self) -> sqlite3.Connection:
        self._connection = self._connection or sqlite3.connect(self._ledger.path, check_same_thread=False)
        return self._connection
