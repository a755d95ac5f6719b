"""Uploads, and the jobs that they become."""

import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import orjson
from fastapi import APIRouter, Depends, HTTPException, Query, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from folkgraph.api.access import OWNER, READER, IsOwnerDep, WorkspaceDep
from folkgraph.api.visitors import shown_job
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.jobs import queue
from folkgraph.jobs.records import Job, UnknownJobError, get_job, list_jobs
from folkgraph.schema.errors import FolkgraphError

router = APIRouter(tags=["jobs"])

#: A batch is parsed whole, to check it before it is acknowledged; a file is only stored.
MAX_BATCH_BYTES = 32 << 20

_FORM = {"file": {"type": "string", "format": "binary"}}
_BATCH = {"posts": {"type": "array", "minItems": 1, "items": {"type": "object"}}}
_BODY = {
    "required": True,
    "content": {
        "multipart/form-data": {"schema": {"type": "object", "properties": _FORM, "required": ["file"]}},
        "application/json": {
            "schema": {
                "type": "object",
                "properties": _BATCH,
                "required": ["posts"],
                "examples": [{"posts": [{"text": "Germans love bread."}]}],
            }
        },
    },
}


@dataclass(frozen=True)
class _Reading(ColumnChoice):
    keep: Annotated[tuple[str, ...], Query()] = ()  # FastAPI would look for a list in the body


@router.post("/ingest", status_code=202, dependencies=[OWNER], openapi_extra={"requestBody": _BODY})
async def ingest(request: Request, ws: WorkspaceDep, columns: Annotated[_Reading, Depends()]) -> Job:
    """Queue a file in any format that `folkgraph ingest` reads, or a batch of posts. It is stored at once."""
    if request.headers.get("content-type", "").startswith("multipart/form-data"):
        async with request.form(max_files=1, max_fields=10) as form:
            upload = form.get("file")
            if not isinstance(upload, UploadFile):
                raise FolkgraphError("the form needs a file in the field `file`")
            name = upload.filename or ""
            return await run_in_threadpool(
                queue.submit_upload, ws, name, lambda path: _copy(upload.file, path), asdict(columns)
            )
    lines = await run_in_threadpool(_batch, await _body(request))
    return await run_in_threadpool(
        queue.submit_upload, ws, "batch.ndjson", lambda path: path.write_bytes(lines), asdict(columns)
    )


@router.get("/jobs", dependencies=[READER])
def jobs(ws: WorkspaceDep, owner: IsOwnerDep, limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> list[Job]:
    """The newest first."""
    return [shown_job(ws, job, owner) for job in list_jobs(ws, limit=limit)]


def _known(id: str, ws: WorkspaceDep, owner: IsOwnerDep) -> Job:
    try:
        return shown_job(ws, get_job(ws, id), owner)
    except UnknownJobError as error:
        raise HTTPException(404, str(error)) from None


JobDep = Annotated[Job, Depends(_known)]


@router.get("/jobs/{id}", dependencies=[READER])
def job(job: JobDep) -> Job:
    """A job's state, progress and error, and when it is done its result: for an ingest, the funnel."""
    return job


@router.post("/jobs/{id}/cancel", dependencies=[OWNER])
def cancel(job: JobDep, ws: WorkspaceDep) -> Job:
    """Stop a job, or discard a failed one. An ingest whose posts are already in the workspace finishes."""
    return queue.cancel(ws, job.id)


@router.post("/jobs/{id}/retry", dependencies=[OWNER])
def retry(job: JobDep, ws: WorkspaceDep) -> Job:
    """Queue a failed job again. An upload that could not be read is gone, and must be sent again."""
    return queue.retry(ws, job.id)


def _copy(upload: BinaryIO, path: Path) -> None:
    with path.open("wb") as file:
        shutil.copyfileobj(upload, file)


async def _body(request: Request) -> bytearray:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BATCH_BYTES:
            raise HTTPException(
                413, f"a batch holds at most {MAX_BATCH_BYTES >> 20} MB: upload a file instead"
            )
    return body


def _batch(body: bytearray) -> bytes:
    """A batch's posts, one a line. It is `{"posts": [...]}`, or the bare list."""
    expected = 'send a file as the form field `file`, or JSON such as {"posts": [{"text": "..."}]}'
    try:
        batch: Any = orjson.loads(body)
        posts = batch.get("posts") if isinstance(batch, dict) else batch
        if not (posts and isinstance(posts, list) and all(isinstance(post, dict) for post in posts)):
            raise FolkgraphError(f"the batch holds no list of posts: {expected}")
        return b"".join(orjson.dumps(post, option=orjson.OPT_APPEND_NEWLINE) for post in posts)
    except (orjson.JSONDecodeError, orjson.JSONEncodeError) as error:
        raise FolkgraphError(f"the body is not usable JSON ({error}): {expected}") from None
