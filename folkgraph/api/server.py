"""Running the server: processes that answer requests, and beside them a publisher and a worker."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext

from folkgraph.api.sign_in import issue_code
from folkgraph.api.web_processes import STOP_SECONDS, answer_requests, listening
from folkgraph.graph.build.publish import publish
from folkgraph.graph.stores.select import open_store
from folkgraph.graph.stores.store import Store
from folkgraph.graph.summaries.status import is_pending
from folkgraph.jobs.worker import background_worker
from folkgraph.workspace.workspace import Workspace

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.3
_RETRY_SECONDS = 5.0


def serve(
    ws: Workspace, host: str, port: int, worker: bool, announce: Callable[[str, str | None], None]
) -> None:
    """Serve until interrupted. `announce` gets the server's address and the link that signs a browser in.

    A read-only workspace is only read: nothing is published or run, and there is no link.
    """
    with (
        listening(host, port, ws.settings.server.processes) as listeners,
        nullcontext() if ws.read_only else publishing(ws),
        background_worker(ws) if worker and not ws.read_only else nullcontext(),
    ):
        name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        address = f"http://{f'[{name}]' if ':' in name else name}:{listeners[0].getsockname()[1]}"
        announce(address, None if ws.read_only else f"{address}/#code={issue_code(ws)}")
        answer_requests(ws, host, listeners)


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
        publisher.join(STOP_SECONDS)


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
