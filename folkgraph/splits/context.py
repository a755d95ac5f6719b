"""What every stage of the sandbox needs to know: its workspace, whom to report to and where to run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.executor import run_all
from folkgraph.workspace.workspace import Workspace

T = TypeVar("T")


@dataclass(frozen=True)
class Context:
    ws: Workspace
    progress: Progress = silent
    scheduler: str | None = None  # a Dask scheduler's address
    processes: int = 1  # local ones, where there is no scheduler

    @property
    def model_progress(self) -> Progress:
        """For a model that travels with its tasks. A worker elsewhere cannot report to this process."""
        return silent if self.scheduler else self.progress

    def run(self, stage: str, tasks: Sequence[Callable[[], T]], *, parallel: bool = True) -> list[T]:
        """The results of picklable tasks. Without `parallel`, no local process is started for them."""
        return run_all(tasks, stage, self.progress, self.scheduler, self.processes if parallel else 1)
