"""What was read: its communities and its funnel, and the platforms, sources and columns to filter it by."""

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
from folkgraph.graph.summaries import census, counts
from folkgraph.graph.summaries.status import Status
from folkgraph.report.funnel import Funnel as WordedFunnel
from folkgraph.report.funnel import funnel_of


class Facet(graphene.ObjectType):
    """A value, and how many of the graph's posts have it."""

    name = graphene.String(required=True)
    posts = graphene.Int(required=True)


class KeptColumn(graphene.ObjectType):
    """A column that `--keep-column` carried into the graph."""

    name = graphene.String(required=True)
    numeric = graphene.Boolean(required=True, description="Whether most of its values are numbers.")
    min = graphene.Float()
    max = graphene.Float()
    values = graphene.Field(
        connection_type(Facet),
        required=True,
        description="The commonest first.",
        **page_arguments(NESTED_FIRST),
    )

    @staticmethod
    def resolve_values(
        column: counts.KeptColumn, info: GraphQLResolveInfo, **paging: Any
    ) -> Page[counts.Facet]:
        return list_page(counts.column_facets(info.context.graph, column.name), **paging)


class Facets(graphene.ObjectType):
    """The values that posts have."""

    platforms = list_of(Facet, resolver=lambda graph, _info: counts.post_facets(graph, "platform"))
    sources = list_of(Facet, resolver=lambda graph, _info: counts.post_facets(graph, "source"))
    columns = list_of(KeptColumn, resolver=lambda graph, _info: counts.kept_columns(graph))


class CommunityRead(graphene.ObjectType):
    """The posts that were read in one community."""

    name = graphene.String(description="Null for the posts that have no community.")
    scanned = graphene.BigInt(required=True, description="The number of distinct posts searched.")
    support = graphene.Int(required=True, description="The number of those that make a claim.")
    first = graphene.String(description="The first month in which any is dated, such as 2016-03.")
    last = graphene.String(description="The last such month.")


class FunnelStep(graphene.ObjectType):
    """What reached a stage, or was dropped for a reason."""

    name = graphene.String(required=True, description="Its key in `status.funnel`.")
    meaning = graphene.String(required=True)
    count = graphene.BigInt(required=True)


class Funnel(graphene.ObjectType):
    """`status.funnel`, in words."""

    stages = list_of(FunnelStep)
    dropped = list_of(FunnelStep, description="The commonest first.")


class Query(graphene.ObjectType):
    facets = graphene.Field(
        Facets,
        required=True,
        description="The platforms, sources and kept columns that there are to filter by.",
        resolver=lambda _root, info: info.context.graph,
    )
    census = graphene.Field(
        connection_type(CommunityRead),
        required=True,
        description="Every community that was read, the largest first.",
        **page_arguments(),
    )
    funnel = graphene.Field(Funnel, description="What became of the records read; null if none were.")

    @staticmethod
    def resolve_census(_root: None, info: GraphQLResolveInfo, **paging: Any) -> Page[dict[str, Any]]:
        return list_page(census.communities_read(info.context.graph), **paging)

    @staticmethod
    def resolve_funnel(_root: None, info: GraphQLResolveInfo) -> WordedFunnel | None:
        return funnel_of(Status(info.context.ws, info.context.graph).funnel)
