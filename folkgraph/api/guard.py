"""The checks that every request passes before any route sees it, and the headers of every response."""

import os

from fastapi import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from folkgraph.api.access import is_owner, unauthorized
from folkgraph.api.hosts import host_name, is_address, is_loopback
from folkgraph.schema.settings.server import ServerSettings

UPLOAD_PATH = "/ingest"

_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


class Guard:
    """A page on any site can make a browser call localhost, directly or by pointing its own name there. So
    a request must name this server as its Host and, if it comes from a page, come from one of this server's.
    """

    def __init__(self, app: ASGIApp, settings: ServerSettings, bound: str) -> None:
        self.app, self.settings, self.bound = app, settings, bound
        named = [bound, *settings.allowed_hosts, *os.environ.get("FOLKGRAPH_ALLOWED_HOSTS", "").split(",")]
        self.hosts = {host_name(name.strip()) for name in named} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        request = HTTPConnection(scope)
        try:
            self.check_host(request)
            self.check_origin(request)
            receive = self.limited(request, receive)
        except HTTPException as error:
            refusal = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
            return await refusal(scope, receive, send_with_headers)
        return await self.app(scope, receive, send_with_headers)

    def check_host(self, request: HTTPConnection) -> None:
        name = host_name(request.headers.get("host", ""))
        if not (
            is_loopback(name) or name in self.hosts or (is_address(name) and not is_loopback(self.bound))
        ):
            raise HTTPException(403, "this Host is not allowed: add it to allowed_hosts under [server]")

    def check_origin(self, request: HTTPConnection) -> None:
        headers = request.headers
        if origin := headers.get("origin"):
            own = origin.partition("://")[2].lower() == headers["host"].lower()
            allowed = own or origin in self.settings.allowed_origins
        else:  # browsers name no Origin for a script or an image, nor when a person follows a link
            foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
            allowed = not foreign or headers.get("sec-fetch-dest") == "document"
        if not allowed:
            raise HTTPException(403, "this Origin is not allowed: add it to allowed_origins under [server]")

    def limited(self, request: HTTPConnection, receive: Receive) -> Receive:
        """Refuse a body that is too long: at once where it says so, and otherwise as it arrives."""
        left, limit = self.settings.max_request_kb << 10, "max_request_kb"
        if request.scope["path"] == UPLOAD_PATH and request.scope["method"] == "POST":
            if not is_owner(request):  # a route's own check comes after its form has been written to disk
                raise unauthorized()
            left, limit = self.settings.max_upload_mb << 20, "max_upload_mb"
        too_long = f"the request is longer than {left:,} bytes, the {limit} under [server]"
        declared = request.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > left:
            raise HTTPException(413, too_long)

        async def counted() -> Message:
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left < 0:
                raise HTTPException(413, too_long)
            return message

        return counted
