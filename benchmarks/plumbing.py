"""What three of the server's own parts gain over the libraries' ways of doing the same.

Run as a program, this serves a workspace with one part replaced. Its processes import it again, which
replaces the part in each of them.
"""

import os
import socket
import sys
import tempfile
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from graphql import ExecutionContext
from starlette.concurrency import run_in_threadpool
from uvicorn.supervisors import Multiprocess

from benchmarks.generated import publish_generated
from benchmarks.harness import Comparison
from benchmarks.load import Load, apply_load, serving
from benchmarks.serving import CLIENTS, SHAPES
from folkgraph.api import server, web_processes
from folkgraph.api.app import create_app
from folkgraph.api.graphql import execution
from folkgraph.api.request_queue import RequestQueue
from folkgraph.workspace.workspace import Workspace

PARTS = {
    "compiled.py": "graphql-core's executor",
    "request_queue.py": "anyio's thread pool",
    "web_processes.py": "uvicorn's supervisor",
}
MEASURED = (SHAPES[0], SHAPES[2])
#: Each round connects anew, since how the clients are shared out between the processes is a matter of chance.
ROUNDS, SECONDS = 5, 0.8


def run(data: Path, scale: float) -> list[Comparison]:
    with tempfile.TemporaryDirectory() as scratch:
        publish_generated(Workspace(scratch), round(100_000 * scale))
        ours, *replaced = (_measure(scratch, part) for part in ("", *PARTS))
    return [
        Comparison(
            f"1,000 GraphQL requests {shape.name}, with {part}",
            PARTS[part],
            1000 / own.per_second,
            1000 / other.per_second,
            None,
            f"with {CLIENTS} clients, {own} against {other}",
        )
        for part, theirs in zip(PARTS, replaced, strict=True)
        for shape, own, other in zip(MEASURED, ours, theirs, strict=True)
    ]


def _measure(root: str, part: str) -> list[Load]:
    """For each shape, the round with the median rate."""
    loads = []
    with serving([sys.executable, "-m", __name__, root], {"REPLACED_PART": part}) as port:
        apply_load(port, MEASURED[-1].ours(), CLIENTS, 4)
        for shape in MEASURED:
            rounds = [apply_load(port, shape.ours(), CLIENTS, SECONDS) for _ in range(ROUNDS)]
            loads.append(sorted(rounds, key=lambda load: load.per_second)[ROUNDS // 2])
    return loads


def _by_graphql_core(_compiled: object, run: ExecutionContext):
    run.is_awaitable = lambda _: False
    return run.execute_operation(run.operation, None), []


def _by_uvicorn(ws: Workspace, host: str, listeners: list[socket.socket]) -> None:
    for spare in listeners[1:]:
        spare.close()
    quiet = {"log_level": "warning", "access_log": False, "proxy_headers": False, "server_header": False}
    config = uvicorn.Config(f"{__name__}:application", factory=True, workers=len(listeners), **quiet)
    Multiprocess(config, listeners[:1]).run()


def application() -> FastAPI:
    app = create_app(Workspace(sys.argv[1]))
    web_processes.collect_garbage_seldom()
    return app


match os.environ.get("REPLACED_PART"):
    case "compiled.py":
        execution.run_compiled = _by_graphql_core
    case "request_queue.py":
        RequestQueue.run = staticmethod(run_in_threadpool)
    case "web_processes.py":
        server.answer_requests = _by_uvicorn

if __name__ == "__main__":
    server.serve(Workspace(sys.argv[1]), "127.0.0.1", 0, False, lambda url, _: print(url, file=sys.stderr))
