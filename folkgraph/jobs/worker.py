"""Workers: they take jobs from a queue, watch over them, and pick up those whose worker has died."""

import logging
import multiprocessing
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from filelock import Timeout

from folkgraph.jobs.queue import discard_upload, enqueue, fail, open_queue
from folkgraph.jobs.records import (
    ACTIVE,
    QUEUES,
    Job,
    QueueName,
    UnknownJobError,
    change_job,
    get_job,
    list_jobs,
)
from folkgraph.jobs.runner import run_job
from folkgraph.schema.errors import one_line
from folkgraph.workspace.workspace import Workspace

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.2
_RECOVERY_SECONDS = 2.0


def work_until_stopped(ws: Workspace, queues: Sequence[QueueName]) -> None:
    """Return on Ctrl-C or SIGTERM."""
    stopped = threading.Event()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: stopped.set())
    with background_worker(ws, queues):
        stopped.wait()


@contextmanager
def background_worker(ws: Workspace, queues: Sequence[QueueName] = QUEUES) -> Iterator[None]:
    """Run one job at a time from each queue while the block lasts. One that is cut short is queued again."""
    stop = threading.Event()
    threads = [threading.Thread(target=_keep_working, args=(ws, name, stop), daemon=True) for name in queues]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def _keep_working(ws: Workspace, name: QueueName, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            _take_jobs(ws, name, stop)
        except Exception as error:  # were this thread to end, its queue's jobs would wait for ever
            line = one_line(error)
            log.warning("the %s worker will try again: %s", name, line or error, exc_info=line is None)
            stop.wait(5)


def _take_jobs(ws: Workspace, name: QueueName, stop: threading.Event) -> None:
    recovered = float("-inf")
    with open_queue(ws, name) as queue:
        while not stop.is_set():
            if id := queue.dequeue():
                _run_if_free(ws, bytes(id).decode(), stop)
            elif time.monotonic() - recovered > _RECOVERY_SECONDS:
                # The queue is empty, so an unfinished job is either in a worker's hands or was dropped.
                for job in reversed(list_jobs(ws, ["queued", *ACTIVE])):
                    if job.queue == name:
                        enqueue(ws, job)
                recovered = time.monotonic()
            else:
                stop.wait(_POLL_SECONDS)


def _run_if_free(ws: Workspace, id: str, stop: threading.Event) -> None:
    """Run a job unless another worker has it. Its lock is freed by death, so no lease has to run out."""
    with suppress(Timeout, UnknownJobError), ws.lock(f"job-{get_job(ws, id).id}").acquire(blocking=False):
        while not stop.is_set() and (job := get_job(ws, id)).state in ("queued", *ACTIVE):
            if job.state == "cancelling" and not _too_late_to_cancel(ws, job):
                discard_upload(ws, id)
                change_job(ws, id, ACTIVE, state="cancelled")
            elif job.attempts >= ws.settings.jobs.attempts:
                fail(ws, id, f"its process died {job.attempts} times, perhaps for lack of memory")
            elif change_job(ws, id, [job.state], state="running", attempts=job.attempts + 1):
                log.info("job %s (%s) started", id, job.kind)
                _supervise(ws, job, stop)
                log.info("job %s is %s", id, get_job(ws, id).state)


def _supervise(ws: Workspace, job: Job, stop: threading.Event) -> None:
    """Every job is safe against a kill at any moment, so a kill is also how it is stopped."""
    process = multiprocessing.get_context("spawn").Process(target=run_job, args=(ws, job.id))
    process.start()
    try:
        while process.is_alive() and not stop.is_set() and get_job(ws, job.id).state != "cancelling":
            process.join(_POLL_SECONDS)
    finally:
        process.kill()
        process.join()
    if stop.is_set():
        change_job(ws, job.id, ["running"], state="queued", attempts=job.attempts)


def _too_late_to_cancel(ws: Workspace, job: Job) -> bool:
    """Once an upload's posts are in the workspace, its job must finish, or the graph would lag behind."""
    if job.kind != "ingest":
        return False
    from folkgraph.jobs.uploads import is_in_workspace

    return is_in_workspace(ws, job)
