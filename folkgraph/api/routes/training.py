"""Queueing training jobs, which `GET /jobs/{id}` then follows."""

import json

from fastapi import APIRouter

from folkgraph.api.access import OWNER, WorkspaceDep
from folkgraph.api.graphql.schema import read_where
from folkgraph.jobs.queue import submit
from folkgraph.jobs.records import Job
from folkgraph.training.jobs import REQUESTS, Request

router = APIRouter(tags=["training"])


def _add_route(kind: str, request_type: type[Request]) -> None:
    def queue(ws: WorkspaceDep, request: Request) -> Job:
        request.prepare(ws)
        arguments = request.model_dump(mode="json")
        if where := arguments.get("where"):
            arguments["where"] = json.loads(json.dumps(read_where("Claim", json.dumps(where)), default=str))
        return submit(ws, kind, arguments)

    queue.__annotations__["request"] = request_type
    path = f"/{kind}" if kind in ("probe", "audit") else f"/train/{kind}"
    router.post(path, name=kind, description=request_type.__doc__, status_code=202, dependencies=[OWNER])(
        queue
    )


for _kind, _request_type in REQUESTS.items():
    _add_route(_kind, _request_type)
