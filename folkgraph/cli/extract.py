"""`extract`: the claims of any text, without a graph."""

import json

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    AlwaysJsonOption,
    WorkspaceOption,
    open_workspace,
    show_progress,
)
from folkgraph.cli.lines import line_batches

commands = typer.Typer()


@commands.command()
def extract(_: AlwaysJsonOption = True, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Print a JSON line for each line of standard input: its claims and mentions, or why it has none.

    A line is cleaned and read as `ingest` reads a post, with the workspace's entities and settings.
    """
    from folkgraph.extraction.reader import Reader

    with show_progress() as progress:
        reader = Reader(open_workspace(workspace).settings, progress)
        for lines in line_batches():
            for answer in reader.describe(lines):
                # Escaped to ASCII, since some readers also end a line at U+2028 and its like.
                print(json.dumps(answer), flush=True)
