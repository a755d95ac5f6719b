"""A curator's commands: `hide`, `restore` and `hidden`."""

from dataclasses import asdict, astuple
from typing import Annotated

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    WorkspaceOption,
    open_project,
    open_workspace,
    print_json,
    print_table,
    say,
)

commands = typer.Typer()

ClaimArgument = Annotated[str, typer.Argument(help="The id of the claim, or of any of its triples.")]


@commands.command()
def hide(
    claim: ClaimArgument,
    reason: Annotated[str, typer.Option(help="What is wrong with it.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Keep a wrong claim out of the graph, exports and corpora, through every rebuild."""
    with open_project(workspace) as project:
        hidden = project.hide(claim, reason)
    say(f"Hidden: “{hidden.text}”\nTo undo it: folkgraph restore {hidden.id}")
    if as_json:
        print_json(asdict(hidden))


@commands.command()
def restore(
    claim: ClaimArgument, workspace: WorkspaceOption = DEFAULT_WORKSPACE, as_json: JsonOption = False
) -> None:
    """Bring a hidden claim back, with its ratings."""
    with open_project(workspace) as project:
        restored = project.restore(claim)
    say(f"Restored: “{restored.text}”")
    if as_json:
        print_json(asdict(restored))


@commands.command()
def hidden(workspace: WorkspaceOption = DEFAULT_WORKSPACE, as_json: JsonOption = False) -> None:
    """List the hidden claims, with the reasons."""
    from folkgraph.rating.curation import hidden_claims

    claims = hidden_claims(open_workspace(workspace))
    if as_json:
        print_json([asdict(claim) for claim in claims])
    else:
        print_table(["id", "claim", "reason", "hidden (UTC)"], map(astuple, claims))
