"""Finding claims by their words or by their meaning."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import graphene
from graphene.utils.module_loading import import_string
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import FIRST, Page, connection_type, list_page, page_arguments
from folkgraph.api.graphql.context import Context
from folkgraph.api.graphql.inputs import sort_type, where_type
from folkgraph.api.graphql.resolvers import field_key, resolve_list
from folkgraph.api.graphql.scalars import JSON
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.reader import Batch, Row
from folkgraph.schema.errors import FolkgraphError

if TYPE_CHECKING:
    from folkgraph.graph.query.similarity import Vector, Vectors

MAX_QUERY = 500
#: Nearness has no natural end, so a search by meaning keeps this many claims.
MOST_NEAR = 100

SearchBy = graphene.Enum("SearchBy", [("WORDS", "words"), ("MEANING", "meaning")])


def _claims_field(help: str, first: int, **arguments: Any) -> Any:
    # The type Claim is made of this module's fields too, so it is looked up late.
    claims = graphene.NonNull(lambda: connection_type(import_string("folkgraph.api.graphql.nodes.Claim")))
    return graphene.Field(claims, description=help, **page_arguments(first), **arguments)


@dataclass(frozen=True, slots=True)
class _Found:
    selection: Where
    ranked: list[Row] | None = None  # by meaning


class Search(graphene.ObjectType):
    """What a search found."""

    selection = JSON(required=True, description="A ClaimWhere that selects just these claims, for /export.")
    claims = _claims_field(
        "Unless sorted: the best supported first, or the nearest in meaning.",
        FIRST,
        sort=graphene.List(graphene.NonNull(sort_type("Claim"))),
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
            return _Found(where)
        if (by or SearchBy.WORDS) == SearchBy.WORDS:
            return _Found({**where, "AND": [*(where.get("AND") or ()), {"text": {"hasWords": query}}]})
        ranked = _by_meaning(info.context, query, where)
        return _Found({"id": {"in": [claim["id"] for claim in ranked]}}, ranked)


class ClaimFields:
    similarity = graphene.Float(
        description="Its cosine to what was asked for, in `similar` and an unsorted search by meaning."
    )
    similar = _claims_field(
        "The nearest claims in meaning.", 10, where=graphene.Argument(where_type("Claim"))
    )

    @staticmethod
    def resolve_similarity(claim: Row, _info: GraphQLResolveInfo) -> float | None:
        return claim.get("similarity")

    @staticmethod
    def resolve_similar(
        claim: Row, info: GraphQLResolveInfo, where: Where | None = None, **page: Any
    ) -> Page[Row]:
        near = claim.batch.shared(field_key(info), partial(_similar, info.context, where))
        return list_page(near.get(claim["id"], []), **page)


def _similar(context: Context, where: Where | None, ids: list[str]) -> dict[str, list[Row]]:
    from folkgraph.graph.query.similarity import vectors_of

    vectors = vectors_of(context.ws)
    if not vectors:
        return {}
    near = _nearest(context, vectors, vectors.of(ids), where)
    return {id: [claim for claim in claims if claim["id"] != id] for id, claims in near.items()}


def _by_meaning(context: Context, query: str, where: Where) -> list[Row]:
    from folkgraph.graph.query.similarity import embed_query, vectors_of

    vectors = vectors_of(context.ws)
    if not vectors:
        return []
    vector = context.models.call(embed_query, vectors.settings(context.ws.settings.models), query)
    return _nearest(context, vectors, {query: vector}, where)[query]


def _nearest(
    context: Context, vectors: "Vectors", asked: "dict[str, Vector]", where: Where | None
) -> dict[str, list[Row]]:
    """For each vector asked about, the claims near it that pass the filter, with their `similarity`."""
    cosines = vectors.nearest(context.graph, asked, where, MOST_NEAR)
    claims = context.graph.by_id("Claim", sorted({id for near in cosines.values() for id in near}))
    batch = Batch(context.graph, "Claim")
    return {  # a hidden claim has a vector, but is no node
        key: [batch.add(claims[id] | {"similarity": near[id]}) for id in near if id in claims]
        for key, near in cosines.items()
    }
