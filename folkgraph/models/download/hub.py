"""Finding a model's files: in a folder, or on the Hugging Face hub once and in its cache ever after.

A hub name may end in `@revision`. Without one, it stays at the commit that this machine first saw.
"""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

from folkgraph.models.errors import ModelError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.files import atomically

#: In order of preference; a repository often holds the same weights in several formats.
WEIGHTS = (".safetensors", ".bin")
_SMALL_FILES = (".json", ".txt", ".model", ".codes", ".jinja")
_OTHER_RUNTIMES = {"onnx", "openvino", "coreml"}

#: The commits that folkgraph's own heads were fitted on.
_PINNED = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "cross-encoder/nli-MiniLM2-L6-H768": "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0": "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
}

#: A commit's folder in the hub's cache, and the files that make it a whole model.
Snapshot = tuple[Path, list[str]]

_unreachable: set[str] = set()  # so that a process waits for the hub once, and not for every cache key


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("folkgraph") / "models"


def kept_file(suffix: str, make: Callable[[], bytes], *depends_on: object) -> Path:
    """A file that is made once for each user."""
    file = cache_folder() / f"{digest(*depends_on)}{suffix}"
    if not file.exists():
        with atomically(file) as draft:
            draft.write_bytes(make())
    return file


def fetch(name: str, setting: str | None = None, progress: Progress = silent) -> Path:
    """The folder that holds a model. Only the first call for a hub name uses the network.

    `setting` is the setting or option that named the model, for the error if it cannot be had.
    """
    if (folder := Path(name).expanduser()).is_dir():
        return folder.resolve()
    folder, files = _snapshot(name, setting)
    if all((folder / file).exists() for file in files):
        return folder

    from huggingface_hub import hf_hub_download

    repository, bar = _parts(name)[0], _reporting_bar(f"Downloading {name}", progress)
    with _asking_the_hub(name, setting):
        paths = [hf_hub_download(repository, file, revision=folder.name, tqdm_class=bar) for file in files]
    return _remember(name, (Path(paths[0].removesuffix(files[0])), files))[0]


def commit(name: str) -> str | None:
    """The commit that `fetch` gives for a hub name, without downloading it. None if it cannot be had."""
    if name not in _unreachable or _receipt(name).exists():
        with suppress(ModelError):  # not every build needs every model, so only its use is an error
            return _snapshot(name, None)[0].name
        _unreachable.add(name)
    return None


def version(name: str) -> str:
    """Stands for a model in cache keys: a hub name with its commit, or the state of a folder's files."""
    folder = Path(name).expanduser()
    if not folder.is_dir():
        return f"{_parts(name)[0]}@{commit(name)}"
    files = {path.relative_to(folder): path.stat() for path in folder.rglob("*") if path.is_file()}
    return digest(*sorted((str(file), state.st_size, state.st_mtime_ns) for file, state in files.items()))


def needed(files: list[str]) -> list[str]:
    """The files of a repository that PyTorch reads, with the weights in one format.

    >>> needed(["config.json", "model.safetensors", "pytorch_model.bin", "tf_model.h5", "onnx/config.json"])
    ['config.json', 'model.safetensors']
    """
    files = [file for file in files if _OTHER_RUNTIMES.isdisjoint(PurePosixPath(file).parts)]
    weights = next((kind for kind in WEIGHTS if any(file.endswith(kind) for file in files)), WEIGHTS[0])
    return [file for file in files if file.endswith((*_SMALL_FILES, weights))]


def _parts(name: str) -> tuple[str, str | None]:
    repository, _, revision = name.partition("@")
    return repository, revision or _PINNED.get(repository)


def _snapshot(name: str, setting: str | None) -> Snapshot:
    if name.startswith((".", "/", "~")) or _parts(name)[0].count("/") > 1:
        raise ModelError(name, setting, "there is no such folder")
    if (receipt := _receipt(name)).exists():
        folder, *files = receipt.read_text(encoding="utf-8").splitlines()
        return Path(folder), files

    from huggingface_hub import constants, model_info

    repository, revision = _parts(name)
    stored = Path(constants.HF_HUB_CACHE, f"models--{repository.replace('/', '--')}")
    try:
        with _asking_the_hub(name, setting):
            found = model_info(repository, revision=revision, timeout=30)
    except ModelError:
        if snapshot := _in_cache(stored, revision):  # another program may have fetched it
            return _remember(name, snapshot)
        raise
    if not (files := needed([file.rfilename for file in found.siblings or ()])):
        raise ModelError(name, setting, "its repository holds no PyTorch model")
    return _remember(name, (stored / "snapshots" / str(found.sha), files))


def _receipt(name: str) -> Path:
    """The hub's cache cannot tell a whole model from one whose download was killed; this list can."""
    return cache_folder() / f"{digest(*_parts(name))}.files"


def _remember(name: str, snapshot: Snapshot) -> Snapshot:
    with atomically(_receipt(name)) as draft:
        draft.write_text("\n".join([str(snapshot[0]), *snapshot[1]]), encoding="utf-8")
    return snapshot


def _in_cache(stored: Path, revision: str | None) -> Snapshot | None:
    """The snapshot of a revision, if it has a configuration, a tokenizer and all its weights."""
    branch = stored / "refs" / (revision or "main")
    wanted = branch.read_text(encoding="utf-8").strip() if branch.exists() else revision or ""
    for folder in sorted(stored.glob(f"snapshots/{wanted}*")):
        files = needed([path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()])
        weights = [file for file in files if file.endswith(WEIGHTS)]
        shards = max(map(int, re.findall(r"-of-(\d+)\.", " ".join(weights))), default=1)
        has_tokenizer = any(re.search("tokenizer|vocab|spiece", file) for file in files)
        if "config.json" in files and has_tokenizer and len(weights) >= shards:
            return folder, files
    return None


@contextmanager
def _asking_the_hub(name: str, setting: str | None) -> Iterator[None]:
    import httpx2
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        yield
    except HFValidationError:
        raise ModelError(name, setting, "it is neither a folder nor a hub name") from None
    except HfHubHTTPError as error:
        cause = f"it is neither a folder nor cached, and the hub answered {error.response.status_code}"
        raise ModelError(name, setting, cause) from None
    except (httpx2.HTTPError, OSError) as error:
        raise ModelError(name, setting, f"it is not cached, and the download failed ({error})") from None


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
