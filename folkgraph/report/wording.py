"""A filter as a reader would say it."""

import json
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

from folkgraph.graph.query.filters import Where, snake_case
from folkgraph.graph.query.narrowing import conditions_of

_FIELDS = {"entity": "group", "created": "posted"}
_TESTS = {
    "eq": "is",
    "in": "is",
    "gte": "is at least",
    "gt": "is above",
    "lte": "is at most",
    "lt": "is below",
    "includes": "include",
    "includesAll": "include",
    "hasWords": "has the words",
}
_TESTS_OF_TIME = {"gte": "from", "gt": "after", "lte": "until", "lt": "before"}


def in_words(where: Where) -> str:
    """What has no plain wording, such as NOT, stays JSON.

    >>> in_words({"entity": {"in": ["nurse", "doctor"]}, "created": {"gte": datetime(2020, 3, 1)}})
    'group is nurse or doctor; posted from 2020-03-01'
    >>> in_words({"column": [{"name": "score", "gte": 0.5}], "NOT": {"scope": {"eq": "state"}}})
    '“score” is at least 0.5; {"NOT": {"scope": {"eq": "state"}}}'
    """
    return "; ".join(words for part in conditions_of(where) for words in _phrases(*part.items()))


def _phrases(condition: tuple[str, Any]) -> Iterator[str]:
    field, tests = condition
    if field == "column":
        for column in tests:
            yield from _phrases(
                (f"“{column['name']}”", {key: column[key] for key in column if key != "name"})
            )
        return
    known = _TESTS_OF_TIME if field == "created" else _TESTS
    if not isinstance(tests, dict) or tests.keys() - known.keys():
        yield json.dumps({field: tests}, default=str, ensure_ascii=False)
        return
    name = field if field.startswith("“") else _FIELDS.get(field, snake_case(field).replace("_", " "))
    for test, value in tests.items():
        values = map(_value, value if isinstance(value, list) else [value])
        yield f"{name} {known[test]} {(' or ' if test == 'in' else ' and ').join(values)}"


def _value(value: object) -> str:
    is_whole_day = isinstance(value, datetime) and value.time() in (time.min, time.max)
    return f"{value:%Y-%m-%d}" if is_whole_day else str(value)
