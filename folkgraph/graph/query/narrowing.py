"""What a filter on claims asks of other nodes: of their statements, of mentions, of undated posts."""

from collections.abc import Iterator
from typing import Any

from folkgraph.graph.query.filters import (
    OF_POSTS,
    SHORTHANDS,
    Where,
    says_something,
    snake_case,
    split_borrowed,
)
from folkgraph.graph.query.node_types import PROPERTIES
from folkgraph.schema.errors import FolkgraphError

#: The filters that choose what a finding is counted from, and not among findings.
OF_TESTIMONY = (*OF_POSTS, "groups")
_LOGIC = ("AND", "OR", "NOT")


def statement_filter(where: Where | None) -> Where | None:
    """Which of a chosen claim's statements the filter is about; None for all of them.

    >>> statement_filter({"voices": {"gte": 2}, "AND": [{"community": {"eq": "travel"}}]})
    {'AND': [{'AND': [{'community': {'eq': 'travel'}}]}]}
    """
    own, borrowed = split_borrowed("Claim", where or {})
    parts = [borrowed, own.get("statements", {}).get("some"), *map(statement_filter, own.get("AND", ()))]
    if any(choices := [statement_filter(choice) for choice in own.get("OR", ())]):
        pairs = zip(own["OR"], choices, strict=True)
        parts.append({"OR": [_alternative(choice, narrowed) for choice, narrowed in pairs]})
    return {"AND": given} if (given := [part for part in parts if part]) else None


def mention_filter(where: Where) -> Where:
    """The same conditions on mentions. One that only a claim can meet is put to the claim that it voices.

    >>> mention_filter({"entity": {"eq": "german"}, "voices": {"gte": 2}})
    {'AND': [{}, {'entity': {'eq': 'german'}}, {'claim': {'voices': {'gte': 2}}}]}
    """
    own, borrowed = split_borrowed("Claim", where)
    parts = [borrowed]
    for field, value in own.items():
        if field in _LOGIC:
            parts.append({field: mention_filter(value) if field == "NOT" else [*map(mention_filter, value)]})
        elif field != "id" and snake_case(field) in (
            *PROPERTIES["Mention"],
            "about",
            "traits",
            *SHORTHANDS["Mention"],
        ):
            parts.append({field: value})
        else:
            parts.append({"claim": {field: value}})
    return {"AND": parts}


def finding_filter(where: Where) -> Where:
    """The same conditions on findings. One that only a claim can meet is put to any of its claims."""
    parts: list[Where] = []
    for field, value in where.items():
        if value is None:
            continue
        if field in _LOGIC:
            parts.append({field: finding_filter(value) if field == "NOT" else [*map(finding_filter, value)]})
        elif field == "finding":
            parts.append({"id": value})
        elif field != "id" and snake_case(field) in (*PROPERTIES["Finding"], *OF_TESTIMONY, "about"):
            parts.append({field: value})
        else:
            parts.append({"claims": {"some": {field: value}}})
    return {"AND": parts}


def split_finding_filter(where: Where | None) -> tuple[Where, Where]:
    """What a filter on findings asks of them, and what it asks of the posts and subgroups that they count.

    >>> split_finding_filter({"voices": {"gte": 5}, "OR": [{"source": {"eq": "a"}}, {"source": {"eq": "b"}}]})
    ({'AND': [{'voices': {'gte': 5}}]}, {'AND': [{'OR': [{'source': {'eq': 'a'}}, {'source': {'eq': 'b'}}]}]})
    """
    own: list[Where] = []
    of_posts: list[Where] = []
    for part in conditions_of(where or {}):
        narrowing = {name in OF_TESTIMONY for name, _ in tests_of(part)}
        if len(narrowing) > 1:
            raise FolkgraphError(
                "a filter on posts decides what findings are counted from, so OR and NOT cannot mix it with "
                "filters on the findings"
            )
        (of_posts if True in narrowing else own).append(part)
    return {"AND": own} if own else {}, {"AND": of_posts} if of_posts else {}


def conditions_of(where: Where) -> Iterator[Where]:
    """Each condition that must hold, as a filter of its own."""
    for field, value in where.items():
        if field == "AND" and value is not None:
            yield from (condition for part in value for condition in conditions_of(part))
        elif value is not None and (field in _LOGIC or says_something(value) or not value):
            yield {field: value}


def tests_of(where: Where) -> Iterator[tuple[str, Any]]:
    """The fields that a filter tests, through any logic, each with its tests."""
    for field, value in where.items():
        if value is not None and field not in _LOGIC:
            yield snake_case(field), value
        elif value is not None:
            yield from (test for part in ([value] if field == "NOT" else value) for test in tests_of(part))


def undated_instead(where: Any) -> Any:
    """The filter with each test of a post's time turned into the test that it has none."""
    if isinstance(where, list):
        return [*map(undated_instead, where)]
    if not isinstance(where, dict):
        return where
    dated = any(value is not None for value in (where.get("created") or {}).values())
    # What a negation leaves out has a date.
    kept = {
        field: part if field in ("NOT", "none") else undated_instead(part) for field, part in where.items()
    }
    return kept | {"created": {"isNull": True}} if dated else kept


def _alternative(choice: Where, narrowed: Where | None) -> Where:
    """A statement counts for one side of an OR only if its claim meets that side's other conditions."""
    own, _ = split_borrowed("Claim", choice)
    return {"claim": own or None, **(narrowed or {})}
