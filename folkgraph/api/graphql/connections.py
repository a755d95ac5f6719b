"""Lists, as Relay connections."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

import graphene

from folkgraph.schema.errors import FolkgraphError

T = TypeVar("T")

FIRST = 100
NESTED_FIRST = 20


@dataclass(slots=True)
class Page(Generic[T]):
    nodes: Sequence[T]
    has_next_page: bool
    has_previous_page: bool
    cursor: Callable[[int, T], str]  # from a node and its place in the page
    count: Callable[[], int]  # called only when it is asked for, since it may cost more than the page

    @property
    def total_count(self) -> int:
        return self.count()

    @property
    def edges(self) -> list[dict[str, Any]]:
        return [{"node": node, "cursor": self.cursor(place, node)} for place, node in enumerate(self.nodes)]

    @property
    def page_info(self) -> "Page[T]":
        return self

    @property
    def start_cursor(self) -> str | None:
        return self.cursor(0, self.nodes[0]) if self.nodes else None

    @property
    def end_cursor(self) -> str | None:
        return self.cursor(len(self.nodes) - 1, self.nodes[-1]) if self.nodes else None


@cache
def connection_type(node: Any) -> Any:
    name = node._meta.name
    edge_fields = {"node": graphene.Field(node, required=True), "cursor": graphene.String(required=True)}
    edge = type(f"{name}Edge", (graphene.ObjectType,), edge_fields)
    fields = {
        "total_count": graphene.Int(required=True, description="The length of the whole list."),
        "page_info": graphene.Field(graphene.PageInfo, required=True),
        "edges": list_of(edge),
        "nodes": list_of(node, resolver=lambda page, _info: page.nodes),
    }
    return type(f"{name}Connection", (graphene.ObjectType,), fields)


def list_of(item: Any, **details: Any) -> Any:
    """A field for a short list that is never null."""
    return graphene.Field(graphene.List(graphene.NonNull(item)), required=True, **details)


def page_arguments(first: int = FIRST) -> dict[str, Any]:
    return {
        "first": graphene.Int(default_value=first, description="The most items to return."),
        "after": graphene.String(description="The cursor of the last item already seen."),
    }


def list_page(items: Sequence[T], first: int | None = FIRST, after: str | None = None) -> Page[T]:
    """A page of a list that is computed whole. Its cursors are positions."""
    span = span_of(first, after)
    return page_of(items[span], span, len(items))


def span_of(first: int | None, after: str | None) -> slice:
    if after and not (after.isdecimal() and len(after) < 10):
        raise FolkgraphError("`after` is not a cursor of this list")
    start = int(after or 0)
    return slice(start, start + (FIRST if first is None else first))


def page_of(items: Sequence[T], span: slice, total: int) -> Page[T]:
    """The items at a span of positions in a list of `total`."""
    return Page(
        items, span.stop < total, span.start > 0, lambda place, _: str(span.start + place + 1), lambda: total
    )
