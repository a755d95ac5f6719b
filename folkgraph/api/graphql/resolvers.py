"""Resolvers that read the graph. Each looks ahead at what the query selects, and reads only that."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from graphql import FieldNode, FragmentSpreadNode, GraphQLResolveInfo, InlineFragmentNode, SelectionSetNode

from folkgraph.api.graphql.connections import FIRST, NESTED_FIRST, Page
from folkgraph.graph.query.filters import Where, snake_case
from folkgraph.graph.query.listings import Listing
from folkgraph.graph.query.narrowing import split_finding_filter
from folkgraph.graph.query.node_types import LINKS, MATCHING, PROPERTIES, Link
from folkgraph.graph.query.ordering import cursor_of, order_of
from folkgraph.graph.query.reader import Graph, Row

if TYPE_CHECKING:
    from folkgraph.graph.summaries.findings import NarrowedFindings


class Stored:
    """Resolves a property that goes into the response as the store gave it."""

    def __init__(self, name: str) -> None:
        self.read = itemgetter(name)

    def __call__(self, row: Row, _info: GraphQLResolveInfo) -> Any:
        return self.read(row)


@dataclass(frozen=True, slots=True)
class _Asked:
    """What a query wants of one list."""

    listing: Listing
    size: int
    wants_rows: bool

    def page(self, rows: list[Row], count: Callable[[], int]) -> Page[Row]:
        return Page(rows[: self.size], len(rows) > self.size, bool(self.listing.after), self.cursor, count)

    def cursor(self, _place: int, row: Row) -> str:
        return cursor_of(self.listing.order, row)


def resolve_list(kind: str, _root: None, info: GraphQLResolveInfo, **arguments: Any) -> Page[Row]:
    graph, asked = reader_of(kind, info, arguments.get("where")), _asked(kind, info, arguments, FIRST)
    rows = graph.find(asked.listing) if asked.wants_rows else []
    return asked.page(rows, partial(graph.count, kind, asked.listing.where))


def resolve_neighbours(link: Link, row: Row, info: GraphQLResolveInfo, **arguments: Any) -> Page[Row]:
    batch, field = row.batch, field_key(info)

    def reader() -> "Graph | NarrowedFindings":
        return reader_of(link.target, info, arguments.get("where"))

    def read(ids: list[str]) -> tuple[_Asked, dict[str, list[Row]]]:
        asked = _asked(link.target, info, arguments, NESTED_FIRST)
        return asked, reader().neighbours(batch.kind, link, asked.listing, ids) if asked.wants_rows else {}

    def count() -> int:
        def count_all(ids: list[str]) -> dict[str, int]:
            return reader().count_neighbours(batch.kind, link, arguments.get("where"), ids)

        return batch.shared((field, "count"), count_all).get(row["id"], 0)

    asked, pages = batch.shared(field, read)
    return asked.page(pages.get(row["id"], []), count)


def resolve_neighbour(link: Link, row: Row, info: GraphQLResolveInfo) -> Row | None:
    batch = row.batch

    def read(ids: list[str]) -> dict[str, Row]:
        return batch.graph.neighbour(batch.kind, link, _properties(link.target, info, info.field_nodes), ids)

    return batch.shared(link, read).get(row["id"])


def reader_of(kind: str, info: GraphQLResolveInfo, where: Where | None) -> "Graph | NarrowedFindings":
    """The store answers, unless findings have to be counted anew."""
    graph: Graph = info.context.graph
    if kind == "Finding" and split_finding_filter(where)[1]:
        from folkgraph.graph.summaries.findings import NarrowedFindings

        return NarrowedFindings(info.context.ws, graph)
    return graph


def field_key(info: GraphQLResolveInfo) -> tuple[int, ...]:
    """The same for every row of a list that this place in the query is resolved for."""
    return tuple(map(id, info.field_nodes))


def _asked(kind: str, info: GraphQLResolveInfo, arguments: dict[str, Any], usual_size: int) -> _Asked:
    sort = [
        {name: getattr(way, "value", way) for name, way in key.items()} for key in arguments.get("sort") or ()
    ]
    size = usual_size if arguments["first"] is None else arguments["first"]
    parts = {field.name.value for field in _selected(info, info.field_nodes)}
    edges = _selected(info, info.field_nodes, "edges")
    nodes = [*_selected(info, info.field_nodes, "nodes"), *_selected(info, edges, "node")]
    limit = size + ("pageInfo" in parts)  # one row more tells whether there is a next page
    where, after = arguments.get("where"), arguments.get("after")
    selected = _properties(kind, info, nodes), _joined(kind, info, nodes)
    listing = Listing(kind, where, order_of(kind, sort), limit, after, *selected)
    return _Asked(listing, size, wants_rows=limit > 0 and bool(parts & {"nodes", "edges", "pageInfo"}))


def _properties(kind: str, info: GraphQLResolveInfo, parents: Iterable[FieldNode]) -> list[str]:
    names = (snake_case(field.name.value) for field in _selected(info, parents))
    return [stored for name in names if (stored := MATCHING.get(name, name)) in PROPERTIES[kind]]


def _joined(kind: str, info: GraphQLResolveInfo, parents: Iterable[FieldNode]) -> dict[Link, list[str]]:
    """The selected links to one node, each with the properties selected of that node."""
    joined: dict[Link, list[str]] = {}
    for field in _selected(info, parents):
        if (link := LINKS[kind].get(snake_case(field.name.value))) and not link.many:
            joined.setdefault(link, []).extend(_properties(link.target, info, [field]))
    return joined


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
