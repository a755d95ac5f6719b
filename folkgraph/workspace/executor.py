"""Where per-file and per-shard work runs: in local processes, or on a Dask cluster."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from typing import TypeVar

from folkgraph.schema.errors import FolkgraphError, MissingExtraError
from folkgraph.schema.progress import Progress

T = TypeVar("T")


@contextmanager
def executor(scheduler: str | None = None, processes: int = 2) -> Iterator[Executor]:
    """Local processes, or the workers of the Dask scheduler at an address such as tcp://10.0.0.5:8786."""
    if scheduler:
        with _dask(scheduler) as cluster:
            yield cluster
        return
    size = min(processes, os.cpu_count() or 1)
    pool = ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _prepare_process)
    try:
        yield pool
    except BrokenExecutor:
        raise FolkgraphError(
            "a worker process died, perhaps for lack of memory; run again to resume"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def run_all(
    tasks: Sequence[Callable[[], T]], stage: str, progress: Progress, scheduler: str | None, processes: int
) -> list[T]:
    """The results of picklable tasks, in order. Where a second process cannot help, none is started."""
    if not tasks:
        return []
    progress(stage, 0, len(tasks))
    if not scheduler and min(len(tasks), processes) == 1:
        results = []
        for task in tasks:
            results.append(task())
            progress(stage, len(results), len(tasks))
        return results
    with executor(scheduler, processes) as pool:
        futures = [pool.submit(task) for task in tasks]
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            progress(stage, done, len(tasks))
        return [future.result() for future in futures]


@contextmanager
def _dask(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtraError("--scheduler", "dask") from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FolkgraphError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from None
    with client:
        # The tasks write files, so two that look alike must both run.
        yield client.get_executor(pure=False)


def _prepare_process() -> None:
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the pool fills the cores
    threading.Thread(target=end_with_parent, daemon=True).start()


def end_with_parent() -> None:
    """Wait for the parent process to end, even by a kill, and then end this one."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
