"""Downloading a report."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from folkgraph.api.access import READER, WorkspaceDep
from folkgraph.api.graphql.schema import read_where

router = APIRouter(tags=["graph"])


@router.get("/report", dependencies=[READER])
def report(
    ws: WorkspaceDep,
    where: Annotated[str | None, Query(description="A ClaimWhere, as for /export.")] = None,
) -> HTMLResponse:
    """The page that `folkgraph report` writes."""
    from folkgraph.report.page import report_page  # with Jinja and SciPy

    page, _ = report_page(ws, read_where("Claim", where) if where else None)
    return HTMLResponse(page, headers={"Content-Disposition": 'attachment; filename="report.html"'})
