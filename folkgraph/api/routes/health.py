"""Whether the server is well."""

from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from folkgraph.api.access import is_owner, is_reader, owners_service
from folkgraph.graph.summaries.status import is_pending
from folkgraph.schema.errors import FolkgraphError

router = APIRouter(tags=["server"])


class Health(BaseModel):
    status: Literal["ok", "unreachable"]
    store: str
    pending: bool
    detail: str | None = None


@router.get("/health", responses={503: {"model": Health}})
def health(request: Request, response: Response) -> Health:
    """Whether the store answers, and whether a change is still to be published. It needs no token."""
    service = owners_service(request)
    try:
        service.graph().count("Entity")
        return Health(status="ok", store=service.store.name, pending=is_pending(service.ws, service.store))
    except FolkgraphError as error:
        response.status_code = 503
        # It names the store's address.
        detail = service.explain(error, is_owner(request)) if is_reader(request) else None
        return Health(
            status="unreachable", store=service.store.name, pending=service.ws.pending(), detail=detail
        )
