"""Fields that sum claims up: sentiment shares, predicates, and support as a rate by community and period."""

from functools import partial
from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import (
    FIRST,
    NESTED_FIRST,
    Page,
    connection_type,
    list_of,
    list_page,
    page_arguments,
)
from folkgraph.api.graphql.harm import TERM_HARM
from folkgraph.api.graphql.inputs import where_type
from folkgraph.api.graphql.resolvers import Stored, field_key
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.node_types import MATCHING
from folkgraph.graph.query.reader import Row
from folkgraph.graph.summaries import counts, harm, prevalence, profiles

UNDATED = "The number of posts that a test of `created` leaves out only because they have no date."


class SentimentShare(graphene.ObjectType):
    """The claims with one sentiment, as in figure 2 of StereoKG. Shares are null where there is no claim."""

    sentiment = graphene.String(required=True)
    count = graphene.Int(required=True)
    share = graphene.Float()
    low = graphene.Float(description="The lower end of the share's 95% Wilson interval.")
    high = graphene.Float(description="Its upper end.")


class PredicateUse(graphene.ObjectType):
    """The claims about one entity that have one verb."""

    lemma = graphene.String(required=True)
    claim_count = graphene.Int(required=True)
    support = graphene.Int(required=True, description="The sum of their support.")
    harm = graphene.Float(
        description=f"That of its verb as a term. {TERM_HARM}",
        resolver=lambda row, info: harm.of_term(info.context.graph, row["lemma"]),
    )


class Prevalence(graphene.ObjectType):
    """How many of the posts scanned make the claims."""

    support = graphene.Int(required=True, description="The number of distinct posts that make one.")
    scanned = graphene.BigInt(required=True, description="The number of distinct posts searched.")
    per_thousand = graphene.Float(description="Support per thousand posts scanned; null where none were.")


class PeriodPrevalence(Prevalence):
    """Prevalence in one month or year."""

    period = graphene.String(required=True, description="Such as 2016 or 2016-03.", source="name")


class Community(Prevalence):
    """Prevalence in one community."""

    name = graphene.String(required=True)


Period = graphene.Enum("Period", [("MONTH", "month"), ("YEAR", "year")])


def _claims() -> Any:
    return graphene.Argument(
        where_type("Claim"), description="Count only these claims, in the posts that it names."
    )


def _months() -> dict[str, Any]:
    return {
        "since": graphene.String(description="The first year or month, such as 2016 or 2016-03."),
        "until": graphene.String(description="The last year or month."),
    }


def _counted(
    row: Row | None, info: GraphQLResolveInfo, where: Where | None = None, **bounds: Any
) -> tuple[prevalence.Scope, list[prevalence.Cell]]:
    """The scope that the arguments name, and the posts of a claim, of an entity or of the whole graph."""
    ws, graph = info.context.ws, info.context.graph
    if row is None:
        return prevalence.Scope(ws, **bounds), prevalence.count_posts(graph, where)

    def read(ids: list[str]) -> tuple[prevalence.Scope, dict[str, list[prevalence.Cell]]]:
        return prevalence.Scope(ws, **bounds), prevalence.count_posts_of(graph, row.batch.kind, where, ids)

    scope, posts = row.batch.shared(field_key(info), read)
    return scope, posts.get(row["id"], [])


def _prevalence(row: Row, info: GraphQLResolveInfo, **arguments: Any) -> prevalence.Rate:
    scope, posts = _counted(row, info, **arguments)
    return scope.total(posts)


def _timeline(row: Row | None, info: GraphQLResolveInfo, by: Any, **arguments: Any) -> list[prevalence.Rate]:
    scope, posts = _counted(row, info, **arguments)
    return scope.rates(posts, (by or Period.YEAR).value)


def _communities(
    row: Row | None, info: GraphQLResolveInfo, first: int, after: str | None = None, **arguments: Any
) -> Page[prevalence.Rate]:
    scope, posts = _counted(row, info, **arguments)
    return list_page(scope.by_community(posts), first, after)


def prevalence_field(**arguments: Any) -> Any:
    help = "Support per thousand posts scanned, in all or in a community or period."
    scope = {"community": graphene.String(), **_months(), **arguments}
    return graphene.Field(Prevalence, required=True, description=help, resolver=_prevalence, **scope)


def timeline_field(**arguments: Any) -> Any:
    help = "Prevalence in each period in which posts were scanned, oldest first. Undated posts are left out."
    scope = {
        "by": Period(default_value=Period.YEAR),
        "community": graphene.String(),
        **_months(),
        **arguments,
    }
    return list_of(PeriodPrevalence, description=help, resolver=_timeline, **scope)


def communities_field(first: int = NESTED_FIRST, **arguments: Any) -> Any:
    help = "The communities where the claims are made, by support."
    scope = {**_months(), **page_arguments(first), **arguments}
    return graphene.Field(
        connection_type(Community), required=True, description=help, resolver=_communities, **scope
    )


def _matching(name: str) -> Any:
    help = f"Its {MATCHING[name]} under the `where` of its list: in that community, period, source and so on."
    return graphene.Int(required=True, description=help, resolver=Stored(name))


class ClaimFields:
    matching_support = _matching("matching_support")
    matching_voices = _matching("matching_voices")
    per_thousand = graphene.Float(description="Its support per thousand posts scanned; null where none were.")
    prevalence = prevalence_field()
    timeline = timeline_field()
    communities = communities_field()

    @staticmethod
    def resolve_per_thousand(claim: Row, info: GraphQLResolveInfo) -> float | None:
        return prevalence.Rate("", claim["support"], info.context.posts_scanned).per_thousand


class EntityFields:
    sentiment_shares = list_of(SentimentShare, where=_claims(), description="Negative, neutral and positive.")
    predicates = graphene.Field(
        connection_type(PredicateUse),
        required=True,
        description="The verbs of its claims, commonest first.",
        where=_claims(),
        **page_arguments(NESTED_FIRST),
    )
    prevalence = prevalence_field(where=_claims())
    timeline = timeline_field(where=_claims())
    communities = communities_field(where=_claims())

    @staticmethod
    def resolve_sentiment_shares(
        entity: Row, info: GraphQLResolveInfo, where: Where | None = None
    ) -> list[profiles.Share]:
        read = partial(profiles.sentiment_shares, entity.batch.graph, where)
        return entity.batch.shared(field_key(info), read)[entity["id"]]

    @staticmethod
    def resolve_predicates(
        entity: Row,
        info: GraphQLResolveInfo,
        first: int,
        after: str | None = None,
        where: Where | None = None,
    ) -> Page[dict[str, Any]]:
        read = partial(profiles.predicates, entity.batch.graph, where)
        return list_page(entity.batch.shared(field_key(info), read)[entity["id"]], first, after)


class Query(graphene.ObjectType):
    timeline = timeline_field(where=_claims())
    communities = communities_field(FIRST, where=_claims())
    undated_posts = graphene.Int(required=True, description=UNDATED, where=_claims())

    @staticmethod
    def resolve_undated_posts(_root: None, info: GraphQLResolveInfo, where: Where | None = None) -> int:
        return counts.undated_posts(info.context.graph, "Claim", where)
