"""Telling whether two folders hold the same weights."""

from collections.abc import Iterator
from hashlib import file_digest, sha256
from pathlib import Path

from folkgraph.models.download import hub
from folkgraph.schema.identifiers import digest


def revision(name: str) -> str | None:
    """What a record says of a model's version: its commit on the hub, or a hash of a folder's weights."""
    folder = Path(name).expanduser()
    return f"weights:{weights_digest(folder.resolve())}" if folder.is_dir() else hub.commit(name)


def weights_digest(folder: Path) -> str:
    """A hash of a model's numbers, which is the same for a copy that was saved again. It is computed once."""

    def of_all() -> bytes:
        files = (folder / name for name in hub.needed([path.name for path in folder.iterdir()]))
        hashes = sorted(each for file in files if file.suffix in hub.WEIGHTS for each in _hashes(file))
        return digest(*hashes).encode()

    return hub.kept_file(".weights", of_all, folder, hub.version(str(folder))).read_text(encoding="utf-8")


def _hashes(file: Path) -> Iterator[str]:
    from safetensors import SafetensorError, safe_open

    try:
        # Tensors' names and buffers of integers differ between versions of transformers.
        with safe_open(file, "numpy") as weights:
            tensors = map(weights.get_tensor, weights.keys())
            yield from (sha256(each.astype("f4")).hexdigest() for each in tensors if each.dtype.kind == "f")
    except (SafetensorError, TypeError):  # another format, or bf16, which NumPy lacks
        with file.open("rb") as stream:
            yield file_digest(stream, "sha256").hexdigest()
