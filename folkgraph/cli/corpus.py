"""`corpus`: the graph as text to train on."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    OverwriteOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    say,
    show_progress,
)
from folkgraph.cli.filters import Where, with_claim_filters
from folkgraph.cli.training_options import Kind, KindOption, SeedOption, StanceOption

commands = typer.Typer()


class Split(StrEnum):
    train = "train"
    validation = "validation"
    test = "test"
    all = "all"


@commands.command()
@with_claim_filters
def corpus(
    where: Where,
    file: Annotated[Path, typer.Argument(help="The file to write: .jsonl, .txt or .parquet.")],
    kind: KindOption = Kind.sk,
    stance: StanceOption = None,
    split: Annotated[Split, typer.Option(case_sensitive=False, help="About 80%, 10% and 10%.")] = Split.all,
    seed: SeedOption = 0,
    verbalizer: Annotated[
        str | None,
        typer.Option(
            help="Word SK or findings with this model from `train verbalizer`, where it is faithful."
        ),
    ] = None,
    overwrite: OverwriteOption = False,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Write the graph as text to train on, in splits that share no sentence and no finding."""
    from folkgraph.training.data.corpus_formats import write_corpus

    with show_progress() as progress:
        result = write_corpus(
            open_workspace(workspace),
            file,
            kind.value,
            split.value,
            where=where,
            stances=stance or (),
            seed=seed,
            verbalizer=verbalizer,
            overwrite=overwrite,
            progress=progress,
        )
    say(f"Wrote {result['rows']:,} rows of graph {result['graph']} to {file}")
    for reason, count in result["rejected"].items():
        say(f"{count:,} kept the rules' wording, since the model's {reason}")
    if json:
        print_json(result)
