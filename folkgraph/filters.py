"""The filters that commands and Python share, and their meaning as GraphQL's `where`."""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, TypedDict

from folkgraph.graph.query.periods import period
from folkgraph.schema.errors import FolkgraphError, unknown

Names = str | Iterable[str] | None

#: The filters that take one of a few words.
CHOICES = {
    "sentiment": ("negative", "neutral", "positive"),
    "scope": ("people", "culture", "state"),
    "derivation": ("singleton", "cluster"),
    "mode": ("presupposed", "asserted", "imported"),
}
_BY_NAME = ("entity", "predicate", "trait", "platform", "source", *CHOICES)
_COLUMN_TEST = re.compile(r"(.+?)\s*(>=|<=|>|<|=)\s*(.+)", re.DOTALL)
_COMPARISONS = {">=": "gte", "<=": "lte", ">": "gt", "<": "lt"}


class Filters(TypedDict, total=False):
    """All that are given must hold. A list stands for any of its values, except in `group` and `column`."""

    entity: Names
    group: Names
    predicate: Names
    sentiment: Names
    scope: Names
    trait: Names
    negated: bool | None
    min_harm: float | None
    max_harm: float | None
    min_voices: int | None
    min_support: int | None
    min_authors: int | None
    derivation: str | None
    text: str | None
    community: Names
    platform: Names
    source: Names
    column: Names
    since: str | int | date | None
    until: str | int | date | None
    mode: str | None
    where: str | Mapping[str, Any] | None


def where_of(filters: Filters) -> dict[str, Any] | None:
    """The filters in the shape of GraphQL's `where` for claims; None chooses every claim."""
    for name in filters.keys() - Filters.__annotations__.keys():
        raise unknown("filter", name, Filters.__annotations__)
    given: dict[str, Any] = {name: value for name, value in filters.items() if value is not None}
    for name, known in CHOICES.items():
        given[name] = [value.lower() for value in as_list(given.get(name))]
        for value in set(given[name]) - set(known):
            raise unknown(name, value, known)
    communities = [name.removeprefix("/").removeprefix("r/") for name in as_list(given.get("community"))]
    tests: dict[str, dict[str, Any]] = {
        **{name: _any_of(given.get(name)) for name in _BY_NAME},
        "groups": {"includesAll": as_list(given.get("group")) or None},
        "negated": {"eq": given.get("negated")},
        **{name: {"gte": given.get(f"min_{name}")} for name in ("voices", "support", "authors")},
        "harm": {"gte": given.get("min_harm"), "lte": given.get("max_harm")},
        "text": {"hasWords": given.get("text")},
        "community": _any_of(communities),
        "created": {
            "gte": period(str(given["since"]))[0] if "since" in given else None,
            "lt": period(str(given["until"]))[1] if "until" in given else None,
        },
    }
    chosen: dict[str, Any] = {
        name: operators
        for name, operands in tests.items()
        if (operators := {operator: value for operator, value in operands.items() if value is not None})
    }
    if columns := as_list(given.get("column")):
        chosen["column"] = list(map(_column_test, columns))
    if where := given.get("where"):
        from folkgraph.api.graphql.schema import read_where  # Graphene takes a tenth of a second to import

        other = read_where("Claim", where if isinstance(where, str) else json.dumps(where, default=str))
        return chosen | {"AND": [other]} if chosen else other
    return chosen or None


def _column_test(text: str) -> dict[str, Any]:
    """
    >>> _column_test("label=hate"), _column_test("score >= 0.5")
    ({'name': 'label', 'eq': 'hate'}, {'name': 'score', 'gte': 0.5})
    """
    if not (parts := _COLUMN_TEST.fullmatch(text.strip())):
        raise FolkgraphError(f"a column is tested as label=hate or score>=0.5, not as {text!r}")
    name, sign, value = parts.groups()
    if sign == "=":
        return {"name": name, "eq": value}
    try:
        return {"name": name, _COMPARISONS[sign]: float(value)}
    except ValueError:
        raise FolkgraphError(f"{sign} compares numbers, and {value!r} is not one") from None


def as_list(values: Names) -> list[str]:
    return [str(value) for value in ([values] if isinstance(values, str) else values or ())]


def _any_of(values: Names) -> dict[str, Any]:
    names = as_list(values)
    return {"eq": names[0]} if len(names) == 1 else {"in": names or None}
