"""Looking ahead at what a query selects of a list, so that only that is read, and in few queries."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from graphql import (
    FieldNode,
    FragmentSpreadNode,
    GraphQLResolveInfo,
    InlineFragmentNode,
    SelectionSetNode,
    assert_object_type,
    get_argument_values,
)

from folkgraph.api.graphql.connections import NESTED_FIRST, Page
from folkgraph.graph.query.filters import snake_case
from folkgraph.graph.query.listings import Listing
from folkgraph.graph.query.node_types import LINKS, MATCHING, PROPERTIES, Link
from folkgraph.graph.query.ordering import cursor_of, order_of
from folkgraph.graph.query.reader import Row


@dataclass(slots=True)
class Asked:
    """What a query wants of one list."""

    listing: Listing
    size: int
    wants_rows: bool

    def page(self, rows: list[Row], count: Callable[[], int]) -> Page[Row]:
        return Page(rows[: self.size], len(rows) > self.size, bool(self.listing.after), self.cursor, count)

    def cursor(self, _place: int, row: Row) -> str:
        return cursor_of(self.listing.order, row)


def asked_of(
    kind: str,
    info: GraphQLResolveInfo,
    lists: Sequence[FieldNode],
    arguments: dict[str, Any],
    usual_size: int,
) -> Asked:
    sort = [
        {name: getattr(way, "value", way) for name, way in key.items()} for key in arguments.get("sort") or ()
    ]
    size = usual_size if arguments["first"] is None else arguments["first"]
    parts = _selected(info, lists)
    fields = _selected(
        info, [*parts.get("nodes", ()), *_selected(info, parts.get("edges", ())).get("node", ())]
    )
    limit = size + ("page_info" in parts)  # one row more tells whether there is a next page
    joined: dict[Link, list[str]] = {
        link: properties(link.target, info, nodes)
        for name, nodes in fields.items()
        if (link := LINKS[kind].get(name)) and not link.many
    }
    where, after = arguments.get("where"), arguments.get("after")
    listing = Listing(kind, where, order_of(kind, sort), limit, after, _stored(kind, fields), joined)
    if kind == "Claim" and "statements" in fields:
        listing.evidence = _evidence(info, fields["statements"][0])
    return Asked(listing, size, limit > 0 and not parts.keys().isdisjoint(("nodes", "edges", "page_info")))


def properties(kind: str, info: GraphQLResolveInfo, parents: Iterable[FieldNode]) -> list[str]:
    return _stored(kind, _selected(info, parents))


def _evidence(info: GraphQLResolveInfo, statements: FieldNode) -> Listing | None:
    """What is asked of each claim's statements, if that can be read along with the claims."""
    if any(argument.name.value != "first" for argument in statements.arguments):
        return None
    field = assert_object_type(info.schema.get_type("Claim")).fields["statements"]
    arguments = get_argument_values(field, statements, info.variable_values)
    asked = asked_of("Statement", info, [statements], arguments, NESTED_FIRST)
    return asked.listing if asked.wants_rows and asked.listing.is_first_statements else None


def _stored(kind: str, names: Iterable[str]) -> list[str]:
    return [stored for name in names if (stored := MATCHING.get(name, name)) in PROPERTIES[kind]]


def _selected(info: GraphQLResolveInfo, parents: Iterable[FieldNode]) -> dict[str, list[FieldNode]]:
    """The fields that are selected of any of the parents, by their names in Python."""
    found: dict[str, list[FieldNode]] = {}
    for parent in parents:
        for field in _fields(info, parent.selection_set):
            found.setdefault(snake_case(field.name.value), []).append(field)
    return found


def _fields(info: GraphQLResolveInfo, selections: SelectionSetNode | None) -> Iterator[FieldNode]:
    for selection in selections.selections if selections else ():
        if isinstance(selection, FieldNode):
            yield selection
        elif isinstance(selection, FragmentSpreadNode):
            yield from _fields(info, info.fragments[selection.name.value].selection_set)
        elif isinstance(selection, InlineFragmentNode):
            yield from _fields(info, selection.selection_set)
