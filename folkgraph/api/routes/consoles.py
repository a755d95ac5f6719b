"""GraphiQL and Swagger UI, served from the package. The pages hold no data, so they need no token."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

CONSOLES = Path(__file__).parents[1] / "consoles"

router = APIRouter(include_in_schema=False)
router.mount("/consoles", StaticFiles(directory=CONSOLES))


@router.get("/docs")
async def docs() -> FileResponse:
    return FileResponse(CONSOLES / "swagger.html")
