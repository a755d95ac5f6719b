"""Resolvers that find claims by their meaning."""

from functools import partial
from typing import TYPE_CHECKING, Any

from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import Page, list_page
from folkgraph.api.graphql.context import Context
from folkgraph.api.graphql.resolvers import field_key
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.reader import Batch, Row

if TYPE_CHECKING:
    from folkgraph.graph.query.similarity import Vector, Vectors

#: Nearness has no natural end, so a search by meaning keeps this many claims.
MOST_NEAR = 100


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


def by_meaning(context: Context, query: str, where: Where) -> list[Row]:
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
    batch = Batch(context.graph, "Claim", where)
    return {  # a hidden claim has a vector, but is no node
        key: [batch.add(claims[id] | {"similarity": near[id]}) for id in near if id in claims]
        for key, near in cosines.items()
    }
