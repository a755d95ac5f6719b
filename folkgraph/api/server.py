"""Running the server: processes that answer requests, and beside them a publisher and a worker."""

import logging
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import uvicorn
from uvicorn.supervisors import Multiprocess

from folkgraph.api.sign_in import issue_code
from folkgraph.graph.publish import publish
from folkgraph.graph.status import is_pending
from folkgraph.graph.stores.select import open_store
from folkgraph.graph.stores.store import Store
from folkgraph.jobs.worker import background_worker
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.executor import end_with_parent
from folkgraph.workspace.workspace import Workspace

if TYPE_CHECKING:
    from fastapi import FastAPI

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.3
_RETRY_SECONDS = 5.0
_STOP_SECONDS = 5


def serve(ws: Workspace, host: str, port: int, worker: bool, announce: Callable[[str, str], None]) -> None:
    """Serve until interrupted. `announce` gets the server's address and the link that signs a browser in."""
    config = uvicorn.Config(
        partial(_application, ws.root, host),
        factory=True,
        workers=ws.settings.server.processes,
        log_level="warning",
        access_log=False,  # an address may hold the secret of a rater's link or a signed download
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=_STOP_SECONDS,
        timeout_worker_healthcheck=120,  # on a busy machine, a process that is still starting is not hung
    )
    with ExitStack() as running:
        listener = running.enter_context(_listen(host, port))
        running.enter_context(publishing(ws))
        if worker:
            running.enter_context(background_worker(ws))
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        address = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
        announce(address, f"{address}/#code={issue_code(ws)}")
        supervisor = Multiprocess(config, sockets=[listener])
        supervisor.run()
    if any(process.exitcode == uvicorn.config.STARTUP_FAILURE for process in supervisor.processes):
        raise FolkgraphError("the server could not start")


@contextmanager
def publishing(ws: Workspace) -> Iterator[None]:
    """Publish whatever is pending while the block lasts. A publish cut off is finished by the next."""
    stop = threading.Event()
    publisher = threading.Thread(target=_keep_published, args=(ws, open_store(ws), stop), daemon=True)
    publisher.start()
    try:
        yield
    finally:
        stop.set()
        publisher.join(_STOP_SECONDS)


def _keep_published(ws: Workspace, store: Store, stop: threading.Event) -> None:
    reported = None
    with closing(store):
        while not stop.wait(_RETRY_SECONDS if reported else _POLL_SECONDS):
            try:
                if is_pending(ws, store):
                    publish(ws)
                reported = None
            except Exception as error:  # whatever it is, acknowledged changes must still get published
                if repr(error) != reported:
                    log.warning("publishing failed, and will be tried again: %s", error)
                reported = repr(error)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise FolkgraphError(f"cannot listen on {host} port {port}: {cause}; try --port or --host") from None


def _application(root: Path, host: str) -> "FastAPI":
    from folkgraph.api.app import create_app

    threading.Thread(target=end_with_parent, daemon=True).start()
    return create_app(Workspace(root), host)
