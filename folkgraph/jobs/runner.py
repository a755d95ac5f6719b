"""Doing one job. Each has a process of its own, so that it can be stopped and gives its memory back."""

import signal
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from folkgraph.jobs.queue import fail, upload_folder
from folkgraph.jobs.records import ACTIVE, Job, change_job, get_job
from folkgraph.schema.errors import one_line
from folkgraph.schema.progress import Progress
from folkgraph.workspace.executor import end_with_parent
from folkgraph.workspace.workspace import Workspace

_REPORT_SECONDS = 0.5


def run_job(ws: Workspace, id: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the worker stops the job, and queues it again
    threading.Thread(target=end_with_parent, daemon=True).start()
    job = get_job(ws, id)
    try:
        result = (_ingest if job.queue == "ingest" else _train)(ws, job, _reporter(ws, id))
    except Exception as error:
        if (line := one_line(error)) is None:
            fail(ws, id, f"{type(error).__name__}; see the worker's log")
            raise
        fail(ws, id, line.replace(f"{upload_folder(ws, id)}/", ""))
    else:
        change_job(ws, id, ACTIVE, state="done", result=result, stage=None, done=None, total=None)


def _ingest(ws: Workspace, job: Job, progress: Progress) -> dict[str, Any]:
    from folkgraph.ingest.cleanup import sweep
    from folkgraph.ingest.intake import Offer
    from folkgraph.ingest.pipeline import update
    from folkgraph.jobs.uploads import upload_offer

    with ws.using_parts():  # so that `forget` cannot take the upload from under it
        outcome = update(ws, Offer() if job.kind == "build" else upload_offer(ws, job, progress), progress)
    sweep(ws)
    return asdict(outcome) | {"gone": [Path(path).name for path in outcome.gone]}


def _train(ws: Workspace, job: Job, progress: Progress) -> dict[str, Any]:
    from folkgraph.training.jobs import run

    return run(ws, job.kind, job.arguments, progress)


def _reporter(ws: Workspace, id: str) -> Progress:
    last = 0.0

    def report(stage: str, done: int, total: int | None) -> None:
        nonlocal last
        if done == 0 or time.monotonic() - last > _REPORT_SECONDS:
            last = time.monotonic()
            change_job(ws, id, ACTIVE, stage=stage, done=done, total=total)

    return report
