"""Standard input, for the commands that answer each line of it."""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import typer

AlwaysJsonOption = Annotated[bool, typer.Option("--json", help="Accepted, but the output is always JSON.")]


def line_batches() -> Iterator[list[str]]:
    """Many lines at a time from a pipe, and one at a time from a person. Only a line feed ends a line."""
    while lines := list(islice(sys.stdin.buffer, 1 if sys.stdin.isatty() else 4096)):
        yield [line.decode("utf-8-sig", "replace").rstrip("\r\n") for line in lines]
