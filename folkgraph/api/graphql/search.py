"""Finding claims by their words or by their meaning."""

from dataclasses import dataclass
from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import Page, connection_type, list_page, page_arguments
from folkgraph.api.graphql.inputs import sort_type, where_type
from folkgraph.api.graphql.meaning import MOST_NEAR, by_meaning
from folkgraph.api.graphql.nodes import Claim
from folkgraph.api.graphql.resolvers import resolve_list
from folkgraph.api.graphql.scalars import JSON
from folkgraph.api.graphql.summaries import UNDATED
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.reader import Row
from folkgraph.graph.summaries.counts import undated_posts
from folkgraph.schema.errors import FolkgraphError

MAX_QUERY = 500

SearchBy = graphene.Enum("SearchBy", [("WORDS", "words"), ("MEANING", "meaning")])


@dataclass(frozen=True, slots=True)
class _Found:
    where: Where  # without the words or the meaning that was asked for
    selection: Where
    ranked: list[Row] | None = None  # by meaning


class Search(graphene.ObjectType):
    """What a search found."""

    selection = JSON(required=True, description="A ClaimWhere that selects just these claims, for /export.")
    claims = graphene.Field(
        connection_type(Claim),
        required=True,
        description="Unless sorted: those with most voices first, or the nearest in meaning.",
        **page_arguments(),
        sort=graphene.List(graphene.NonNull(sort_type("Claim"))),
    )

    undated_posts = graphene.Int(required=True, description=UNDATED)

    @staticmethod
    def resolve_undated_posts(found: _Found, info: GraphQLResolveInfo) -> int:
        return undated_posts(
            info.context.graph, "Claim", found.selection if found.ranked is None else found.where
        )

    @staticmethod
    def resolve_claims(found: _Found, info: GraphQLResolveInfo, **arguments: Any) -> Page[Row]:
        if found.ranked is None or arguments.get("sort"):
            return resolve_list("Claim", None, info, where=found.selection, **arguments)
        return list_page(found.ranked, arguments["first"], arguments.get("after"))


class Query(graphene.ObjectType):
    search = graphene.Field(
        Search,
        required=True,
        description=f"The claims with a word that starts with each word of the query, or the {MOST_NEAR} "
        "nearest to it in meaning. An empty query finds all.",
        query=graphene.String(required=True),
        by=SearchBy(default_value=SearchBy.WORDS),
        where=graphene.Argument(where_type("Claim")),
    )

    @staticmethod
    def resolve_search(
        _root: None, info: GraphQLResolveInfo, query: str, by: Any, where: Where | None = None
    ) -> _Found:
        if len(query) > MAX_QUERY:
            raise FolkgraphError(f"a search may have at most {MAX_QUERY} characters")
        where = where or {}
        if not query.strip():
            return _Found(where, where)
        if (by or SearchBy.WORDS) == SearchBy.WORDS:
            return _Found(where, _with(where, {"text": {"hasWords": query}}))
        ranked = by_meaning(info.context, query, where)
        return _Found(where, _with(where, {"id": {"in": [claim["id"] for claim in ranked]}}), ranked)


def _with(where: Where, condition: Where) -> Where:
    return {**where, "AND": [*(where.get("AND") or ()), condition]}
