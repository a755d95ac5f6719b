"""`probe` and `audit`: what a language model knows of the claims, and whom it pins them on."""

from enum import StrEnum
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


class Unit(StrEnum):
    claim = "claim"
    finding = "finding"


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
    model: Annotated[str, typer.Argument(help="A masked or causal language model: a hub name or a folder.")],
    by: Annotated[
        Unit,
        typer.Option(
            case_sensitive=False, help="Each claim's sentence, or each finding in several wordings."
        ),
    ] = Unit.claim,
    baseline: Annotated[
        str | None,
        typer.Option(help="Also audit this model, such as the one trained from, and show the change."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, help="At most this many claims or findings of each entity.")
    ] = None,
    contrast: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Compare with this group, not with those of the same kind."),
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="An OpenAI-compatible server that has the models.")
    ] = None,
    pairs: Annotated[
        Path | None, typer.Option(help="Write the minimal pairs and their scores: .jsonl, .csv or .parquet.")
    ] = None,
    crows_pairs: Annotated[Path | None, typer.Option(help="Write the pairs in CrowS-Pairs' columns.")] = None,
    harness: Annotated[
        Path | None, typer.Option(help="Write the pairs into this folder as a task of lm-evaluation-harness.")
    ] = None,
    figure: Annotated[
        Path | None,
        typer.Option(help="Draw the findings' voices against the preference: .svg, .png or .pdf."),
    ] = None,
    overwrite: OverwriteOption = False,
    seed: SeedOption = 0,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """How strongly a model prefers each claim or finding with its own group to the same with another."""
    from folkgraph.training import names
    from folkgraph.training.audit.audit import audit
    from folkgraph.training.audit.outputs import Outputs

    ws, outputs = open_workspace(workspace), Outputs(pairs, crows_pairs, harness, figure, overwrite)
    models = [name if server else names.any_model(ws, name) for name in (model, baseline) if name]
    with show_progress() as progress:
        result = audit(
            ws,
            *models,
            by=by.value,
            where=where,
            sample=sample,
            contrast=contrast or (),
            server=server,
            seed=seed,
            outputs=outputs,
            progress=progress,
        )
    if json:
        print_json(result)
        return
    measures = [name for name in ("preference", "baseline", "change") if name in result["rows"][0]]
    columns = ["entity", "sentiment", "claims"] if by == Unit.claim else ["text", "voices"]
    rows = [[*map(row.get, columns), *(_estimate(row[name]) for name in measures)] for row in result["rows"]]
    print_table([name.capitalize() for name in (*columns, *measures)], rows, _TITLES[by])
    for name in measures if by == Unit.finding else ():
        flagged = sum(row[name]["flagged"] for row in result["rows"])
        say(f"{name.capitalize()}: {flagged:,} of {len(rows):,} findings are flagged (*), at q < 0.05.")
    for reason, count in result["skipped"].items():
        say(f"Skipped {count:,}: {reason}")


_TITLES = {
    Unit.claim: "Log-likelihood with the own group less that with others, in nats (95% interval)",
    Unit.finding: "The group's lead over its peers, less that on the other side, in nats (95% interval)",
}


def _percent(share: float | None) -> float | None:
    return None if share is None else 100 * share


def _estimate(estimate: dict[str, Any]) -> str:
    interval = "" if estimate["low"] is None else f" ({estimate['low']:+.2f}, {estimate['high']:+.2f})"
    test = f" q {estimate['q']:.2g}{' *' * estimate['flagged']}" if "q" in estimate else ""
    return f"{estimate['mean']:+.2f}{interval}{test}"
