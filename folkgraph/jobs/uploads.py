"""Reading an upload. Its posts are stored under pseudonyms at once, so that the file can be deleted."""

from pydantic import TypeAdapter

from folkgraph.ingest.intake import Offer, take_in
from folkgraph.ingest.registry import Source, registered_sources
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.jobs.queue import discard_upload, upload_folder
from folkgraph.jobs.records import ACTIVE, Job, change_job
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.executor import Workers
from folkgraph.workspace.workspace import Workspace

_SOURCES = TypeAdapter(list[Source])


def upload_offer(ws: Workspace, job: Job, progress: Progress = silent) -> Offer:
    """The job's posts, which the first call reads from its upload. The caller is using the parts."""
    if not (sources := _read_sources(ws, job)):
        if not (files := list(upload_folder(ws, job.id).glob("*"))):
            raise FolkgraphError("the upload was deleted before it could be read: add the file again")
        limit = ws.settings.jobs.max_decompressed_mb * 2**20
        columns = ColumnChoice(**job.arguments["columns"])
        offer = Offer(files, "kept", columns, limit, columns.source_name)
        sources = take_in(ws, offer, progress, Workers()).offered
        change_job(ws, job.id, ["queued", "failed", *ACTIVE], sources=_SOURCES.dump_json(sources).decode())
    discard_upload(ws, job.id)
    return Offer(already_read=sources)


def is_in_workspace(ws: Workspace, job: Job) -> bool:
    """Whether the job's posts have joined the workspace's sources."""
    parts = {source.part for source in _read_sources(ws, job)}
    return bool(parts) and parts <= {source.part for source in registered_sources(ws)}


def _read_sources(ws: Workspace, job: Job) -> list[Source]:
    with ws.ledger.read() as ledger:
        (stored,) = ledger.execute("SELECT sources FROM jobs WHERE id = ?", [job.id]).fetchone()
    return _SOURCES.validate_json(stored or "[]")
