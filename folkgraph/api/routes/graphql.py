"""GraphQL over HTTP."""

from typing import Any

import orjson
from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse

from folkgraph.api.access import is_owner, is_reader, service_of, unauthorized
from folkgraph.api.graphql import execution
from folkgraph.api.routes.consoles import CONSOLES

router = APIRouter(tags=["graph"])

_SHAPE = 'a GraphQL request is JSON: {"query": "...", "variables": {...}, "operationName": "..."}'
_BODY = {
    "type": "object",
    "required": ["query"],
    "properties": {
        "query": {"type": "string"},
        "variables": {"type": ["object", "null"]},
        "operationName": {"type": ["string", "null"]},
    },
    "examples": [{"query": "{ claims(first: 5) { nodes { text support } } }"}],
}


# These routes read the request themselves: FastAPI's parameters would take as long as a small query does.
@router.post(
    "/graphql",
    openapi_extra={
        "requestBody": {"required": True, "content": {"application/json": {"schema": _BODY}}},
        "security": [{"HTTPBearer": []}],
    },
)
async def graphql(request: Request) -> Response:
    """Run a query or, with the owner's token, a mutation."""
    return await _answer(request, _json(await request.body()))


@router.get("/graphql", include_in_schema=False)
async def graphql_by_get(request: Request) -> Response:
    """GraphiQL, or the answer to the query in the address."""
    given: dict[str, Any] = dict(request.query_params)
    if "query" not in given or "text/html" in request.headers.get("accept", ""):
        return FileResponse(CONSOLES / "graphiql.html")
    return await _answer(request, given | {"variables": _json(given.get("variables") or "null")})


async def _answer(request: Request, body: Any) -> Response:
    if not is_reader(request):
        raise unauthorized()
    match body:
        case {"query": str(query)} if isinstance(body.get("variables"), dict | None) and isinstance(
            body.get("operationName"), str | None
        ):
            asked = execution.Request(query, body.get("variables") or {}, body.get("operationName") or None)
        case _:
            raise HTTPException(400, _SHAPE)
    owner, posted = is_owner(request), request.method == "POST"

    def work() -> bytes:
        return orjson.dumps(execution.execute(service_of(request), asked, owner, owner and posted))

    try:
        answer = await request.app.state.queue.run(work)
    except execution.IsMutationError:
        if posted:
            raise unauthorized() from None
        raise HTTPException(405, "send a mutation by POST", {"Allow": "POST"}) from None
    return Response(answer, media_type="application/json")


def _json(text: bytes | str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        raise HTTPException(400, _SHAPE) from None
