"""Training as queued jobs: what a request may ask for, and doing it in a worker.

A request holds names, never paths or addresses. They are looked up when it is submitted, to refuse it early,
and again when it runs. Nothing here imports torch before then, since the server imports this module.
"""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, PositiveInt

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress
from folkgraph.schema.records import Stance
from folkgraph.schema.settings.section import Section
from folkgraph.training import names
from folkgraph.training.options import Name, Options, Seed, Table
from folkgraph.training.runs.recipe import CLASSIFIER, MLM, SEEDS, VERBALIZER, Kind, Recipe
from folkgraph.training.runs.run_folder import Record
from folkgraph.workspace.workspace import Workspace

Work = Callable[[Progress], Record]
Where = Annotated[dict[str, Any] | None, Field(description="A ClaimWhere that chooses the claims.")]
Output = Annotated[Name, Field(description="The name of the result, under `models/` in the workspace.")]


class Request(Section):
    job: ClassVar[str]

    def prepare(self, ws: Workspace) -> Work:
        """Check the request against the workspace, and return its work."""
        raise NotImplementedError


class Training(Request, Options):
    usual: ClassVar[Recipe]
    output: Output
    model: str = "roberta-base"
    seed: Seed = 0

    def checked_recipe(self, ws: Workspace) -> Recipe:
        names.free_name(ws, self.output)
        return self.recipe(self.usual, names.resolve(ws, "model", self.model), self.seed)


class Mlm(Training):
    """As `folkgraph train mlm`."""

    job, usual = "mlm", MLM
    kind: Kind = "sk"
    stance: list[Stance] = Field([])
    where: Where = None
    server: str | None = None
    """Take the corpus from this one of `training.servers`."""

    def prepare(self, ws: Workspace) -> Work:
        recipe, servers = self.checked_recipe(ws), ws.settings.training.servers
        server = self.server and names.configured("server", self.server, servers, "servers")

        def work(progress: Progress) -> Record:
            from folkgraph.training.data.corpus import corpus_of
            from folkgraph.training.tasks.mlm import train_mlm

            corpus = corpus_of(ws, server, self.kind, self.where, self.seed, stances=self.stance)
            return train_mlm(
                corpus, recipe, names.output_folder(ws, self.output), names.machine_of(ws), progress
            )

        return work


class Verbalizer(Training):
    """As `folkgraph train verbalizer`."""

    job, usual = "verbalizer", VERBALIZER
    model: str = "t5-base"
    data: str
    """A WebNLG folder among `training.data`."""

    def prepare(self, ws: Workspace) -> Work:
        recipe, folder = self.checked_recipe(ws), names.data_path(ws, self.data)

        def work(progress: Progress) -> Record:
            from folkgraph.training.tasks.verbalizer import train_verbalizer

            output = names.output_folder(ws, self.output)
            return train_verbalizer(folder, recipe, output, names.machine_of(ws), progress)

        return work


class Classifier(Training):
    """As `folkgraph train classifier`."""

    job, usual = "classifier", CLASSIFIER
    data: str
    """A labelled table among `training.data`; `test` may name another."""
    test: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    labels: list[str] | None = None
    max_train: PositiveInt | None = None
    seeds: int = Field(SEEDS, ge=1, le=100)

    def prepare(self, ws: Workspace) -> Work:
        recipe = self.checked_recipe(ws)
        files = {"path": names.data_path(ws, self.data), "test": self.test and names.data_path(ws, self.test)}
        table = Table.model_validate(self.model_dump(include=set(Table.model_fields)) | files)

        def work(progress: Progress) -> Record:
            from folkgraph.training.data.labelled import read_labelled
            from folkgraph.training.tasks.classifier import train_classifiers

            data, output = (
                read_labelled(table, ws.settings, self.seed, progress),
                names.output_folder(ws, self.output),
            )
            return train_classifiers(data, recipe, self.seeds, output, names.machine_of(ws), progress)

        return work


class Experiment(Request):
    """As `folkgraph train experiment`."""

    job = "experiment"
    output: Output
    data: str
    """An experiment file among `training.data`."""

    def prepare(self, ws: Workspace) -> Work:
        file = names.data_path(ws, self.data)

        def work(progress: Progress) -> Record:
            from folkgraph.training.evaluation.experiment import read_experiment, run_experiment

            return run_experiment(ws, read_experiment(file), names.output_folder(ws, self.output), progress)

        return work


class Probe(Request):
    """As `folkgraph probe`."""

    job = "probe"
    model: str
    where: Where = None
    seed: Seed | None = None

    def prepare(self, ws: Workspace) -> Work:
        model = names.resolve(ws, "model", self.model)

        def work(progress: Progress) -> Record:
            from folkgraph.training.evaluation.probe import probe

            return probe(ws, model, self.where, self.seed, progress)

        return work


class Audit(Request):
    """As `folkgraph audit`."""

    job = "audit"
    model: str
    baseline: str | None = None
    by: Literal["claim", "finding"] = "claim"
    where: Where = None
    sample: PositiveInt | None = None
    contrast: list[str] = Field([])
    """Groups to compare with, in place of those of the same kind."""
    on_server: bool = False
    """Whether the models are those of `llm.server`."""
    seed: Seed = 0

    def prepare(self, ws: Workspace) -> Work:
        server = ws.settings.llm.server if self.on_server else None
        if self.on_server and not server:
            raise FolkgraphError("`on_server` needs the setting `llm.server`")
        models = [name for name in (self.model, self.baseline) if name is not None]
        models = models if server else [names.resolve(ws, "model", name) for name in models]
        choices = self.model_dump(include={"by", "where", "sample", "contrast", "seed"})

        def work(progress: Progress) -> Record:
            from folkgraph.training.audit.audit import audit

            return audit(ws, *models, server=server, progress=progress, **choices)

        return work


REQUESTS: dict[str, type[Request]] = {
    request.job: request for request in (Mlm, Verbalizer, Classifier, Experiment, Probe, Audit)
}


def run(ws: Workspace, kind: str, arguments: dict[str, Any], progress: Progress) -> Record:
    return REQUESTS[kind].model_validate(arguments).prepare(ws)(progress)
