"""Stopping the queries of LadybugDB and DuckDB when their time is up.

LadybugDB has a time limit of its own, but with it a small query takes a quarter longer.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Protocol


class Interruptible(Protocol):
    def interrupt(self) -> object: ...


_POLL_SECONDS = 0.1

_lock = threading.Lock()
_deadlines: dict[Interruptible, float] = {}


@contextmanager
def time_limit(connection: Interruptible, seconds: float | None) -> Iterator[None]:
    """Interrupt what the connection runs in this block, once that has lasted so long."""
    with _lock:
        if seconds:
            _start_watching()
            _deadlines[connection] = time.monotonic() + seconds
    try:
        yield
    finally:
        with _lock:
            _deadlines.pop(connection, None)


@cache
def _start_watching() -> None:
    threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(_POLL_SECONDS)
        _interrupt_overdue()


def _interrupt_overdue() -> None:
    """Again each time, since an interrupt that comes while a query is planned is forgotten."""
    with _lock:
        for connection, deadline in _deadlines.items():
            if time.monotonic() > deadline:
                connection.interrupt()
