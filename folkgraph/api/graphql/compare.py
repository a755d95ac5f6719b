"""Comparing two entities, communities or periods."""

from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import NESTED_FIRST, Page, connection_type, list_page, page_arguments
from folkgraph.api.graphql.inputs import where_type
from folkgraph.api.graphql.nodes import Claim
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.reader import Row
from folkgraph.graph.query.selection import with_entity_ids
from folkgraph.graph.summaries import comparison

Sides = dict[str, comparison.Side]


class TermContrast(graphene.ObjectType):
    """A word of the predicates and objects on either side."""

    term = graphene.String(required=True)
    count_a = graphene.Int(required=True)
    count_b = graphene.Int(required=True)
    z = graphene.Float(required=True, description="Its log-odds z-score: above 0 for a, below 0 for b.")


class ComparisonSide(graphene.ObjectType):
    """The statements that pass one of the two filters."""

    statements = graphene.Int(required=True, description="Their number.")
    claims = graphene.Field(
        connection_type(Claim),
        required=True,
        description="The claims of those that use a term.",
        term=graphene.String(required=True),
        **page_arguments(NESTED_FIRST),
    )

    @staticmethod
    def resolve_claims(
        side: comparison.Side, info: GraphQLResolveInfo, term: str, **paging: Any
    ) -> Page[Row]:
        page: Page[Any] = list_page(side.claims(term.lower()), **paging)
        page.nodes = info.context.graph.nodes("Claim", page.nodes)
        return page


class Comparison(graphene.ObjectType):
    """Two sets of statements, side by side."""

    a = graphene.Field(ComparisonSide, required=True)
    b = graphene.Field(ComparisonSide, required=True)
    terms = graphene.Field(
        connection_type(TermContrast),
        required=True,
        description="The most distinctive first.",
        commonest=graphene.Boolean(description="Put the most used first instead."),
        **page_arguments(),
    )

    @staticmethod
    def resolve_terms(
        sides: Sides, _info: GraphQLResolveInfo, commonest: bool = False, **paging: Any
    ) -> Page[comparison.TermContrast]:
        terms = comparison.contrast(sides["a"], sides["b"])
        if commonest:
            terms.sort(key=lambda term: -term.count_a - term.count_b)
        return list_page(terms, **paging)


class Query(graphene.ObjectType):
    compare = graphene.Field(
        Comparison,
        required=True,
        description="The terms that set two entities, communities or periods apart.",
        a=graphene.Argument(where_type("Statement"), required=True),
        b=graphene.Argument(where_type("Statement"), required=True),
    )

    @staticmethod
    def resolve_compare(_root: None, info: GraphQLResolveInfo, **wheres: Where) -> Sides:
        graph = info.context.graph
        return {name: comparison.Side(graph, with_entity_ids(graph, where)) for name, where in wheres.items()}
