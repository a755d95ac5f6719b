"""`corpus`: the graph as text to train on."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    say,
    show_progress,
    spare_sources,
)
from folkgraph.cli.filters import Where, with_claim_filters
from folkgraph.cli.training_options import Kind, KindOption, SeedOption
from folkgraph.schema.errors import FolkgraphError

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
    split: Annotated[Split, typer.Option(case_sensitive=False, help="About 80%, 10% and 10%.")] = Split.all,
    seed: SeedOption = 0,
    verbalizer: Annotated[
        str | None,
        typer.Option(help="Word SK with this model from `train verbalizer`, where it is faithful."),
    ] = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Write the claims (SK) or their statements (UK), in splits that share no cluster or sentence."""
    from folkgraph.training import names
    from folkgraph.training.data.corpus import Choice
    from folkgraph.training.data.corpus_file import format_of
    from folkgraph.training.data.corpus_formats import reworded, write_corpus
    from folkgraph.training.tasks.wording import word_with

    format_of(file)
    if verbalizer and kind != Kind.sk:
        raise FolkgraphError("--verbalizer words claims, so it goes with --kind sk")
    ws = open_workspace(workspace)
    spare_sources(ws, file)
    choice = Choice(ws, where, seed, split.value)
    batches, rejected = choice.batches(kind.value), {}
    if verbalizer:
        triples = [claim.triple for claim in choice.claims()]
        with show_progress() as progress:
            wording = word_with(names.any_model(ws, verbalizer), names.machine_of(ws), triples, progress)
        batches = reworded(batches, (sentence.text for sentence in wording.sentences))
        rejected = wording.rejected
    rows = write_corpus(file, batches)
    say(f"Wrote {rows:,} rows of graph {choice.graph.name} to {file}")
    for reason, count in rejected.items():
        say(f"{count:,} kept the rules' wording, since the model's {reason}")
    if json:
        print_json({"rows": rows, "graph": choice.graph.name, "rejected": rejected})
