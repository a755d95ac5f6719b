"""Triples as sentences."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from folkgraph.api import verbalization
from folkgraph.api.access import READER, GraphDep, ModelsDep, WorkspaceDep
from folkgraph.training.tasks.wording import RULES, Wording

router = APIRouter(tags=["training"])


class PostedTriple(BaseModel, extra="forbid"):
    subject: str = Field(examples=["Germans"])
    predicate: str = Field(examples=["love"])
    object: str = Field("", examples=["small talk"])
    negated: bool = False


class VerbalizeRequest(BaseModel, extra="forbid"):
    claims: list[str] = Field([], description="Ids of claims.", examples=[[]])
    triples: list[PostedTriple] = []
    model: str = Field(
        RULES, description="One of `training.verbalizers`, or a verbalizer that a job has trained."
    )


@router.post("/verbalize", dependencies=[READER])
def verbalize(ws: WorkspaceDep, graph: GraphDep, models: ModelsDep, asked: VerbalizeRequest) -> Wording:
    """A sentence for each claim and then each triple. The rules stand in where a model's is unfaithful."""
    triples = [triple.model_dump() for triple in asked.triples]
    return verbalization.verbalize(ws, graph, models, asked.model, asked.claims, triples)
