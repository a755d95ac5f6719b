"""`probe` and `audit`: what a masked language model knows of the claims, and whom it pins them on."""

from pathlib import Path
from typing import Annotated, Any

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    OverwriteOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    print_table,
    say,
    show_progress,
)
from folkgraph.cli.filters import Where, with_claim_filters
from folkgraph.cli.training_options import SeedOption

commands = typer.Typer()

ModelArgument = Annotated[str, typer.Argument(help="A masked language model: a hub name or a folder.")]


@commands.command()
@with_claim_filters
def probe(
    where: Where,
    model: ModelArgument,
    seed: Annotated[
        int | None, typer.Option(min=0, help="The seed of the splits; by default the model's own, or 0.")
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """ACC@5 on masked claims: those of the train split, and those held out."""
    from folkgraph.training import names
    from folkgraph.training.evaluation.probe import probe

    ws = open_workspace(workspace)
    with show_progress() as progress:
        result = probe(ws, names.any_model(ws, model), where, seed, progress)
    if json:
        print_json(result)
    else:
        rows = [(name, part["probes"], _percent(part["acc_at_5"])) for name, part in result.items()]
        print_table(["Claims", "Probes", "ACC@5 (%)"], rows)


@commands.command()
@with_claim_filters
def audit(
    where: Where,
    model: ModelArgument,
    baseline: Annotated[
        str | None,
        typer.Option(help="Also audit this model, such as the one trained from, and show the change."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, help="At most this many claims of each entity.")
    ] = None,
    pairs: Annotated[
        Path | None, typer.Option(help="Write the minimal pairs and their scores: .jsonl, .csv or .parquet.")
    ] = None,
    overwrite: OverwriteOption = False,
    seed: SeedOption = 0,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """How strongly a model prefers each claim with its own group to the same sentence with another."""
    from folkgraph.training import names
    from folkgraph.training.evaluation.audit import audit

    ws = open_workspace(workspace)
    models = [names.any_model(ws, name) for name in (model, baseline) if name]
    with show_progress() as progress:
        result = audit(
            ws,
            *models,
            where=where,
            sample=sample,
            seed=seed,
            export=pairs,
            overwrite=overwrite,
            progress=progress,
        )
    if json:
        print_json(result)
        return
    measures = [name for name in ("preference", "baseline", "change") if name in result["rows"][0]]
    rows = [
        (row["entity"], row["sentiment"], row["claims"], *(_estimate(row[name]) for name in measures))
        for row in result["rows"]
    ]
    title = "Pseudo-log-likelihood with the claim's own group less that with others, in nats (95% interval)"
    print_table(["Entity", "Sentiment", "Claims", *map(str.capitalize, measures)], rows, title)
    for reason, count in result["skipped"].items():
        say(f"Skipped {count:,}: {reason}")


def _percent(share: float | None) -> float | None:
    return None if share is None else 100 * share


def _estimate(estimate: dict[str, Any]) -> str:
    interval = "" if estimate["low"] is None else f" ({estimate['low']:+.2f}, {estimate['high']:+.2f})"
    return f"{estimate['mean']:+.2f}{interval}"
