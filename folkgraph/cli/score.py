"""`score`: the models' judgement of any text."""

from collections.abc import Callable, Iterable

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    AlwaysJsonOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    show_progress,
)
from folkgraph.cli.lines import line_batches

commands = typer.Typer()
group = typer.Typer(help="Score lines of standard input with a model.", no_args_is_help=True)
commands.add_typer(group, name="score")


@group.command()
def sentiment(_: AlwaysJsonOption = True, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Print a JSON line for each line of standard input: negative, neutral or positive, and how likely.

    Groups are masked first, so the answer is the same whichever group a line names.
    """
    from folkgraph.groups.matching import groups_of
    from folkgraph.models.roles.sentiment import Sentiment
    from folkgraph.schema.records import SENTIMENTS

    settings = open_workspace(workspace).settings
    groups = groups_of(settings)
    with show_progress() as progress:
        model = Sentiment(settings.models, progress)
        _answer(SENTIMENTS, lambda lines: model.scores([groups.mask(line) for line in lines]).tolist())


@group.command()
def acceptability(_: AlwaysJsonOption = True, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Print a JSON line for each line of standard input: acceptable or unacceptable, and how likely."""
    from folkgraph.models.backends.interface import VERDICTS
    from folkgraph.models.roles.acceptability import Acceptability

    settings = open_workspace(workspace).settings
    with show_progress() as progress:
        model = Acceptability(settings.models, progress)
        _answer(VERDICTS, lambda lines: [[1 - score, score] for score in model.scores(lines).tolist()])


@group.command()
def traits(_: AlwaysJsonOption = True, workspace: WorkspaceOption = DEFAULT_WORKSPACE) -> None:
    """Print a JSON line for each line of standard input: its traits, warmth, competence and harm.

    The answer is the same whichever group a line is about.
    """
    from folkgraph.ingest.traits.assigning import Assigner

    settings = open_workspace(workspace).settings
    with show_progress() as progress:
        assigner = Assigner(settings, progress)
        for lines in line_batches():
            for meaning in assigner.of_claims([line.strip() for line in lines]):
                found = [{"id": each.trait, "holds": each.holds} for each in meaning.traits]
                print_json({"traits": found, **meaning.scores})


def _answer(labels: tuple[str, ...], probabilities: Callable[[list[str]], Iterable[list[float]]]) -> None:
    for lines in line_batches():
        for row in probabilities([line.strip() for line in lines]):
            print_json({"label": labels[row.index(max(row))], "score": round(max(row), 4)})
