"""`folkgraph findings` and `folkgraph trends`."""

from dataclasses import asdict
from typing import Annotated

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    WorkspaceOption,
    open_project,
    print_json,
    print_table,
    say,
)
from folkgraph.cli.filters import with_claim_filters
from folkgraph.filters import Filters

commands = typer.Typer()

LimitOption = Annotated[int, typer.Option("--limit", "-n", min=0, help="How many to list; 0 for all.")]

_COUNTS = ("voices", "against", "mentions", "posts", "z", "q")


@commands.command()
@with_claim_filters
def findings(
    filters: Filters,
    limit: LimitOption = 20,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List what is said of each group, with the voices for and against, that of the most voices first."""
    with open_project(workspace) as project:
        found = project.list_findings(filters)
    rows = found.slice(0, limit or None).to_pylist()
    if as_json:
        print_json(rows)
    elif rows:
        print_table([*_COUNTS, "finding"], ([row[name] for name in (*_COUNTS, "text")] for row in rows))
        say(f"{len(rows):,} of {len(found):,} findings, as said online: many are false or offensive.")
    else:
        say("No finding passes these filters.")


@commands.command()
@with_claim_filters
def trends(
    filters: Filters,
    rising: Annotated[
        bool | None, typer.Option("--rising/--falling", help="Only what rises, or only what falls.")
    ] = None,
    limit: LimitOption = 20,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
) -> None:
    """List the findings whose rate changes within communities, the surest first."""
    with open_project(workspace) as project:
        found = project.list_trends(None if rising is None else "rising" if rising else "falling", filters)
    shown = found[: limit or None]
    if as_json:
        print_json([asdict(trend) for trend in shown])
    elif shown:
        print_table(
            ["change a year", "from", "to", "q", "voices", "finding"],
            ([trend.change, *trend.interval, trend.q, trend.voices, trend.text] for trend in shown),
        )
        sure = sum(trend.q <= 0.05 for trend in found)
        say(f"{sure:,} of the {len(found):,} findings tested have q ≤ 0.05. The others may be chance.")
    else:
        say("No finding has five dated voices in communities that were read in two months or more.")
