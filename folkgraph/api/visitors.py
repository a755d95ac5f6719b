"""What is kept from callers without the owner's token. The ratings of open studies are not in their graph."""

import re
from dataclasses import replace
from typing import Any

from folkgraph.jobs.records import Job
from folkgraph.workspace.workspace import PublicWorkspace, Workspace

# The folders of an absolute path. A folder's name may hold a few spaces.
_FOLDERS = re.compile(r"""(?<![\w.:/<)\]])~?/(?:[^\s/'";:,]+(?: [\w.()&+-]+){0,4}/)+""")


def without_paths(ws: Workspace, value: Any) -> Any:
    """A message or any JSON value, with each file of the server named by its name alone."""
    match value:
        case str():
            # The workspace's path is known, so it is found whatever characters it holds.
            return _FOLDERS.sub("", value.replace(str(ws.root), f"/known/{ws.root.name}"))
        case list():
            return [without_paths(ws, item) for item in value]
        case dict():
            return {without_paths(ws, key): without_paths(ws, item) for key, item in value.items()}
    return value


def shown_job(ws: Workspace, job: Job, owner: bool) -> Job:
    if owner:
        return job
    # The owner's filter may have chosen the job's claims by their ratings.
    withheld = isinstance(ws, PublicWorkspace) and job.arguments.get("where")
    parts = {"result": None if withheld else job.result, "error": job.error, "stage": job.stage}
    return replace(job, **without_paths(ws, parts))
