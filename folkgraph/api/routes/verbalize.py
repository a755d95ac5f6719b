"""Triples as sentences."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from folkgraph.api import verbalization
from folkgraph.api.access import READER, GraphDep, ModelsDep, WorkspaceDep
from folkgraph.training.tasks.wording import RULES, Wording

router = APIRouter(tags=["training"])

_EXAMPLE = {"triples": [{"subject": "Germans", "predicate": "love", "object": "small talk", "negated": True}]}


class PostedTriple(BaseModel, extra="forbid"):
    subject: str
    predicate: str
    object: str = ""
    negated: bool = False


class VerbalizeRequest(BaseModel, extra="forbid"):
    claims: list[str] = Field([], description="Ids of claims.")
    triples: list[PostedTriple] = []
    findings: list[str] = Field([], description="Ids of findings.")
    model: str = Field(
        RULES, description="One of `training.verbalizers`, or a verbalizer that a job has trained."
    )


@router.post("/verbalize", dependencies=[READER])
def verbalize(
    ws: WorkspaceDep,
    graph: GraphDep,
    models: ModelsDep,
    asked: Annotated[VerbalizeRequest, Body(examples=[_EXAMPLE])],
) -> Wording:
    """A sentence for each claim, triple and finding. The rules stand in where a model's is unfaithful."""
    triples = [triple.model_dump() for triple in asked.triples]
    return verbalization.verbalize(ws, graph, models, asked.model, asked.claims, triples, asked.findings)
