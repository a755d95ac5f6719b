"""Finding a model's files: in a folder, or on the Hugging Face hub once and in its cache ever after."""

import logging
from pathlib import Path, PurePosixPath
from typing import Any

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.files import atomically

#: In order of preference; a repository often holds the same weights in several formats.
_WEIGHTS = (".safetensors", ".bin")
_SMALL_FILES = (".json", ".txt", ".model", ".codes")
_OTHER_RUNTIMES = {"onnx", "openvino", "coreml"}


class ModelError(FolkgraphError):
    """A model cannot be had, or cannot do what its role asks."""

    def __init__(self, name: str, setting: str | None, cause: str) -> None:
        remedy = f"; `{setting}` chooses the model" if setting else ""
        super().__init__(f"cannot use the model {name!r}: {cause}{remedy}")


class UnusableError(Exception):
    """A checkpoint cannot be loaded for a task; the message says why."""


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("folkgraph") / "models"


def fetch(name: str, setting: str | None = None, progress: Progress = silent) -> Path:
    """The folder that holds a model. Only the first call for a hub name uses the network.

    `setting` is the setting or option that named the model, for the error if it cannot be had.
    """
    if (folder := Path(name).expanduser()).is_dir():
        return folder.resolve()
    if name.startswith((".", "/", "~")) or name.count("/") > 1:
        raise ModelError(name, setting, "there is no such folder")

    # The hub's cache cannot tell a whole model from one whose download was killed; the receipt can.
    receipt = cache_folder() / f"{digest(name)}.fetched"
    if receipt.exists():
        snapshot, *files = receipt.read_text(encoding="utf-8").splitlines()
        if all(Path(snapshot, file).exists() for file in files):
            return Path(snapshot)
    folder, files = _download(name, setting, progress)
    with atomically(receipt) as draft:
        draft.write_text("\n".join([str(folder), *files]), encoding="utf-8")
    return folder


def version(name: str) -> str:
    """Stands for a model without reading or fetching it: a hub name, or the state of a folder's files."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return name
    files = {path.relative_to(folder): path.stat() for path in folder.rglob("*") if path.is_file()}
    return digest(*sorted((str(file), state.st_size, state.st_mtime_ns) for file, state in files.items()))


def needed(files: list[str]) -> list[str]:
    """The files of a repository that PyTorch reads, with the weights in one format.

    >>> needed(["config.json", "model.safetensors", "pytorch_model.bin", "tf_model.h5", "onnx/config.json"])
    ['config.json', 'model.safetensors']
    """
    files = [file for file in files if _OTHER_RUNTIMES.isdisjoint(PurePosixPath(file).parts)]
    weights = next((kind for kind in _WEIGHTS if any(file.endswith(kind) for file in files)), _WEIGHTS[0])
    return [file for file in files if file.endswith((*_SMALL_FILES, weights))]


def _download(name: str, setting: str | None, progress: Progress) -> tuple[Path, list[str]]:
    import httpx2
    import huggingface_hub as hub
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        files = needed([file.rfilename for file in hub.model_info(name, timeout=30).siblings or ()])
        bar = _reporting_bar(f"Downloading {name}", progress)
        paths = [hub.hf_hub_download(name, file, tqdm_class=bar) for file in files]
    except HFValidationError:
        raise ModelError(name, setting, "it is neither a folder nor a hub name") from None
    except HfHubHTTPError as error:
        cause = f"there is no such folder, and the hub answered {error.response.status_code}"
        raise ModelError(name, setting, cause) from None
    except (httpx2.HTTPError, OSError) as error:
        # Another program may have fetched it.
        config = hub.try_to_load_from_cache(name, "config.json")
        if isinstance(config, str):
            folder = Path(config).parent
            if weights := [path.name for path in folder.iterdir() if path.suffix in _WEIGHTS]:
                return folder, weights
        raise ModelError(name, setting, f"it is not cached, and the download failed ({error})") from None
    if not files:
        raise ModelError(name, setting, "its repository holds no PyTorch model")
    return Path(paths[0].removesuffix(files[0])), files


def _reporting_bar(stage: str, progress: Progress) -> Any:
    """A tqdm class that draws nothing and reports a file's bytes to `progress`."""
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += int(n or 0)
            progress(stage, self.n, self.total)

    return Bar
