"""The grid of StereoKG's table 5: base models, by the knowledge added to them, by labelled tables."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, PositiveInt

from folkgraph.models.download.hub import fetch
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.root import read_toml
from folkgraph.schema.settings.section import Section
from folkgraph.training import names
from folkgraph.training.data.corpus import Choice
from folkgraph.training.data.labelled import read_labelled
from folkgraph.training.options import Name, Options, Seed, Table
from folkgraph.training.runs.recipe import CLASSIFIER, MLM, SEEDS, Kind
from folkgraph.training.runs.run_folder import Record
from folkgraph.workspace.workspace import Workspace


class Experiment(Section):
    models: dict[Name, str] = Field({"BASE": MLM.model}, min_length=1)
    tables: dict[Name, Table] = Field(min_length=1)
    knowledge: list[Literal["none"] | Kind] = Field(["none", "uk", "sk"], min_length=1)
    where: dict[str, Any] | None = None  # a filter on the graph, as in GraphQL
    seeds: PositiveInt = SEEDS
    seed: Seed = 0
    mlm: Options = Options()
    classifier: Options = Options()


def read_experiment(path: Path) -> Experiment:
    """Its paths are relative to the file."""
    experiment = read_toml(path, Experiment)

    def placed(table: Table) -> Table:
        files = {name: path.parent / file.expanduser() for name, file in table if isinstance(file, Path)}
        return table.model_copy(update=files)

    tables = {name: placed(table) for name, table in experiment.tables.items()}
    return experiment.model_copy(
        update={"tables": tables, "models": names.located(path.parent, experiment.models)}
    )


def run_experiment(
    ws: Workspace, experiment: Experiment, output: Path, progress: Progress = silent
) -> Record:
    """The scores of each row ("BASE+SK") on each table. Every run resumes from a folder of its own."""
    from folkgraph.training.runs.run import labelled_as
    from folkgraph.training.tasks.classifier import train_classifiers
    from folkgraph.training.tasks.mlm import train_mlm

    # Whatever can be wrong with the file is found before the first hour of training.
    seed, machine = experiment.seed, names.machine_of(ws)
    bases = {name: names.any_model(ws, model) for name, model in experiment.models.items()}
    for base in bases.values():
        experiment.mlm.recipe(MLM, base, seed)
        experiment.classifier.recipe(CLASSIFIER, base, seed)
        fetch(base, "models", progress)
    kinds = [kind for kind in experiment.knowledge if kind != "none"]
    corpora = {kind: Choice(ws, experiment.where, seed).corpus(kind) for kind in kinds}
    tables = {
        name: read_labelled(table, ws.settings, seed, progress) for name, table in experiment.tables.items()
    }

    scores: Record = {}
    for name, base in bases.items():
        for kind in experiment.knowledge:
            row, model = name, base
            if kind != "none":
                row = f"{name}+{kind.upper()}"
                model = str(output.resolve() / row)
                recipe = experiment.mlm.recipe(MLM, base, seed)
                train_mlm(corpora[kind], recipe, Path(model), machine, labelled_as(row, progress))
            recipe = experiment.classifier.recipe(CLASSIFIER, model, seed)
            scores[row] = {
                table: train_classifiers(
                    data,
                    recipe,
                    experiment.seeds,
                    output / f"{row} on {table}",
                    machine,
                    labelled_as(f"{row} on {table}", progress),
                )
                for table, data in tables.items()
            }
    return scores
