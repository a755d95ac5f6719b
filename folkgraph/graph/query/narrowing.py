"""What a filter on claims asks of other nodes: of their statements, of mentions, of undated posts."""

from typing import Any

from folkgraph.graph.query.filters import Where, snake_case, split_borrowed
from folkgraph.graph.query.node_types import PROPERTIES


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
        if field in ("AND", "OR", "NOT"):
            parts.append({field: mention_filter(value) if field == "NOT" else [*map(mention_filter, value)]})
        elif field != "id" and snake_case(field) in (*PROPERTIES["Mention"], "about"):
            parts.append({field: value})
        else:
            parts.append({"claim": {field: value}})
    return {"AND": parts}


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
