"""Submitting, cancelling and retrying jobs. Their ids travel through huey, on SQLite or Redis."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from huey.storage import BaseStorage, RedisStorage, SqliteStorage

from folkgraph.jobs.records import ACTIVE, Job, QueueName, add_job, change_job, get_job
from folkgraph.schema.errors import FolkgraphError, MissingExtraError
from folkgraph.workspace.files import atomically
from folkgraph.workspace.workspace import Workspace

_MAX_NAME_BYTES = 200


class UnreachableQueueError(FolkgraphError):
    pass


@contextmanager
def open_queue(ws: Workspace, name: QueueName) -> Iterator[BaseStorage]:
    setting = ws.settings.jobs.redis_url
    url = os.environ.get("FOLKGRAPH_REDIS_URL") or (setting and setting.get_secret_value())
    with _redis(f"folkgraph_{ws.id}_{name}", url) if url else _sqlite(ws, name) as queue:
        yield queue


def submit(ws: Workspace, kind: str, arguments: dict[str, Any], id: str | None = None) -> Job:
    """Queue a job. It is safe once this returns."""
    job = add_job(ws, id or _new_id(), kind, arguments)
    enqueue(ws, job)
    return job


def submit_upload(ws: Workspace, name: str, write: Callable[[Path], object], columns: dict[str, Any]) -> Job:
    """Store the file that `write` makes, and queue its ingest. Its name becomes the posts' source."""
    id = _new_id()
    name = "".join(filter(str.isprintable, PureWindowsPath(name).name))  # which ends at either slash
    name = name.encode()[-_MAX_NAME_BYTES:].decode(errors="ignore").lstrip(". ") or "upload"
    with atomically(upload_folder(ws, id)) as draft:
        draft.mkdir()
        write(draft / name)
    return submit(ws, "ingest", {"name": name, "columns": columns}, id)


def enqueue(ws: Workspace, job: Job) -> None:
    # Workers find what the queue has lost in the ledger, so a queue that fails only delays the job.
    with suppress(UnreachableQueueError, sqlite3.Error), open_queue(ws, job.queue) as queue:
        queue.enqueue(job.id.encode())


def cancel(ws: Workspace, id: str) -> Job:
    """A waiting or failed job ends at once, and its upload goes; a running one is stopped by its worker."""
    if change_job(ws, id, ["queued", "failed"], state="cancelled"):
        discard_upload(ws, id)
    else:
        change_job(ws, id, ["running"], state="cancelling")
    return get_job(ws, id)


def fail(ws: Workspace, id: str, error: str) -> None:
    discard_upload(ws, id)
    change_job(ws, id, ["queued", *ACTIVE], state="failed", error=error)


def retry(ws: Workspace, id: str) -> Job:
    job = get_job(ws, id)
    if job.state == "failed" and not (job.retryable or upload_folder(ws, id).exists()):
        raise FolkgraphError(f"the upload of job {id} could not be read, and was deleted: add the file again")
    if not change_job(ws, id, ["failed"], state="queued", attempts=0, error=None):
        raise FolkgraphError(f"job {id} is {job.state}; only a failed job can be retried")
    enqueue(ws, job)
    return get_job(ws, id)


def upload_folder(ws: Workspace, id: str) -> Path:
    return ws.folder("uploads") / id


def discard_upload(ws: Workspace, id: str) -> None:
    """An upload holds authors' names, so it stays only until it has been read or its job has ended."""
    shutil.rmtree(upload_folder(ws, id), ignore_errors=True)


def _new_id() -> str:
    return secrets.token_hex(6)


@contextmanager
def _sqlite(ws: Workspace, name: QueueName) -> Iterator[BaseStorage]:
    queue = SqliteStorage(name, filename=str(ws.root / "queue.sqlite"), timeout=60)
    try:
        yield queue
    finally:
        queue.close()


@contextmanager
def _redis(name: str, url: str) -> Iterator[BaseStorage]:
    try:
        import redis
    except ImportError:
        raise MissingExtraError("a Redis queue", "redis") from None
    try:
        pool = redis.ConnectionPool.from_url(url, socket_timeout=10, socket_connect_timeout=5)
        pool.make_connection()  # it connects to nothing yet, but refuses an unknown option
    except (ValueError, TypeError):
        raise FolkgraphError("the Redis URL must look like redis://:password@host:6379/0") from None
    try:
        yield RedisStorage(name, blocking=False, connection_pool=pool)
    except redis.RedisError as error:
        raise UnreachableQueueError(f"cannot use the Redis queue: {error}") from None
    finally:
        pool.disconnect()
