"""The explorer's and the raters' pages. They hold no data, so anyone may fetch them."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.staticfiles import StaticFiles

router = APIRouter(include_in_schema=False)

_FILES = StaticFiles(directory=Path(__file__).parents[1] / "explorer")


@router.get("/")
async def explorer(request: Request) -> Response:
    return await explorer_file(request, "index.html")


@router.get("/rate")
async def rating_page(request: Request) -> Response:
    return await explorer_file(request, "rate.html")


@router.get("/explorer/{path:path}")
async def explorer_file(request: Request, path: str) -> Response:
    response = await _FILES.get_response(path, request.scope)
    # The browser asks whether its copy is current, so an upgrade never mixes old modules with new.
    response.headers["cache-control"] = "no-cache"
    return response
