"""`splits triviality`, `sample` and `report`: studies of what is unexpected."""

from pathlib import Path
from typing import Annotated

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    OverwriteOption,
    WorkspaceOption,
    print_json,
    print_table,
    say,
)
from folkgraph.cli.sandbox.shared import MaxQ, Plot, open_sandbox, print_frame, records
from folkgraph.schema.rubrics import RaterKind

commands = typer.Typer()


@commands.command()
def triviality(
    max_q: MaxQ = 0.05,
    plot: Plot = None,
    overwrite: OverwriteOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Show how lift goes with triviality, and how trivial each source's and prompt's hypotheses are."""
    with open_sandbox(workspace) as sandbox:
        found = sandbox.triviality(max_q)
    if plot:
        from folkgraph.splits import plots

        plots.save(plots.triviality_by_source(sandbox.results()), plot, overwrite)
    if as_json:
        print_json({name: records(frame) for name, frame in vars(found).items()})
        return
    print_frame(found.correlations, "Lift against triviality")
    print_frame(found.sources, "Triviality by source and prompt")
    say("Trivialities are comparable only between hypotheses about the same demographics.")


@commands.command()
def sample(
    sheet: Annotated[Path | None, typer.Argument(help="A sheet to write, for raters without a link.")] = None,
    size: Annotated[int, typer.Option(min=1, help="The number of hypotheses.")] = 500,
    max_q: MaxQ = 0.05,
    seed: Annotated[int, typer.Option(min=0, max=2**63 - 1, help="Chooses the sample.")] = 0,
    overwrite: OverwriteOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Draw supported hypotheses into a rating study of how unexpected they are."""
    with open_sandbox(workspace) as sandbox:
        study, drawn = sandbox.sample(sheet, size, max_q, seed, overwrite)
    if as_json:
        print_json({"study": study.number, "hypotheses": drawn, "items": len(study.items)})
    say(f"Study {study.number} has {drawn:,} hypotheses. {study.rubric.scales[0].prompt}.")
    say("Collect ratings with `folkgraph rate link` or `rate import`; then run `folkgraph splits report`.")


@commands.command()
def report(
    study: Annotated[
        int | None, typer.Option(show_default="the last rated", help="The study's number.")
    ] = None,
    kind: Annotated[
        RaterKind | None, typer.Option(show_default="person", help="Whose ratings to use.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Report on unexpectedness: agreement, the correlation with triviality, and the effort saved."""
    with open_sandbox(workspace) as sandbox:
        found = sandbox.unexpectedness(study, kind)
    figures = {"study": found.study, "kind": found.kind, "hypotheses": len(found.hypotheses)}
    figures["promising"] = int(found.hypotheses["promising"].sum())
    figures |= {name: getattr(found, name) for name in ("icc", "spearman", "spearman_p_value")}
    if as_json:
        print_json(figures | {"effort": records(found.effort)})
        return
    print_table(
        ["Study", "Raters", "Rated", "Promising", "ICC(2,k)", "Spearman", "p"], [list(figures.values())]
    )
    print_frame(found.effort, "Inspecting only the least trivial share")
