"""Resolvers that read the graph."""

from functools import partial
from typing import TYPE_CHECKING, Any

from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import FIRST, NESTED_FIRST, Page
from folkgraph.api.graphql.selections import asked_of, properties
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.narrowing import split_finding_filter
from folkgraph.graph.query.node_types import Link
from folkgraph.graph.query.reader import Batch, Graph, Row

if TYPE_CHECKING:
    from folkgraph.graph.summaries.findings import NarrowedFindings


class Stored:
    """Resolves a property that goes into the response as the store gave it."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, row: Row, _info: GraphQLResolveInfo) -> Any:
        return row[self.name]


def resolve_list(kind: str, _root: None, info: GraphQLResolveInfo, **arguments: Any) -> Page[Row]:
    graph, asked = (
        reader_of(kind, info, arguments.get("where")),
        asked_of(kind, info, info.field_nodes, arguments, FIRST),
    )
    rows = graph.find(asked.listing) if asked.wants_rows else []
    return asked.page(rows, partial(graph.count, kind, asked.listing.where))


def resolve_neighbours(link: Link, row: Row, info: GraphQLResolveInfo, **arguments: Any) -> Page[Row]:
    return row.batch.shared(field_key(info), partial(_pages, link, row.batch, info, arguments))[row["id"]]


def resolve_neighbour(link: Link, row: Row, info: GraphQLResolveInfo) -> Row | None:
    return row.batch.shared(link, partial(_ends, link, row.batch, info)).get(row["id"])


def _ends(link: Link, batch: Batch, info: GraphQLResolveInfo, ids: list[str]) -> dict[str, Row]:
    return batch.graph.neighbour(link, properties(link.target, info, info.field_nodes), ids)


def _pages(
    link: Link, batch: Batch, info: GraphQLResolveInfo, arguments: dict[str, Any], ids: list[str]
) -> dict[str, Page[Row]]:
    asked = asked_of(link.target, info, info.field_nodes, arguments, NESTED_FIRST)
    listing, reader = asked.listing, reader_of(link.target, info, arguments.get("where"))
    rows = (
        (batch.came_along(link, listing) or reader.neighbours(link, listing, ids)) if asked.wants_rows else {}
    )

    def count(id: str) -> int:
        return batch.shared(
            (field_key(info), "count"), partial(reader.count_neighbours, link, listing.where)
        ).get(id, 0)

    return {id: asked.page(rows.get(id, []), partial(count, id)) for id in ids}


def reader_of(kind: str, info: GraphQLResolveInfo, where: Where | None) -> "Graph | NarrowedFindings":
    """The store answers, unless findings have to be counted anew."""
    graph: Graph = info.context.graph
    if kind == "Finding" and split_finding_filter(where)[1]:
        from folkgraph.graph.summaries.findings import NarrowedFindings

        return NarrowedFindings(graph)
    return graph


def field_key(info: GraphQLResolveInfo) -> tuple[int, ...]:
    """The same for every row of a list that this place in the query is resolved for."""
    return tuple(map(id, info.field_nodes))
