"""The owner's own traits and corrections in GraphQL."""

from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import Page, connection_type, list_page, page_arguments
from folkgraph.api.graphql.jobs import Job
from folkgraph.api.graphql.nodes import Claim
from folkgraph.rating import corrections


class Correction(graphene.ObjectType):
    """The owner's word on whether a claim expresses a trait."""

    claim = graphene.ID(required=True, description="The id of the claim, or of a mention's triple.")
    text = graphene.String(description="Null while the graph has no such claim.")
    trait = graphene.ID(required=True)
    holds = graphene.Boolean(description="Its side of the trait; null where it does not express it.")


class TraitChange(graphene.ObjectType):
    """A trait that was added or removed. The graph shows it once the job is done."""

    id = graphene.ID(required=True)
    job = graphene.Field(Job, required=True)


class Query(graphene.ObjectType):
    corrections = graphene.Field(
        connection_type(Correction), required=True, description="For the owner only.", **page_arguments()
    )

    @staticmethod
    def resolve_corrections(_root: None, info: GraphQLResolveInfo, **page: Any) -> Page[Any]:
        info.context.require_owner()
        return list_page(corrections.list_corrections(info.context.ws, info.context.graph), **page)


_ASSIGNMENT = {
    "claim": graphene.ID(required=True, description="The id of a claim or of a mention."),
    "trait": graphene.ID(required=True),
}
_WORDINGS = graphene.NonNull(graphene.String)


class Mutation(graphene.ObjectType):
    correct_trait = graphene.Field(
        Claim,
        description="Say whether a claim expresses a trait. Gives the claim; null for a mention.",
        holds=graphene.Boolean(description="Its side of the trait; null where it does not express it."),
        **_ASSIGNMENT,
    )
    undo_correction = graphene.Field(Claim, description="Leave it to the assignment again.", **_ASSIGNMENT)
    add_trait = graphene.Field(
        TraitChange,
        required=True,
        description="Add a trait of your own, or define it anew.",
        says=graphene.String(required=True, description='What is said of a group: "queue patiently".'),
        denies=graphene.String(description="The other side; by default, its negation."),
        facet=graphene.String(),
        examples=graphene.List(_WORDINGS, description="Other ways to say it."),
        opposites=graphene.List(_WORDINGS, description="Ways to deny it."),
    )
    remove_trait = graphene.Field(
        TraitChange, required=True, description="Remove a trait of your own.", id=graphene.ID(required=True)
    )

    @staticmethod
    def resolve_correct_trait(
        _root: None, info: GraphQLResolveInfo, claim: str, trait: str, holds: bool | None = None
    ) -> Any:
        corrections.correct(info.context.ws, info.context.graph, claim, trait, holds)
        info.context.publish()
        return info.context.graph.claim(claim)

    @staticmethod
    def resolve_undo_correction(_root: None, info: GraphQLResolveInfo, claim: str, trait: str) -> Any:
        corrections.undo_correction(info.context.ws, info.context.graph, claim, trait)
        info.context.publish()
        return info.context.graph.claim(claim)

    @staticmethod
    def resolve_add_trait(
        _root: None,
        info: GraphQLResolveInfo,
        says: str,
        examples: list[str] | None = None,
        opposites: list[str] | None = None,
        **details: str | None,
    ) -> dict[str, Any]:
        from folkgraph.ingest.traits.own import add_trait

        return _built(info, add_trait(info.context.ws, says, examples or [], opposites or [], **details).id)

    @staticmethod
    def resolve_remove_trait(_root: None, info: GraphQLResolveInfo, id: str) -> dict[str, Any]:
        from folkgraph.ingest.traits.own import remove_trait

        remove_trait(info.context.ws, id)
        return _built(info, id)


def _built(info: GraphQLResolveInfo, trait: str) -> dict[str, Any]:
    """Assigning takes the models, which the server leaves to a worker."""
    from folkgraph.jobs.queue import submit

    return {"id": trait, "job": submit(info.context.ws, "build", {"name": f"the trait {trait}"})}
