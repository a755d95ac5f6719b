"""From the names in requests and commands to the models, files and servers that the owner has set up."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, TypeVar

from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.training.runs.recipe import Machine
from folkgraph.training.runs.run_folder import read_record
from folkgraph.training.tasks.wording import RULES
from folkgraph.workspace.workspace import Workspace

T = TypeVar("T")


def machine_of(ws: Workspace) -> Machine:
    models = ws.settings.models
    return Machine(models.device, models.precision, ws.settings.training.checkpoint_seconds)


def output_folder(ws: Workspace, name: str) -> Path:
    """Where a job leaves its model."""
    return ws.root / "models" / name


def models(ws: Workspace) -> dict[str, str]:
    """What a job may start from, probe or audit."""
    return _trained(ws, "mlm", "verbalizer") | located(ws.root, ws.settings.training.models)


def verbalizers(ws: Workspace) -> dict[str, str]:
    return _trained(ws, "verbalizer") | located(ws.root, ws.settings.training.verbalizers)


def free_name(ws: Workspace, name: str) -> Path:
    """The folder for a job's output, whose name must not stand for another model already."""
    training, folder = ws.settings.training, output_folder(ws, name)
    for named in (training.models, training.verbalizers, {RULES: RULES}):
        if name in named and located(ws.root, named)[name] != str(folder.resolve()):
            raise FolkgraphError(
                f"{name!r} already names another model, so a trained one cannot go by it: choose another "
                f"output, or rename the folder models/{name} in the workspace"
            )
    return folder


def resolve(ws: Workspace, kind: Literal["model", "verbalizer"], name: str) -> str:
    """For a request: the model with this name, which must be the only one."""
    if name in _trained(ws, "mlm", "verbalizer"):
        free_name(ws, name)
    known = models(ws) if kind == "model" else {RULES: RULES} | verbalizers(ws)
    return configured(kind, name, known, f"{kind}s")


def data_path(ws: Workspace, name: str) -> Path:
    return ws.root / configured("data", name, ws.settings.training.data, "data").expanduser()


def configured(kind: str, name: str, known: Mapping[str, T], setting: str) -> T:
    """For a request, which may name nothing else."""
    if name not in known:
        raise FolkgraphError(f"{unknown(kind, name, known)} (`training.{setting}` lists those allowed)")
    return known[name]


def any_model(ws: Workspace, name: str) -> str:
    """For the owner at the command line: a folder, a name known to the workspace, or else a hub name."""
    if (folder := Path(name).expanduser()).is_dir():
        return str(folder.resolve())
    if name in models(ws):
        return resolve(ws, "model", name)
    return verbalizers(ws).get(name, name)


def _trained(ws: Workspace, *tasks: str) -> dict[str, str]:
    records = {folder: read_record(folder) for folder in output_folder(ws, "").glob("*")}
    return {
        folder.name: str(folder)
        for folder, record in records.items()
        if "result" in record and record["task"] in tasks
    }


def located(base: Path, named: Mapping[str, str]) -> dict[str, str]:
    """Models as a file names them: folders relative to `base`, or else hub names."""
    folders = {name: base.resolve() / Path(model).expanduser() for name, model in named.items()}
    return {name: str(folders[name]) if folders[name].is_dir() else model for name, model in named.items()}
