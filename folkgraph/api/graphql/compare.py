"""Comparing two sets of statements."""

from typing import TYPE_CHECKING, Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import (
    NESTED_FIRST,
    Page,
    connection_type,
    list_of,
    list_page,
    page_arguments,
    page_of,
    span_of,
)
from folkgraph.api.graphql.harm import SIDE_HARM, TERM_HARM
from folkgraph.api.graphql.inputs import where_type
from folkgraph.api.graphql.nodes import Claim
from folkgraph.api.graphql.resolvers import resolve_list
from folkgraph.api.graphql.summaries import UNDATED
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.reader import Row
from folkgraph.graph.summaries import harm

if TYPE_CHECKING:  # every GraphQL query imports this module, and few need NumPy or DuckDB
    from folkgraph.graph.summaries.comparison import Side

Sides = dict[str, "Side"]


class TermContrast(graphene.ObjectType):
    """A word of the predicates and objects on either side."""

    term = graphene.String(required=True)
    count_a = graphene.Int(required=True, description="How often the first side uses it.")
    count_b = graphene.Int(required=True)
    voices_a = graphene.Int(required=True, description="How many of the first side's voices use it.")
    voices_b = graphene.Int(required=True)
    z = graphene.Float(required=True, description="Of its voices: above 0 for a, below 0 for b.")
    harm = graphene.Float(
        description=TERM_HARM,
        resolver=lambda row, info: harm.of_term(info.context.graph, row.term),
    )


class TraitContrast(graphene.ObjectType):
    """A side of a trait that the statements on either side assert."""

    trait = graphene.ID(required=True)
    holds = graphene.Boolean(required=True)
    name = graphene.String(required=True, description="What that side says.")
    voices_a = graphene.Int(required=True)
    voices_b = graphene.Int(required=True)
    z = graphene.Float(required=True, description="Above 0 for a, below 0 for b.")
    q = graphene.Float(required=True, description="The false discovery rate at which the two differ.")
    harm = graphene.Float(
        description=SIDE_HARM,
        resolver=lambda row, info: harm.of_side(info.context.graph, row.trait, row.holds),
    )


class ScoreContrast(graphene.ObjectType):
    """A score of the claims on people and culture, as a mean over each side's voices."""

    measure = graphene.String(required=True, description="warmth, competence or harm.")
    mean_a = graphene.Float(required=True)
    mean_b = graphene.Float(required=True)
    difference = graphene.Float(required=True, description="The first mean less the second.")
    low = graphene.Float(required=True, description="The lower end of its 95% Welch interval.")
    high = graphene.Float(required=True, description="Its upper end.")


class ComparisonSide(graphene.ObjectType):
    """The statements that pass one of the two filters."""

    statements = graphene.Int(required=True, description="Their number.")
    voices = graphene.Int(required=True, description="The number of their independent sayers.")
    undated_posts = graphene.Int(required=True, description=UNDATED)
    claims = graphene.Field(
        connection_type(Claim),
        required=True,
        description="Their claims behind a term or a trait. Their `matchingVoices` count just those.",
        term=graphene.String(),
        trait=graphene.ID(),
        holds=graphene.Boolean(),
        **page_arguments(NESTED_FIRST),
    )

    @staticmethod
    def resolve_claims(
        side: "Side",
        info: GraphQLResolveInfo,
        term: str | None = None,
        trait: str | None = None,
        holds: bool | None = None,
        **paging: Any,
    ) -> Page[Row]:
        most = [{"matchingVoices": "DESC"}, {"matchingSupport": "DESC"}]
        return resolve_list(
            "Claim", None, info, where=side.claims_behind(term, trait, holds), sort=most, **paging
        )


class Comparison(graphene.ObjectType):
    """Two sets of statements, side by side."""

    a = graphene.Field(ComparisonSide, required=True)
    b = graphene.Field(ComparisonSide, required=True)
    terms = graphene.Field(
        connection_type(TermContrast),
        required=True,
        description="The most distinctive first.",
        commonest=graphene.Boolean(description="Put those with most voices first instead."),
        **page_arguments(),
    )
    traits = graphene.Field(
        connection_type(TraitContrast),
        required=True,
        description="The most distinctive first.",
        **page_arguments(),
    )
    scores = list_of(ScoreContrast, description="Empty unless each side has two voices.")

    @staticmethod
    def resolve_scores(sides: Sides, info: GraphQLResolveInfo) -> list[Any]:
        from folkgraph.graph.summaries.portrayal import contrast_scores

        return contrast_scores(info.context.graph, sides["a"].where, sides["b"].where)

    @staticmethod
    def resolve_traits(sides: Sides, info: GraphQLResolveInfo, **paging: Any) -> Page[Any]:
        from folkgraph.graph.summaries.testimony import contrast_traits

        return list_page(contrast_traits(info.context.graph, sides["a"].where, sides["b"].where), **paging)

    @staticmethod
    def resolve_terms(
        sides: Sides, _info: GraphQLResolveInfo, commonest: bool = False, **paging: Any
    ) -> Page[Any]:
        from folkgraph.graph.summaries.comparison import contrast

        span = span_of(paging["first"], paging.get("after"))
        total, terms = contrast(sides["a"], sides["b"], bool(commonest), span)
        return page_of(terms, span, total)


class Query(graphene.ObjectType):
    compare = graphene.Field(
        Comparison,
        required=True,
        description="The terms that set two entities, communities, sources, labels or periods apart.",
        a=graphene.Argument(where_type("Statement"), required=True),
        b=graphene.Argument(where_type("Statement"), required=True),
    )

    @staticmethod
    def resolve_compare(_root: None, info: GraphQLResolveInfo, **wheres: Where) -> Sides:
        from folkgraph.graph.summaries.comparison import Side

        return {name: Side(info.context.graph, where) for name, where in wheres.items()}
