"""Running folkgraph and its services as real processes."""

import os
import secrets
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

FOLKGRAPH = [sys.executable, "-m", "folkgraph"]


@contextmanager
def running(*command, env=None, **options):
    """A process that is killed, with all that it started, when the block ends."""
    environment = os.environ | (env or {})
    with subprocess.Popen(
        list(map(str, command)), env=environment, start_new_session=True, **options
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def eventually(condition, seconds=120):
    """The first true value of a condition."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return value


def free_port():
    """Below the ports that the system gives to clients, one of which could take it before its server does."""
    while True:
        port = 20_000 + secrets.randbelow(10_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
