"""The web application."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.middleware.cors import CORSMiddleware

from folkgraph.api.access import is_owner, owners_service
from folkgraph.api.guard import Guard
from folkgraph.api.request_queue import RequestQueue
from folkgraph.api.routes import (
    consoles,
    corpus,
    explorer,
    export,
    graphql,
    health,
    jobs,
    rating,
    report,
    session,
    training,
    verbalize,
)
from folkgraph.api.service import Service
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.workspace import Workspace

ROUTERS = (
    graphql.router,
    export.router,
    report.router,
    jobs.router,
    rating.router,
    corpus.router,
    verbalize.router,
    training.router,
    health.router,
    session.router,
    consoles.router,
    explorer.router,
)


class Refusal(BaseModel):
    detail: str | list[dict[str, Any]]


def create_app(ws: Workspace, host: str = "127.0.0.1") -> FastAPI:
    """The application for a server bound to `host`, which decides whether reads need a token."""
    service, settings = Service(ws), ws.settings.server

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        yield
        service.close()

    app = FastAPI(
        title="folkgraph",
        summary="What posts claim about social groups. Claims are reported, never asserted.",
        version=version("folkgraph"),
        lifespan=lifespan,
        responses={"4XX": {"model": Refusal, "description": "Refused, with the cause."}},
        docs_url=None,  # FastAPI's own pages load their scripts from elsewhere
        redoc_url=None,
        exception_handlers={
            FolkgraphError: _failed,
            RequestValidationError: _invalid,
            OSError: _failed,
            sqlite3.DatabaseError: _failed,
        },
    )
    app.state.service, app.state.bound, app.state.queue = service, host, RequestQueue()
    for router in ROUTERS:
        app.include_router(router)
    if settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware, allow_origins=settings.allowed_origins, allow_methods=["*"], allow_headers=["*"]
        )
    app.add_middleware(Guard, settings=settings, bound=host)
    return app


async def _failed(request: Request, error: Exception) -> JSONResponse:
    detail = owners_service(request).explain(error, is_owner(request))
    return JSONResponse({"detail": detail}, 400 if isinstance(error, FolkgraphError) else 503)


async def _invalid(_request: Request, error: RequestValidationError) -> JSONResponse:
    """Unlike FastAPI's own answer, this does not repeat the input, which may be long, secret or not text."""
    problems = [{key: problem[key] for key in ("loc", "msg", "type")} for problem in error.errors()[:20]]
    return JSONResponse({"detail": problems}, 422)
