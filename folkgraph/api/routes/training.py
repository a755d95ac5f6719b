"""Queueing training jobs, which `GET /jobs/{id}` then follows."""

import json
from typing import Annotated

from fastapi import APIRouter, Body

from folkgraph.api.access import OWNER, WorkspaceDep
from folkgraph.api.graphql.schema import read_where
from folkgraph.jobs.queue import submit
from folkgraph.jobs.records import Job
from folkgraph.training.jobs import REQUESTS, Request

router = APIRouter(tags=["training"])

#: What /docs offers to send. A `data` is a name that the owner has given under `training.data`.
_EXAMPLES = {
    "mlm": {"output": "adapted", "model": "roberta-base", "where": {"support": {"gte": 1}}},
    "verbalizer": {"output": "verbalizer", "model": "t5-small", "data": "webnlg"},
    "classifier": {"output": "classifier", "model": "roberta-base", "data": "labelled"},
    "experiment": {"output": "results", "data": "experiment"},
    "probe": {"model": "roberta-base"},
    "audit": {"model": "roberta-base", "sample": 100},
}


def _add_route(kind: str, request_type: type[Request]) -> None:
    def queue(ws: WorkspaceDep, request: Request) -> Job:
        request.prepare(ws)
        arguments = request.model_dump(mode="json")
        if where := arguments.get("where"):
            arguments["where"] = json.loads(json.dumps(read_where("Claim", json.dumps(where)), default=str))
        return submit(ws, kind, arguments)

    queue.__annotations__["request"] = Annotated[request_type, Body(examples=[_EXAMPLES[kind]])]
    path = f"/{kind}" if kind in ("probe", "audit") else f"/train/{kind}"
    router.post(path, name=kind, description=request_type.__doc__, status_code=202, dependencies=[OWNER])(
        queue
    )


for _kind, _request_type in REQUESTS.items():
    _add_route(_kind, _request_type)
