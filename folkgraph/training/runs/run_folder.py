"""The folder of one training run, from its first checkpoint to the finished model.

`training.json` says what the run is, and gains a `result` last of all. Each file arrives by one rename, so
after a kill or a full disk the folder holds either a finished run or one that resumes.
"""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.files import UNFINISHED, atomically

RECORD = "training.json"
#: What a masked language model was trained on: on each line, a claim's id or a `text_key`.
TRAINED_CLAIMS = "trained_claims.txt"
_LOCK = ".lock"

Record = dict[str, Any]


def read_record(folder: Path) -> Record:
    """What a folder says of the run that made it; empty for any other folder."""
    try:
        record: Record = json.loads((folder / RECORD).read_text(encoding="utf-8"))
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return {}
    except ValueError:
        raise FolkgraphError(f"{folder / RECORD} is damaged") from None
    return record if isinstance(record, dict) and {"task", "recipe", "data"} <= record.keys() else {}


def trained_claims(model: str) -> set[str]:
    """The keys of what a model has been trained on, if it is one that lists them."""
    listed = Path(model, TRAINED_CLAIMS)
    return set(listed.read_text(encoding="utf-8").split()) if listed.exists() else set()


class RunFolder:
    """`run` holds the task, the recipe and the data's description: all that must match in order to resume."""

    def __init__(self, path: Path, run: Record) -> None:
        self.path = path
        self.run: Record = json.loads(json.dumps(run, default=str))
        self.checkpoint = path / "checkpoint.pt"

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep other runs out, and refuse to overwrite anything but this run's own work."""
        from filelock import FileLock, Timeout

        self.path.mkdir(parents=True, exist_ok=True)
        self._refuse_other_work()
        try:
            with FileLock(self.path / _LOCK, blocking=False):
                self._refuse_other_work()
                for leftover in self.path.glob(f"{UNFINISHED}*"):
                    shutil.rmtree(leftover)
                earlier = read_record(self.path)
                if "result" not in earlier:
                    self._write_record(self.run | {"files": earlier.get("files", [])})
                elif "files" in earlier:  # killed at the very end
                    self._close(earlier["result"])
                yield
        except Timeout:
            raise FolkgraphError(f"another process is training in {self.path}") from None

    def result(self) -> Record | None:
        """None until the run has finished."""
        return read_record(self.path).get("result")

    def load(self) -> Record | None:
        import torch

        if not self.checkpoint.exists():
            return None
        try:
            state: Record = torch.load(self.checkpoint, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, UnpicklingError):
            raise FolkgraphError(f"{self.checkpoint} is damaged; delete it to start the run again") from None
        return state

    def save(self, state: Record) -> None:
        import torch

        with self._writing(), atomically(self.checkpoint) as draft:
            torch.save(state, draft)

    def finish(self, write: Callable[[Path], None], result: Record) -> None:
        """Move in the files that `write` puts in an empty folder, and then record the result."""
        staged = self.path / f"{UNFINISHED}model"
        with self._writing(), atomically(staged) as draft:
            draft.mkdir()
            write(draft)
        # The record lists them first, so that a resumed run can tell its own files from the user's.
        names = sorted(file.name for file in staged.iterdir())
        ours = read_record(self.path).get("files", [])
        if taken := [self.path / name for name in names if name not in ours and (self.path / name).exists()]:
            raise FolkgraphError(f"{taken[0]} would be replaced; move it, and run the command again")
        self._write_record(self.run | {"files": names})
        for name in names:
            (staged / name).replace(self.path / name)
        staged.rmdir()
        self._write_record(self.run | {"files": names, "result": result})
        self._close(result)

    def _close(self, result: Record) -> None:
        self.checkpoint.unlink(missing_ok=True)
        self._write_record(self.run | {"result": result})

    def _refuse_other_work(self) -> None:
        earlier = read_record(self.path)
        work = {file.name for file in self.path.iterdir() if not file.name.startswith(".")}
        work -= {RECORD} if earlier else set()
        if work and not earlier:
            raise FolkgraphError(f"{self.path} holds other files; choose an empty or new output folder")
        if (work or "result" in earlier) and (changed := _differences(earlier, self.run)):
            raise FolkgraphError(
                f"{self.path} holds a run that differs in {', '.join(changed)}; "
                "delete it or choose another output folder"
            )

    def _write_record(self, record: Record) -> None:
        with atomically(self.path / RECORD) as draft:
            draft.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        # torch, safetensors and tokenizers each report a full disk with an exception of their own.
        try:
            yield
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise FolkgraphError(
                f"cannot write to {self.path} ({cause}); is the disk full? The same command resumes the run"
            ) from error


def _differences(earlier: Record, run: Record) -> list[str]:
    """What would make one run's model differ from another's.

    Of the data only the content counts: a rating gives the graph a new version, and changes no sentence.
    """
    before, now = (
        {"task": each.get("task"), **each.get("recipe", {}), "data": each.get("data", {}).get("content")}
        for each in (earlier, run)
    )
    return [name for name, value in now.items() if before.get(name) != value]
