"""What a rater's personal link allows. Its secret, the part after the #, is the bearer token here."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, HTTPException
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, StrictInt

from folkgraph.api.access import WorkspaceDep
from folkgraph.rating.links import Assignment, open_link, rate_item
from folkgraph.rating.studies import Item
from folkgraph.schema.rubrics import CLAIM_RUBRIC, Rubric

router = APIRouter(tags=["rating"])

_SCORES = {scale.name: scale.values[-1] for scale in CLAIM_RUBRIC.scales}
_SECRET = HTTPBearer(
    auto_error=False, scheme_name="PersonalLink", description="The secret of a rater's link."
)


def require_link(
    ws: WorkspaceDep, secret: Annotated[HTTPAuthorizationCredentials | None, Depends(_SECRET)]
) -> Assignment:
    if secret and (assignment := open_link(ws, secret.credentials)):
        return assignment
    raise HTTPException(
        403, "this link is incomplete or was revoked, or its study is closed: ask whoever invited you"
    )


LinkDep = Annotated[Assignment, Depends(require_link)]


class RatersView(BaseModel):
    """A study as one rater may see it: no stratum, no mark on a repeat, and nobody else's scores."""

    rubric: Rubric
    items: tuple[Item, ...]
    scores: dict[str, dict[str, int]]


@router.get("/rating")
def read_assignment(assignment: LinkDep) -> RatersView:
    """The study's scales and items, and this rater's scores so far."""
    return RatersView(rubric=assignment.study.rubric, items=assignment.study.items, scores=assignment.scores)


@router.put("/rating/items/{item}", status_code=204)
def save_rating(
    ws: WorkspaceDep,
    assignment: LinkDep,
    item: str,
    scores: Annotated[dict[str, StrictInt], Body(examples=[_SCORES])],
) -> None:
    """Give an item a score on every scale. The rating is on disk when this answers."""
    rate_item(ws, assignment, item, scores)
