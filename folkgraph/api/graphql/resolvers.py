"""Resolvers that read the graph. Each looks ahead at what the query selects, and reads only that."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from graphql import FieldNode, FragmentSpreadNode, GraphQLResolveInfo, InlineFragmentNode, SelectionSetNode

from folkgraph.api.graphql.connections import FIRST, NESTED_FIRST, Page
from folkgraph.graph.filters import snake_case
from folkgraph.graph.kinds import PROPERTIES, Link
from folkgraph.graph.ordering import cursor_of, order_of
from folkgraph.graph.reader import Listing, Row


@dataclass(frozen=True, slots=True)
class Stored:
    """Resolves a property that goes into the response as the store gave it."""

    name: str

    def __call__(self, row: Row, _info: GraphQLResolveInfo) -> Any:
        return row[self.name]


def resolve_list(kind: str, _root: None, info: GraphQLResolveInfo, **arguments: Any) -> Page[Row]:
    graph, listing = info.context.graph, _listing(kind, info, arguments, FIRST)
    rows = graph.find(listing) if _wants_rows(info) else []
    return _page(listing, rows, partial(graph.count, kind, listing.where))


def resolve_neighbours(link: Link, row: Row, info: GraphQLResolveInfo, **arguments: Any) -> Page[Row]:
    batch, field = row.batch, field_key(info)

    def read(ids: list[str]) -> tuple[Listing, dict[str, list[Row]]]:
        listing = _listing(link.target, info, arguments, NESTED_FIRST)
        return listing, batch.graph.neighbours(batch.kind, link, listing, ids) if _wants_rows(info) else {}

    def count() -> int:
        count_all = partial(batch.graph.count_neighbours, batch.kind, link, listing.where)
        return batch.shared((field, "count"), count_all).get(row["id"], 0)

    listing, pages = batch.shared(field, read)
    return _page(listing, pages.get(row["id"], []), count)


def resolve_neighbour(link: Link, row: Row, info: GraphQLResolveInfo) -> Row | None:
    batch = row.batch

    def read(ids: list[str]) -> dict[str, Row]:
        return batch.graph.neighbour(batch.kind, link, _properties(link.target, info, info.field_nodes), ids)

    return batch.shared(field_key(info), read).get(row["id"])


def field_key(info: GraphQLResolveInfo) -> tuple[int, ...]:
    """The same for every row of a list that this place in the query is resolved for."""
    return tuple(map(id, info.field_nodes))


def _listing(kind: str, info: GraphQLResolveInfo, arguments: dict[str, Any], usual_size: int) -> Listing:
    sort = [{name: way and way.value for name, way in key.items()} for key in arguments.get("sort") or ()]
    size = usual_size if arguments["first"] is None else arguments["first"]
    edges = _selected(info, info.field_nodes, "edges")
    nodes = [*_selected(info, info.field_nodes, "nodes"), *_selected(info, edges, "node")]
    properties = _properties(kind, info, nodes)
    # One row more than the page holds tells whether there is a next page.
    return Listing(
        kind, arguments.get("where"), order_of(kind, sort), size + 1, arguments.get("after"), properties
    )


def _page(listing: Listing, rows: list[Row], count: Callable[[], int]) -> Page[Row]:
    size = listing.limit - 1
    return Page(
        rows[:size],
        len(rows) > size,
        bool(listing.after),
        lambda _, row: cursor_of(listing.order, row),
        count,
    )


def _wants_rows(info: GraphQLResolveInfo) -> bool:
    return any(field.name.value != "totalCount" for field in _selected(info, info.field_nodes))


def _properties(kind: str, info: GraphQLResolveInfo, parents: Iterable[FieldNode]) -> list[str]:
    names = (snake_case(field.name.value) for field in _selected(info, parents))
    return [name for name in names if name in PROPERTIES[kind]]


def _selected(
    info: GraphQLResolveInfo, parents: Iterable[FieldNode], name: str | None = None
) -> list[FieldNode]:
    fields = (field for parent in parents for field in _fields(info, parent.selection_set))
    return [field for field in fields if name in (None, field.name.value)]


def _fields(info: GraphQLResolveInfo, selections: SelectionSetNode | None) -> Iterator[FieldNode]:
    for selection in selections.selections if selections else ():
        if isinstance(selection, FieldNode):
            yield selection
        elif isinstance(selection, FragmentSpreadNode):
            yield from _fields(info, info.fragments[selection.name.value].selection_set)
        elif isinstance(selection, InlineFragmentNode):
            yield from _fields(info, selection.selection_set)
