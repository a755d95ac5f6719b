"""Corpora to download, and links to them for programs that cannot send a token."""

import time
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Body, HTTPException, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from folkgraph.api.access import OWNER, READER, WorkspaceDep, check_signature, signature
from folkgraph.api.downloads import Download
from folkgraph.api.graphql.schema import read_where
from folkgraph.schema.records import Stance
from folkgraph.training.data.corpus_file import MEDIA_TYPES
from folkgraph.training.options import Seed
from folkgraph.training.runs.recipe import Kind, Split
from folkgraph.workspace.workspace import Workspace

router = APIRouter(tags=["training"])

_LINK = {"kind": "sk", "split": "train", "format": "jsonl", "hours": 24}


class CorpusQuery(BaseModel, extra="forbid"):
    kind: Kind = Field("sk", description="Claims (sk), their voices' statements (uk), findings, or balanced.")
    stance: list[Stance] = Field([], description="With uk: `asserts` by default; any other adds mentions.")
    split: Split = "all"
    seed: Seed = 0
    format: Literal["jsonl", "txt", "parquet"] = "jsonl"
    where: str = Field("", description='A ClaimWhere, such as {"entity": {"eq": "german"}}.')


class LinkRequest(CorpusQuery):
    hours: float = Field(24, gt=0, le=24 * 30, description="How long the link works.")


class SignedQuery(CorpusQuery):
    expires: int
    signature: str


class Link(BaseModel):
    url: str
    expires: int = Field(description="In seconds since 1970.")


@router.get(
    "/corpus",
    dependencies=[READER],
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
def corpus(ws: WorkspaceDep, query: Annotated[CorpusQuery, Query()]) -> StreamingResponse:
    """The rows that `folkgraph corpus` writes."""
    return _stream(ws, query)


@router.post("/corpus/links", dependencies=[OWNER])
def link(ws: WorkspaceDep, asked: Annotated[LinkRequest, Body(examples=[_LINK])], request: Request) -> Link:
    """An address that gives this corpus, and nothing else, to anyone who has it, until it expires."""
    if asked.where:
        read_where("Claim", asked.where)
    values = asked.model_dump(exclude={"hours"}) | {"expires": int(time.time() + 3600 * asked.hours)}
    signed = values | {"signature": signature(ws, "corpus", *_signed(values))}
    return Link(
        url=f"{request.url_for('signed_corpus')}?{urlencode(signed, doseq=True)}", expires=values["expires"]
    )


# Hugging Face `datasets` asks for the headers first.
@router.head("/corpus/signed", include_in_schema=False)
@router.get("/corpus/signed", response_class=StreamingResponse)
def signed_corpus(ws: WorkspaceDep, query: Annotated[SignedQuery, Query()]) -> StreamingResponse:
    """What a link from `POST /corpus/links` opens."""
    check_signature(ws, query.signature, "corpus", *_signed(query.model_dump(exclude={"signature"})))
    if time.time() > query.expires:
        raise HTTPException(403, "this link has expired: ask the workspace's owner for a new one")
    return _stream(ws, query)


def _signed(values: dict[str, object]) -> list[object]:
    """A link from before there were stances keeps its signature."""
    return [value for value in values.values() if value != []]


def _stream(ws: Workspace, query: CorpusQuery) -> StreamingResponse:
    from folkgraph.training.data.corpus import Choice
    from folkgraph.training.data.corpus_formats import chunks

    choice = Choice(
        ws, read_where("Claim", query.where) if query.where else None, query.seed, query.split, query.stance
    )
    body = chunks(query.format, choice.batches(query.kind))
    version = {"ETag": f'"{choice.graph.name}"'}  # `datasets` keeps its copy until this changes
    return Download(body, f"{query.kind}-{query.split}.{query.format}", MEDIA_TYPES[query.format], version)
