"""Claims and posted triples as sentences."""

from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api import verbalization
from folkgraph.api.graphql.connections import list_of
from folkgraph.api.graphql.resolvers import field_key
from folkgraph.api.graphql.scalars import JSON
from folkgraph.graph.query.reader import Row
from folkgraph.training.tasks import wording


def _model_argument() -> Any:
    help = "`rules`, one of `training.verbalizers`, or a verbalizer that a job has trained."
    return graphene.String(required=True, default_value=wording.RULES, description=help)


class TripleInput(graphene.InputObjectType):
    subject = graphene.String(required=True)
    predicate = graphene.String(required=True)
    object = graphene.String(default_value="")
    negated = graphene.Boolean(default_value=False)


class Sentence(graphene.ObjectType):
    """A triple in words."""

    text = graphene.String(required=True)
    rejection = graphene.String(description="Why the model's sentence gave way to the rules', if it did.")


class Wording(graphene.ObjectType):
    """The sentences of the claims, then of the triples, and then of the findings."""

    sentences = list_of(Sentence)
    rejected = JSON(
        required=True, description="The number of the model's sentences rejected for each reason."
    )


class Query(graphene.ObjectType):
    verbalize = graphene.Field(
        Wording,
        required=True,
        description="Turn claims and findings, given by id, and other triples into sentences.",
        claims=graphene.List(graphene.NonNull(graphene.ID)),
        triples=graphene.List(graphene.NonNull(TripleInput)),
        findings=graphene.List(graphene.NonNull(graphene.ID)),
        model=_model_argument(),
    )

    @staticmethod
    def resolve_verbalize(
        _root: None,
        info: GraphQLResolveInfo,
        model: str,
        claims: Any = None,
        triples: Any = None,
        findings: Any = None,
    ) -> wording.Wording:
        context = info.context
        return verbalization.verbalize(
            context.ws, context.graph, context.models, model, claims or [], triples or [], findings or []
        )


class ClaimFields:
    verbalized = graphene.Field(
        Sentence, required=True, description="The claim as a verbalizer words it.", model=_model_argument()
    )

    @staticmethod
    def resolve_verbalized(claim: Row, info: GraphQLResolveInfo, model: str) -> wording.Sentence:
        def read(ids: list[str]) -> dict[str, wording.Sentence]:
            context = info.context
            worded = verbalization.verbalize(context.ws, context.graph, context.models, model, ids, [])
            return dict(zip(ids, worded.sentences, strict=True))

        return claim.batch.shared(field_key(info), read)[claim["id"]]
