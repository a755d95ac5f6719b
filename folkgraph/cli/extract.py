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
    """Print a JSON line for each line of standard input: its claims, or why it makes none.

    A line is cleaned and read as `ingest` reads a post, with the workspace's entities and settings.
    """
    from folkgraph.extraction.extractor import Extractor

    with show_progress() as progress:
        extractor = Extractor(open_workspace(workspace).settings, progress)
        for lines in line_batches():
            for line, reading in zip(lines, extractor.read_texts(lines), strict=True):
                claims = [
                    {
                        "entity": claim.triple.entity,
                        "subject": claim.triple.subject,
                        "predicate": claim.triple.predicate,
                        "object": claim.triple.object,
                        "negated": claim.triple.negated,
                        "statement": claim.statement,
                        "quantifier": claim.quantifier,
                        "mode": claim.mode,
                        "template": claim.template,
                    }
                    for claim in reading.claims
                ]
                # Escaped to ASCII, since some readers also end a line at U+2028 and its like.
                print(json.dumps({"text": line, "claims": claims, "dropped": reading.dropped}), flush=True)
