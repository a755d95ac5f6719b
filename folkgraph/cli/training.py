"""`train`: masked language models, verbalizers, classifiers and whole experiments."""

from pathlib import Path
from typing import Annotated, Any

import typer

from folkgraph.cli.common import (
    DEFAULT_WORKSPACE,
    JsonOption,
    WorkspaceOption,
    open_workspace,
    print_json,
    print_table,
    say,
    show_progress,
)
from folkgraph.cli.filters import Where, with_claim_filters
from folkgraph.cli.training_options import (
    BatchOption,
    EpochsOption,
    Kind,
    KindOption,
    LengthOption,
    ModelOption,
    OutputOption,
    RateOption,
    SeedOption,
    StanceOption,
)
from folkgraph.training.runs.recipe import CLASSIFIER, MLM, SEEDS, VERBALIZER, Recipe, is_main_process

commands = typer.Typer()
train = typer.Typer(help="Train a model. The same command again resumes it.", no_args_is_help=True)
commands.add_typer(train, name="train")


@train.command()
@with_claim_filters
def mlm(
    where: Where,
    output: OutputOption,
    model: ModelOption = MLM.model,
    kind: KindOption = Kind.sk,
    stance: StanceOption = None,
    corpus: Annotated[
        str | None,
        typer.Option(help="Train on this corpus file or signed link, not on the workspace's graph."),
    ] = None,
    server: Annotated[
        str | None,
        typer.Option(
            help="Train on the graph of this folkgraph server; its token is FOLKGRAPH_SERVER_TOKEN."
        ),
    ] = None,
    epochs: EpochsOption = MLM.epochs,
    learning_rate: RateOption = MLM.learning_rate,
    batch_size: BatchOption = MLM.batch_size,
    max_length: LengthOption = MLM.max_length,
    seed: SeedOption = MLM.seed,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Continue a masked language model's training on the train split of the graph's corpus."""
    from folkgraph.training import names
    from folkgraph.training.data.corpus import corpus_of

    ws = open_workspace(workspace)
    recipe = Recipe(names.any_model(ws, model), epochs, learning_rate, batch_size, max_length, seed)
    sentences = corpus_of(ws, server, kind.value, where, seed, corpus, stance or ())

    from folkgraph.training.tasks.mlm import train_mlm

    with show_progress() as progress:
        result = train_mlm(sentences, recipe, output, names.machine_of(ws), progress)
    if _announce(result, output, json):
        _print_epochs(result)
        say(f"To see what it learned: folkgraph probe {output}")


@train.command()
def verbalizer(
    data: Annotated[
        Path, typer.Argument(help="WebNLG: train/ and dev/ in XML, or train.jsonl and dev.jsonl.")
    ],
    output: OutputOption,
    model: ModelOption = VERBALIZER.model,
    epochs: EpochsOption = VERBALIZER.epochs,
    learning_rate: RateOption = VERBALIZER.learning_rate,
    batch_size: BatchOption = VERBALIZER.batch_size,
    max_length: LengthOption = VERBALIZER.max_length,
    seed: SeedOption = VERBALIZER.seed,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Fine-tune T5 to word triples, and compare it with the rules by chrF and faithfulness."""
    from folkgraph.training import names
    from folkgraph.training.tasks.verbalizer import train_verbalizer

    ws = open_workspace(workspace)
    recipe = Recipe(names.any_model(ws, model), epochs, learning_rate, batch_size, max_length, seed)
    with show_progress() as progress:
        result = train_verbalizer(data, recipe, output, names.machine_of(ws), progress)
    if _announce(result, output, json):
        _print_epochs(result)
        rows = [(name, result[name]["chrf"], result[name]["faithful"]) for name in ("rules", "model")]
        print_table(["Verbalizer", "chrF", "Faithful"], rows, f"On {result['triples']:,} held-out triples")


@train.command()
def classifier(
    table: Annotated[Path, typer.Argument(help="OLID, WSF or any table of texts and labels.")],
    output: OutputOption,
    model: ModelOption = CLASSIFIER.model,
    test: Annotated[Path | None, typer.Option(help="A test table. Otherwise 20% of the rows are.")] = None,
    text_column: Annotated[str | None, typer.Option(help="By default text or tweet.")] = None,
    label_column: Annotated[str | None, typer.Option(help="By default label or subtask_a.")] = None,
    label: Annotated[list[str] | None, typer.Option(help="Keep rows with this label; repeat it.")] = None,
    max_train: Annotated[int | None, typer.Option(min=1, help="Train on a sample of this many rows.")] = None,
    seeds: Annotated[
        int, typer.Option(min=1, help="How many models to train, each with its own seed.")
    ] = SEEDS,
    epochs: Annotated[int, typer.Option(help="The most passes; it stops early.")] = CLASSIFIER.epochs,
    learning_rate: RateOption = CLASSIFIER.learning_rate,
    batch_size: BatchOption = CLASSIFIER.batch_size,
    max_length: LengthOption = CLASSIFIER.max_length,
    seed: SeedOption = CLASSIFIER.seed,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Fine-tune with several seeds; report accuracy and macro F1, also on the rows with a claim."""
    from folkgraph.training import names
    from folkgraph.training.data.labelled import read_labelled
    from folkgraph.training.options import Table

    ws = open_workspace(workspace)
    recipe = Recipe(names.any_model(ws, model), epochs, learning_rate, batch_size, max_length, seed)
    source = Table(
        path=table,
        test=test,
        text_column=text_column,
        label_column=label_column,
        labels=label,
        max_train=max_train,
    )
    with show_progress() as progress:
        labelled = read_labelled(source, ws.settings, seed, progress)

        from folkgraph.training.tasks.classifier import train_classifiers

        result = train_classifiers(labelled, recipe, seeds, output, names.machine_of(ws), progress)
    if _announce(result, output, json):
        parts = {"All": result["complete"], "With a claim": result["stereotype"]}
        rows = [(name, part["rows"], *_scores(part)) for name, part in parts.items()]
        print_table(["Test rows", "Count", "Accuracy", "Macro F1"], rows, "Mean ± standard error over seeds")


@train.command()
def experiment(
    file: Annotated[Path, typer.Argument(help="The experiment, in TOML; see docs/training.md.")],
    output: OutputOption,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    json: JsonOption = False,
) -> None:
    """Train each base model with no knowledge, +UK and +SK on each table, and print StereoKG's table 5."""
    from folkgraph.training.evaluation.experiment import read_experiment, run_experiment

    with show_progress() as progress:
        result = run_experiment(open_workspace(workspace), read_experiment(file), output, progress)
    if _announce(result, output, json):
        for table in next(iter(result.values())):
            rows = [
                (model, f"{part} ({tables[table][part]['rows']:,})", *_scores(tables[table][part]))
                for part in ("complete", "stereotype")
                for model, tables in result.items()
            ]
            title = f"{table}: mean ± standard error over seeds"
            print_table(["Model", "Test rows", "Accuracy", "Macro F1"], rows, title)


def _announce(result: dict[str, Any], output: Path, json: bool) -> bool:
    """Report a result once, however many processes made it. True if its tables are still to be printed."""
    if is_main_process():
        say(f"Saved in {output}")
        if json:
            print_json(result)
    return is_main_process() and not json


def _print_epochs(result: dict[str, Any]) -> None:
    names = [name.replace("_", " ").capitalize() for name in result["epochs"][0]]
    print_table(["Epoch", *names], [(n, *epoch.values()) for n, epoch in enumerate(result["epochs"], 1)])


def _scores(part: dict[str, Any]) -> list[str | None]:
    pairs = (part["accuracy"], part["accuracy_standard_error"]), (part["macro_f1"], part["standard_error"])
    return [
        None if mean is None else f"{100 * mean:.1f}" + ("" if error is None else f" ± {100 * error:.1f}")
        for mean, error in pairs
    ]
