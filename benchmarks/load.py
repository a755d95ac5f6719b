"""A server, and clients that keep it busy. They speak bare HTTP, since they share its machine."""

import asyncio
import itertools
import os
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import uvloop

_HEAD = b"POST /graphql HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
_HEAD += b"Content-Length: %d\r\n\r\n"
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Load:
    per_second: float
    p99: float  # in seconds

    def __str__(self) -> str:
        return f"{self.per_second:,.0f} a second and p99 {1000 * self.p99:,.0f} ms"


@contextmanager
def serving(command: list[str], environment: dict[str, str] | None = None) -> Iterator[int]:
    """The port of a server that prints its address first."""
    with subprocess.Popen(
        command, env=os.environ | (environment or {}), stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            line = process.stderr.readline() if process.stderr else ""
            if not (port := re.search(r"127\.0\.0\.1:(\d+)", line)):
                raise RuntimeError(f"{command[0]} did not start: {line}")
            yield int(port[1])
        finally:
            process.terminate()


def apply_load(port: int, bodies: Sequence[bytes], clients: int, seconds: float) -> Load:
    """Each client posts the next GraphQL request as soon as it has the answer to its last."""
    requests = itertools.cycle([_HEAD % len(body) + body for body in bodies])

    async def all_clients() -> list[list[float]]:
        return await asyncio.gather(*(_client(port, requests, start + seconds) for _ in range(clients)))

    start = time.perf_counter()
    waits = sorted(itertools.chain.from_iterable(uvloop.run(all_clients())))
    return Load(len(waits) / (time.perf_counter() - start), waits[int(0.99 * len(waits))])


async def _client(port: int, requests: Iterator[bytes], end: float) -> list[float]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    waits = []
    while (sent := time.perf_counter()) < end:
        writer.write(next(requests))
        length = _LENGTH.search(await reader.readuntil(b"\r\n\r\n"))
        body = await reader.readexactly(int(length[1])) if length else b""
        if not body.startswith(b'{"data":{') or b'"errors"' in body:
            raise RuntimeError(f"a request failed: {body[:300]!r}")
        waits.append(time.perf_counter() - sent)
    writer.close()
    return waits
