"""What there is to filter posts by: platforms, sources and the columns kept from the input."""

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
from folkgraph.graph.summaries import counts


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


class Query(graphene.ObjectType):
    facets = graphene.Field(
        Facets,
        required=True,
        description="The platforms, sources and kept columns that there are to filter by.",
        resolver=lambda _root, info: info.context.graph,
    )
