"""Sorting and cursors.

Every order ends with the id, so it is total. A cursor holds the sort values of its row, not its position, so
paging neither skips nor repeats when rows come and go in between. Nulls come last in either direction.
"""

import base64
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import orjson

from folkgraph.graph.query.filters import Parameters, all_of, bind, snake_case, utc
from folkgraph.graph.query.node_types import ALWAYS_SET, MATCHING, PROPERTIES, USUAL_ORDER, Order, value_of
from folkgraph.schema.errors import FolkgraphError

_JSON_TYPES = {"STRING": str, "INT64": int, "DOUBLE": float, "BOOLEAN": bool, "TIMESTAMP": str}


def order_of(kind: str, sort: Iterable[Mapping[str, str | None]] | None = None) -> Order:
    """
    >>> order_of("Claim", [{"firstSeen": "DESC"}, {"text": "ASC"}])
    (('first_seen', True), ('text', False), ('id', False))
    """
    order: dict[str, bool] = {}
    for keys in sort or ():
        if sum(direction is not None for direction in keys.values()) > 1:
            # GraphQL does not keep the order of an object's fields.
            raise FolkgraphError("give each key of a sort as its own object: [{voices: DESC}, {text: ASC}]")
        for name, direction in keys.items():
            if direction and "id" not in order:
                order.setdefault(snake_case(name), direction == "DESC")
    if not order and kind in USUAL_ORDER:
        order[USUAL_ORDER[kind]] = True
    order.setdefault("id", False)
    return tuple(order.items())


def order_by(order: Order) -> str:
    """
    >>> order_by((("created", True), ("id", False)))
    'created IS NULL, created DESC, id'
    """
    return ", ".join(
        ("" if name in ALWAYS_SET else f"{name} IS NULL, ") + name + (" DESC" if down else "")
        for name, down in order
    )


def cursor_of(order: Order, row: Mapping[str, Any]) -> str:
    return base64.urlsafe_b64encode(orjson.dumps([[*key, row[key[0]]] for key in order])).decode()


def beyond(kind: str, variable: str, order: Order, cursor: str | None, parameters: Parameters) -> str:
    """The Cypher condition that a row comes after the cursor's."""
    if not cursor:
        return "true"
    ways, ties = [], []
    for (name, down), value in zip(order, _values(kind, order, cursor), strict=True):
        stored = value_of(kind, variable, name)
        if value is None:
            ties.append(f"{stored} IS NULL")
            continue
        parameter = bind(parameters, value)
        later = f"{stored} {'<' if down else '>'} {parameter}"
        ways.append(all_of([*ties, later if name in ALWAYS_SET else f"({later} OR {stored} IS NULL)"]))
        ties.append(f"{stored} = {parameter}")
    return f"({' OR '.join(ways)})"


def _values(kind: str, order: Order, cursor: str) -> list[Any]:
    values: list[str | float | datetime | None] = []
    try:
        for key, (name, down, value) in zip(
            order, orjson.loads(base64.urlsafe_b64decode(cursor)), strict=True
        ):
            if key != (name, down):
                raise ValueError
            stored = PROPERTIES[kind][MATCHING.get(name, name)].type
            absent = value is None and name not in ALWAYS_SET
            if not (absent or type(value) is _JSON_TYPES[stored]) or (type(value) is int and value >= 2**63):
                raise ValueError
            values.append(utc(value) if value is not None and stored == "TIMESTAMP" else value)
    except (ValueError, TypeError, OverflowError):
        raise FolkgraphError("`after` is not a cursor of this list in this order") from None
    return values
