"""Where per-file and per-shard work runs: in local processes, or on a Dask cluster."""

import gc
import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from operator import call
from typing import Any, Self, TypeVar

from threadpoolctl import threadpool_limits

from folkgraph.schema.errors import FolkgraphError, MissingExtraError
from folkgraph.schema.progress import Progress

T = TypeVar("T")
Item = TypeVar("Item")

#: How long a cluster may be without workers, as when they restart or it scales up from none.
_WORKER_WAIT_SECONDS = 20


class Workers:
    """Runs picklable tasks. Its processes start when first needed, and serve until its block ends.

    `scheduler` is the address of a Dask scheduler, such as tcp://10.0.0.5:8786.
    """

    def __init__(self, scheduler: str | None = None, processes: int = 1) -> None:
        self.scheduler, self._processes = scheduler, processes
        self._pool: tuple[Executor, Callable[[], None]] | None = None
        self._running = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: Any) -> None:
        self._running.__exit__(*failure)  # which puts a worker's death in plain words

    def run(
        self, tasks: Sequence[Callable[[], T]], stage: str, progress: Progress, parallel: bool = True
    ) -> list[T]:
        """Their results, in order. Where a second process cannot help, none is started.

        Tasks that are not `parallel` run a model that fills the cores by itself.
        """
        if not tasks:
            return []
        progress(stage, 0, len(tasks))
        if not self.scheduler and (not parallel or min(len(tasks), self._processes) == 1):
            self._running.close()  # idle processes would keep their models in memory
            results = []
            for result in (map if parallel else overlapping)(call, tasks):
                results.append(result)
                progress(stage, len(results), len(tasks))
            return results
        pool, require_workers = self._started()
        futures = [pool.submit(task) for task in tasks]
        waiting, done = set(futures), 0
        while waiting:
            ended, waiting = wait(waiting, timeout=1, return_when=FIRST_COMPLETED)
            for future in ended:
                future.result()
                progress(stage, done := done + 1, len(tasks))
            if not ended:
                require_workers()
        return [future.result() for future in futures]

    def _started(self) -> tuple[Executor, Callable[[], None]]:
        if not self._pool:
            pool = _cluster(self.scheduler) if self.scheduler else _local_pool(self._processes)
            self._pool = self._running.enter_context(pool)
            self._running.callback(setattr, self, "_pool", None)
        return self._pool


def overlapping(work: Callable[[Item], T], items: Sequence[Item]) -> Generator[T]:
    """As `map`, but two at a time, so that a model has work while Python is busy with another item."""
    if len(items) == 1:
        yield work(items[0])
        return
    # NumPy's own threads would wait, spinning, for cores that the other item is using.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(2) as threads:
        yield from threads.map(work, items)


def run_all(
    tasks: Sequence[Callable[[], T]], stage: str, progress: Progress, scheduler: str | None, processes: int
) -> list[T]:
    with Workers(scheduler, processes) as workers:
        return workers.run(tasks, stage, progress)


@contextmanager
def _local_pool(processes: int) -> Iterator[tuple[Executor, Callable[[], None]]]:
    from loky import ProcessPoolExecutor  # unlike Python's own, it does not run the caller's script again

    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # the pool fills the cores
    # Loky restarts a worker that grows by 300 MB after its first task, as one that loads its models does.
    leak = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1.5e9"}
    size = min(processes, os.cpu_count() or 1)
    pool = ProcessPoolExecutor(size, initializer=_start_worker, env=one_thread | leak)
    try:
        yield pool, lambda: None
    except BrokenExecutor:
        raise FolkgraphError(
            "a worker process died, perhaps for lack of memory; run again to resume"
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _cluster(scheduler: str) -> Iterator[tuple[Executor, Callable[[], None]]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise MissingExtraError("--scheduler", "dask") from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise FolkgraphError(f"cannot reach the Dask scheduler at {scheduler}: {error}") from None

    def require_workers() -> None:
        try:
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise FolkgraphError(
                f"the Dask scheduler at {scheduler} has no workers: start one with `dask worker {scheduler}`"
            ) from None

    with client:
        try:
            # The tasks write files, so two that look alike must both run.
            yield client.get_executor(pure=False), require_workers
        except KilledWorker:
            raise FolkgraphError(
                "every Dask worker that tried one task died, perhaps for lack of memory: "
                "raise their --memory-limit, and run again to resume"
            ) from None


def _start_worker() -> None:
    # A shard's objects live until it ends, and looking at them took a fifth of its time.
    gc.set_threshold(1_000_000)
    threading.Thread(target=end_with_parent, daemon=True).start()


def end_with_parent() -> None:
    """Wait for the parent process to end, even by a kill, and then end this one."""
    if parent := multiprocessing.parent_process():
        while os.getppid() == parent.pid:
            time.sleep(0.1)
        os._exit(1)
