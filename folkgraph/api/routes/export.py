"""Downloading claims."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from folkgraph.api.access import READER, WorkspaceDep
from folkgraph.api.downloads import Download
from folkgraph.api.graphql.schema import read_where
from folkgraph.graph.exports.export import FORMATS, stream
from folkgraph.graph.exports.rows import TABLES

router = APIRouter(tags=["graph"])


@router.get(
    "/export",
    dependencies=[READER],
    response_class=StreamingResponse,
    responses={200: {"content": {format.media_type: {} for format in FORMATS.values()}}},
)
def export(
    ws: WorkspaceDep,
    format: Annotated[str, Query(json_schema_extra={"enum": [*FORMATS]})] = "csv",
    table: Annotated[
        str, Query(description="For csv, tsv and parquet.", json_schema_extra={"enum": [*TABLES]})
    ] = "claims",
    where: Annotated[
        str | None, Query(description='A ClaimWhere, such as {"entity": {"eq": "german"}}.')
    ] = None,
) -> StreamingResponse:
    """The claims that pass a filter, or their statements or mentions, as `folkgraph export` writes them."""
    chunks = stream(ws, format, read_where("Claim", where) if where else None, table)
    return Download(chunks, f"{table}.{format}", FORMATS[format].media_type)
