"""Who the caller is to the server, and signing in."""

from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Request
from pydantic import BaseModel, Field

from folkgraph.api.access import WorkspaceDep, is_owner, is_reader
from folkgraph.api.sign_in import redeem_code

router = APIRouter(tags=["server"])


class Session(BaseModel):
    owner: bool
    reader: bool


class SignIn(BaseModel):
    code: str = Field(description="What follows #code= in the link.")


class SignedIn(BaseModel):
    token: str


@router.get("/session")
async def session(request: Request) -> Session:
    """What the caller may do."""
    return Session(owner=is_owner(request), reader=is_reader(request))


@router.post("/session")
def sign_in(ws: WorkspaceDep, link: Annotated[SignIn, Body(examples=[{"code": "CODE"}])]) -> SignedIn:
    """Exchange the code of the link that `folkgraph serve` printed for the workspace's token."""
    if not redeem_code(ws, link.code):
        raise HTTPException(
            403, "this link is used or expired: paste the token from the workspace's secrets/token"
        )
    return SignedIn(token=ws.token)
