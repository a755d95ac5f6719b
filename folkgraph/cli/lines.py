"""Standard input, for the commands that answer each line of it."""

import sys
from collections.abc import Iterator
from io import BufferedReader
from typing import cast

from folkgraph.schema.errors import FolkgraphError

_LONGEST_LINE = 2**20


def line_batches() -> Iterator[list[str]]:
    """The lines that have come so far, so that whoever waits for an answer gets it.

    Only a line feed ends a line.
    """
    stdin, started, done = cast(BufferedReader, sys.stdin.buffer), b"", 0
    while chunk := stdin.read1(_LONGEST_LINE) or (b"\n" if started else b""):
        lines = (started + chunk).split(b"\n")
        if len(lines[0]) > _LONGEST_LINE:
            raise FolkgraphError(f"line {done + 1:,} is longer than the limit of {_LONGEST_LINE >> 20} MiB")
        started = lines.pop()
        done += len(lines)
        yield [line.decode("utf-8-sig", "replace").rstrip("\r") for line in lines]
