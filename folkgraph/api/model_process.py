"""Models run in a process of their own, so that the server starts quickly and stays small."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any, ParamSpec, TypeVar, cast

from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.executor import end_with_parent

P = ParamSpec("P")
T = TypeVar("T")

# loky would take a second model for a leak, and restart the process.
_KEEP_MODELS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}


class ModelProcess:
    """Starts at the first call, and again after it has died."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pool: Any = None

    def call(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a module-level function there. It imports its model itself, and keeps it with `lru_cache`."""
        from loky import ProcessPoolExecutor  # unlike Python's own, it does not run the caller's script again

        with self._lock:
            pool = self._pool = self._pool or ProcessPoolExecutor(1, initializer=_start, env=_KEEP_MODELS)
        try:
            return cast(T, pool.submit(function, *args, **kwargs).result())
        except BrokenExecutor:
            with self._lock:
                if self._pool is pool:
                    self._pool = None
            raise FolkgraphError("the model's process stopped, perhaps out of memory: try again") from None

    def close(self) -> None:
        with self._lock:
            pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(kill_workers=True)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to answer
    threading.Thread(target=end_with_parent, daemon=True).start()
