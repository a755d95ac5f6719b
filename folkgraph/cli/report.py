"""`folkgraph report`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    OverwriteOption,
    WorkspaceOption,
    open_project,
    print_json,
    say,
)
from folkgraph.cli.filters import with_claim_filters
from folkgraph.filters import Filters

commands = typer.Typer()


@commands.command()
@with_claim_filters
def report(
    file: Annotated[Path, typer.Argument(help="Ends in .html.")],
    filters: Filters,
    limit: Annotated[int, typer.Option(min=1, help="The most findings, and the most trends, to show.")] = 50,
    quotes: Annotated[bool, typer.Option("--quotes", help="Quote a few posts under each finding.")] = False,
    overwrite: OverwriteOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Write one page with the findings, map, trends, sources and methods of a study."""
    with open_project(workspace) as project:
        reported = project.report(file, limit=limit, quotes=quotes, overwrite=overwrite, **filters)
    if as_json:
        print_json({"file": file, **asdict(reported)})
    else:
        say(f"Wrote the report of graph {reported.graph} to {file}")
