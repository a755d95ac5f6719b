"""Who may do what, as dependencies of routes.

The owner shows the workspace's token. A reader is the owner, anyone on this machine while the server is
bound to loopback, or anyone at all once the owner has opened reads. Nothing rests on cookies, so a browser
never sends a credential on another page's behalf.
"""

import hashlib
import hmac
from collections.abc import Iterator
from contextlib import closing
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer
from starlette.requests import HTTPConnection

from folkgraph.api.hosts import host_name, is_loopback
from folkgraph.api.model_process import ModelProcess
from folkgraph.api.service import NEEDS_TOKEN, Service
from folkgraph.graph.query.reader import Graph
from folkgraph.workspace.workspace import Workspace


def owners_service(request: HTTPConnection) -> Service:
    service: Service = request.app.state.service
    return service


def service_of(request: HTTPConnection) -> Service:
    """The workspace and graph that this caller may read."""
    return owners_service(request) if is_owner(request) else owners_service(request).for_visitors()


def is_owner(request: HTTPConnection) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and _same(given.strip(), owners_service(request).ws.token)


def is_reader(request: HTTPConnection) -> bool:
    if owners_service(request).ws.settings.server.open_reads:
        return True
    # A proxy on this machine connects over loopback too; the name or the headers that it sends give it away.
    proxied = any(name in request.headers for name in ("forwarded", "x-forwarded-for", "x-real-ip"))
    local = is_loopback(request.app.state.bound) and is_loopback(host_name(request.headers.get("host", "")))
    return (local and not proxied) or is_owner(request)


def unauthorized() -> HTTPException:
    return HTTPException(401, NEEDS_TOKEN, {"WWW-Authenticate": "Bearer"})


def signature(ws: Workspace, *parts: object) -> str:
    """A link's secret, which opens what the parts name and nothing else. The first part is its purpose."""
    return hmac.new(ws.key, repr(tuple(map(str, parts))).encode(), hashlib.sha256).hexdigest()[:32]


def check_signature(ws: Workspace, given: str, *parts: object) -> None:
    if not _same(given, signature(ws, *parts)):
        raise HTTPException(403, "this link is not valid: ask the workspace's owner for a new one")


def _same(given: str, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest(given.encode(), secret.encode())


# Declares the scheme in the OpenAPI document, which gives /docs its Authorize button.
_Bearer = Annotated[object, Depends(HTTPBearer(auto_error=False, description="The workspace's token."))]


async def require_reader(request: Request, _: _Bearer) -> None:
    if not is_reader(request):
        raise unauthorized()


async def require_owner(request: Request, _: _Bearer) -> None:
    if not is_owner(request):
        raise unauthorized()


async def _workspace(request: Request) -> Workspace:
    return service_of(request).ws


def _graph(request: Request) -> Iterator[Graph]:
    with closing(service_of(request).graph()) as graph:
        yield graph


async def _models(request: Request) -> ModelProcess:
    return service_of(request).models


async def _is_owner(request: Request) -> bool:
    return is_owner(request)


READER = Depends(require_reader)
OWNER = Depends(require_owner)

IsOwnerDep = Annotated[bool, Depends(_is_owner)]
WorkspaceDep = Annotated[Workspace, Depends(_workspace)]
GraphDep = Annotated[Graph, Depends(_graph)]
ModelsDep = Annotated[ModelProcess, Depends(_models)]
