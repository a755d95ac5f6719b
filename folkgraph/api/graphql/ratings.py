"""Rating and hiding claims, and the results of studies. These use the ledger, so they never lag."""

from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import (
    NESTED_FIRST,
    Page,
    connection_type,
    list_of,
    list_page,
    page_arguments,
)
from folkgraph.api.graphql.scalars import JSON, DateTime
from folkgraph.rating import curation, records, studies
from folkgraph.rating.report import report
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import CLAIM_RUBRIC, Subject
from folkgraph.workspace.ratings import rating_properties, study_ratings

RaterKind = graphene.Enum("RaterKind", [("PERSON", "person"), ("MODEL", "model")])


class Scale(graphene.ObjectType):
    """A question that raters answer with a whole number."""

    name = graphene.String(required=True)
    title = graphene.String(required=True)
    question = graphene.String(required=True)
    span = graphene.String(required=True, description="Such as 0 to 2.")


class Study(graphene.ObjectType):
    """A sample that was drawn to be rated."""

    number = graphene.Int(required=True)
    rubric = graphene.String(required=True, description="What is rated: claims, assignments or hypotheses.")
    items = graphene.Int(required=True, description="The number of its items, repeats included.")
    open = graphene.Boolean(required=True, description="While it is, only the owner sees its ratings.")
    scales = list_of(Scale)
    report = JSON(
        kind=RaterKind(default_value=RaterKind.PERSON),
        description="What `rate report --json` prints. Null until a rater of this kind has rated it, "
        "and for all but the owner while it is open.",
    )

    @staticmethod
    def resolve_rubric(study: studies.Study, _info: GraphQLResolveInfo) -> str:
        return study.rubric.name

    @staticmethod
    def resolve_items(study: studies.Study, _info: GraphQLResolveInfo) -> int:
        return len(study.items)

    @staticmethod
    def resolve_scales(study: studies.Study, _info: GraphQLResolveInfo) -> object:
        return study.rubric.scales

    @staticmethod
    def resolve_report(study: studies.Study, info: GraphQLResolveInfo, kind: Any) -> dict[str, Any] | None:
        if study.open and not info.context.owner:
            return None
        kind = _kind(kind)
        with info.context.ws.ledger.read() as db:
            ratings = study_ratings(db, study.number, kind)
        return report(study, kind, ratings) if ratings else None


class SavedRating(graphene.ObjectType):
    """A rating that is on disk. The graph has it, under this id, once `status.pending` is false."""

    id = graphene.ID(required=True)
    rater = graphene.String(required=True, description="The rater's pseudonym.")
    kind = graphene.String(required=True)
    triple = graphene.ID(required=True, description="The id of the claim, as it was when rated.")
    text = graphene.String(required=True, description="The wording that was rated.")


class HiddenClaim(graphene.ObjectType):
    """A claim that a curator keeps out of the graph."""

    id = graphene.ID(required=True)
    text = graphene.String(required=True)
    reason = graphene.String(required=True)
    created = DateTime(required=True, description="When it was hidden.")


class Query(graphene.ObjectType):
    studies = graphene.Field(
        connection_type(Study), required=True, description="The newest first.", **page_arguments(NESTED_FIRST)
    )
    hidden_claims = graphene.Field(
        connection_type(HiddenClaim), required=True, description="For the owner only.", **page_arguments()
    )

    @staticmethod
    def resolve_studies(_root: None, info: GraphQLResolveInfo, **page: Any) -> Page[Any]:
        with info.context.ws.ledger.read() as db:
            return list_page(studies.all_studies(db), **page)

    @staticmethod
    def resolve_hidden_claims(
        _root: None, info: GraphQLResolveInfo, **page: Any
    ) -> Page[curation.HiddenClaim]:
        info.context.require_owner()
        return list_page(curation.hidden_claims(info.context.ws), **page)


class Mutation(graphene.ObjectType):
    rate_claim = graphene.Field(
        SavedRating,
        required=True,
        description="Rate a claim's present wording, in place of this rater's earlier rating of it.",
        id=graphene.ID(required=True),
        rater=graphene.String(required=True, description="A name. Only its pseudonym is published."),
        kind=RaterKind(default_value=RaterKind.PERSON),
        **{
            scale.name.lower(): graphene.Int(required=True, description=scale.prompt)
            for scale in CLAIM_RUBRIC.scales
        },
    )
    close_study = graphene.Field(
        Study,
        required=True,
        description="End a study's links, and show its ratings to all who may read the graph.",
        number=graphene.Int(required=True),
    )
    hide_claim = graphene.Field(
        HiddenClaim,
        required=True,
        description="Keep a wrong claim out of the graph, exports and corpora. It is gone when this answers.",
        id=graphene.ID(required=True),
        reason=graphene.String(required=True),
    )
    restore_claim = graphene.Field(
        HiddenClaim, required=True, description="Bring a hidden claim back.", id=graphene.ID(required=True)
    )

    @staticmethod
    def resolve_rate_claim(
        _root: None, info: GraphQLResolveInfo, id: str, rater: str, kind: Any, **scores: int
    ) -> dict[str, Any]:
        claim = info.context.graph.claim(id)
        if claim is None:
            raise FolkgraphError(f"there is no claim {id!r}")
        by_scale = {name.upper(): score for name, score in scores.items()}
        wording = Subject(claim["id"], claim["text"])
        return rating_properties(records.rate_claim(info.context.ws, wording, rater, _kind(kind), by_scale))

    @staticmethod
    def resolve_close_study(_root: None, info: GraphQLResolveInfo, number: int) -> studies.Study:
        return studies.close_study(info.context.ws, number)

    @staticmethod
    def resolve_hide_claim(
        _root: None, info: GraphQLResolveInfo, id: str, reason: str
    ) -> curation.HiddenClaim:
        hidden = curation.hide(info.context.ws, info.context.graph, id, reason)
        info.context.publish()
        return hidden

    @staticmethod
    def resolve_restore_claim(_root: None, info: GraphQLResolveInfo, id: str) -> curation.HiddenClaim:
        restored = curation.restore(info.context.ws, id)
        info.context.publish()
        return restored


def _kind(argument: Any) -> Any:
    return (argument or RaterKind.PERSON).value
