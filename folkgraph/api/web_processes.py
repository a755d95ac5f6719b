"""The processes that answer requests.

Each listens on a socket of its own, all on one port, so that the kernel shares the clients out. With the one
socket of uvicorn's supervisor, whichever process wakes first takes every waiting client and keeps it.
"""

import gc
import importlib
import logging
import multiprocessing
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.executor import end_with_parent
from folkgraph.workspace.workspace import Workspace

log = logging.getLogger(__name__)

#: How long work under way may take to finish when the server stops.
STOP_SECONDS = 5
#: Commands import these only when they need them. A server does it before a visitor has to wait.
_SLOW_TO_IMPORT = ("duckdb", "pandas", "statsmodels.stats.multitest", "folkgraph.graph.query.similarity")


@contextmanager
def listening(host: str, port: int, count: int) -> Iterator[list[socket.socket]]:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with ExitStack() as stack:
        try:
            # Shared sockets would also share the port with another server, so first see that it is free.
            with socket.create_server((host, port), family=family) as alone:
                address = host, alone.getsockname()[1]
            listeners = [
                stack.enter_context(socket.create_server(address, family=family, reuse_port=True))
                for _ in range(count)
            ]
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0]
            raise FolkgraphError(f"cannot listen on {host}:{port}: {cause}; try --port or --host") from None
        yield listeners


def answer_requests(ws: Workspace, host: str, listeners: list[socket.socket]) -> None:
    """Return on Ctrl-C or SIGTERM. A process that is killed, as for lack of memory, is replaced."""

    def start(listener: socket.socket) -> BaseProcess:
        process = multiprocessing.get_context("spawn").Process(target=_answer, args=(ws, host, listener))
        process.start()
        return process

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    processes: dict[socket.socket, BaseProcess] = {}
    try:
        processes.update((listener, start(listener)) for listener in listeners)
        while wait([process.sentinel for process in processes.values()]):
            for listener, process in processes.items():
                if (process.exitcode or 0) > 0:
                    raise FolkgraphError("a process of the server failed; its error is printed above")
                if process.exitcode is not None:
                    log.warning("a process of the server died, and another takes its place")
                    processes[listener] = start(listener)
    except KeyboardInterrupt:
        pass
    finally:
        for process in processes.values():
            process.terminate()
        for process in processes.values():
            process.join(2 * STOP_SECONDS)
            process.kill()


def _answer(ws: Workspace, host: str, listener: socket.socket) -> None:
    threading.Thread(target=end_with_parent, daemon=True).start()
    with suppress(KeyboardInterrupt):
        import uvicorn

        from folkgraph.api.app import create_app
        from folkgraph.api.protocol import BoundedProtocol

        config = uvicorn.Config(
            create_app(ws, host),
            log_level="warning",
            access_log=False,  # an address may hold the secret of a signed download
            server_header=False,
            proxy_headers=False,
            http=BoundedProtocol,
            ws="none",
            timeout_graceful_shutdown=STOP_SECONDS,
        )
        for module in _SLOW_TO_IMPORT:
            importlib.import_module(module)
        collect_garbage_seldom()
        uvicorn.Server(config).run([listener])


def collect_garbage_seldom() -> None:
    """A response is thousands of small objects, and the collector would go through the schema's too."""
    gc.freeze()
    gc.set_threshold(20_000)
