"""A researcher's own traits and corrections: `traits list`, `add`, `remove`, `correct` and `corrections`."""

from dataclasses import asdict, astuple
from typing import Annotated, Literal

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

commands = typer.Typer()
group = typer.Typer(help="List traits, add your own, and correct assignments.", no_args_is_help=True)
commands.add_typer(group, name="traits")

_SIDES = {"holds": True, "denied": False, "neither": None}


@group.command("list")
def list_(
    origin: Annotated[
        Literal["catalogue", "emergent", "own"] | None, typer.Option(help="Only the traits from there.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """List the catalogue's traits, your own, and those that have emerged from the claims."""
    with open_project(workspace) as project:
        traits = [trait for trait in project.traits.all() if origin in (None, trait.origin)]
    if as_json:
        print_json([asdict(trait) for trait in traits])
    else:
        print_table(["id", "facet", "origin", "says", "denies"], map(astuple, traits))


@group.command()
def add(
    says: Annotated[str, typer.Argument(help='What is said of a group, such as "queue patiently".')],
    example: Annotated[list[str] | None, typer.Option(help="Another way to say it. May be repeated.")] = None,
    opposite: Annotated[list[str] | None, typer.Option(help="A way to deny it. May be repeated.")] = None,
    denies: Annotated[str | None, typer.Option(help="The other side; by default, its negation.")] = None,
    facet: Annotated[str | None, typer.Option(help="Such as customs or ability; by default, other.")] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Add a trait of your own, or define it anew, and find the claims that express it."""
    with open_project(workspace, long_work=True) as project:
        trait = project.traits.add(says, example or (), opposite or (), denies, facet)
    say(f"Added the trait {trait.id}: “{trait.says}”, against “{trait.denies}”.")
    if as_json:
        print_json(asdict(trait))


@group.command()
def remove(
    trait: Annotated[str, typer.Argument(help="Its id.")],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Remove a trait of your own, with its findings and corrections."""
    with open_project(workspace, long_work=True) as project:
        project.traits.remove(trait)
    say(f"Removed the trait {trait}.")
    if as_json:
        print_json({"id": trait})


@group.command()
def correct(
    claim: Annotated[str, typer.Argument(help="The id of a claim, of any of its triples, or of a mention.")],
    trait: Annotated[str, typer.Argument(help="The trait's id.")],
    side: Annotated[
        Literal["holds", "denied", "neither", "undo"],
        typer.Argument(help="Whether it says the trait, its other side, or neither; undo ends a correction."),
    ],
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Say whether a claim expresses a trait. It holds through every rebuild."""
    with open_project(workspace) as project:
        if side == "undo":
            project.traits.undo_correction(claim, trait)
        else:
            project.traits.correct(claim, trait, _SIDES[side])
    say(
        "Undone."
        if side == "undo"
        else f"Corrected. To undo it: folkgraph traits correct {claim} {trait} undo"
    )
    if as_json:
        print_json({"claim": claim, "trait": trait, "side": side})


@group.command()
def corrections(workspace: WorkspaceOption = DEFAULT_WORKSPACE, as_json: JsonOption = False) -> None:
    """List your corrections, the newest first."""
    with open_project(workspace) as project:
        made = project.traits.corrections()
    if as_json:
        print_json([asdict(correction) for correction in made])
    else:
        names = {holds: name for name, holds in _SIDES.items()}
        rows = ((each.claim, each.text, each.trait, names[each.holds]) for each in made)
        print_table(["claim", "text", "trait", "side"], rows)
