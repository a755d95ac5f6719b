"""Filters in the shape of the Neo4j GraphQL library, turned into the Cypher that both stores share.

A filter is a dict such as `{"support": {"gte": 2}, "NOT": {"community": {"eq": "travel"}}}`. Only names from
the schema reach the query's text; every value travels as a parameter.
"""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from folkgraph.english.predicates import predicate_lemma
from folkgraph.graph.query.node_types import LINKS, PROPERTIES, Link, value_of
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.schema.identifiers import words

Where = Mapping[str, Any]
Parameters = dict[str, Any]

# Planning a query takes the stores far more than linear time, and no time limit interrupts it.
MAX_CONDITIONS = 100
MAX_LINKS = 12
MAX_DEPTH = 20

#: Fields of a neighbour that a filter may name as its own. Those named together describe the same neighbour.
BORROWED = {
    "Claim": ("statements", ("community", "platform", "created", "mode", "template", "quantifier")),
    "Statement": ("post", ("community", "platform", "created")),
}

_COMPARISONS = {"eq": "=", "in": "=", "gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
_SEARCHES = {"contains": "CONTAINS", "startsWith": "STARTS WITH", "endsWith": "ENDS WITH"}
_WORD_START = r"(?s)(.*[^\pL\pN])?"


def condition(kind: str, variable: str, where: Where | None, parameters: Parameters) -> str:
    """A Cypher condition on `variable`. Its values are added to `parameters`.

    >>> parameters = {}
    >>> condition("Claim", "c", {"predicate": {"eq": "loves"}, "support": {"gte": 2}}, parameters), parameters
    ('c.lemma = $p0 AND c.support >= $p1', {'p0': 'love', 'p1': 2})
    """
    return _Translation(parameters).where(kind, variable, where or {}, negated=False)


def bind(parameters: Parameters, value: object) -> str:
    """Add a value to a query's parameters, and return its name in Cypher."""
    name = f"p{len(parameters)}"
    parameters[name] = value
    return f"${name}"


def all_of(conditions: Iterable[str]) -> str:
    return " AND ".join(part for part in conditions if part != "true") or "true"


def stored_value(name: str, value: Any) -> Any:
    """What the graph holds for a value that a user gave: "don't love" is the predicate "love"."""
    if name in ("predicate", "lemma"):
        return predicate_lemma(value)
    return value.lower() if name in ("entity", "community") else value


def utc(time: datetime | str) -> datetime:
    """A time as the graph holds it. One without a zone is taken for UTC."""
    time = datetime.fromisoformat(time) if isinstance(time, str) else time
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


@lru_cache(512)
def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


class _Translation:
    """In Cypher a comparison with null is null, and so is its NOT. A filter and its NOT should divide the
    nodes between them, so under a NOT (`negated`) such a comparison is made false. Elsewhere it is left
    bare, where the stores can use an index for it.
    """

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.conditions = self.links = self.depth = 0

    def where(self, kind: str, variable: str, where: Where, negated: bool) -> str:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FolkgraphError(f"the filter is nested deeper than {MAX_DEPTH} levels")
        given = {name: value for name, value in where.items() if value is not None}
        link, names = BORROWED.get(kind, ("", ()))
        borrowed = {name: given.pop(name) for name in names if name in given and _says_something(given[name])}
        parts = [
            self.field(kind, variable, name, given[name], negated) for name in given if name not in names
        ]
        if borrowed:
            parts.append(self.exists(LINKS[kind][link], variable, borrowed))
        self.depth -= 1
        return all_of(parts)

    def field(self, kind: str, variable: str, field: str, value: Any, negated: bool) -> str:
        self.count(len(value) if field in ("AND", "OR") else 1)
        if field == "AND":
            return all_of(self.where(kind, variable, part, negated) for part in value)
        if field == "OR":
            return f"({' OR '.join(self.where(kind, variable, part, negated) for part in value) or 'false'})"
        if field == "NOT":
            return f"NOT ({self.where(kind, variable, value, negated=True)})"
        name = snake_case(field)
        if link := LINKS[kind].get(name):
            return self.quantified(link, variable, value) if link.many else self.exists(link, variable, value)
        if name not in PROPERTIES[kind]:
            raise unknown("filter", field, [*PROPERTIES[kind], *LINKS[kind]])
        tests = all_of(self.test(kind, variable, name, *test) for test in value.items())
        return f"coalesce({tests}, false)" if negated else tests

    def quantified(self, link: Link, variable: str, quantifiers: Where) -> str:
        parts = []
        if (some := quantifiers.get("some")) is not None:
            parts.append(self.exists(link, variable, some))
        if (none := quantifiers.get("none")) is not None:
            parts.append(f"NOT {self.exists(link, variable, none)}")
        if (every := quantifiers.get("all")) is not None:
            parts += [self.exists(link, variable, {}), f"NOT {self.exists(link, variable, {'NOT': every})}"]
        return all_of(parts)

    def exists(self, link: Link, variable: str, where: Where) -> str:
        self.links += 1
        if self.links > MAX_LINKS:
            raise FolkgraphError(
                f"a filter may follow at most {MAX_LINKS} links; `in` tests many values at once"
            )
        neighbour = f"{variable}_{self.links}"
        test = self.where(link.target, neighbour, where, negated=False)
        return f"EXISTS {{ MATCH {link.pattern(variable, neighbour)} WHERE {test} }}"

    def test(self, kind: str, variable: str, name: str, operator: str, operand: Any) -> str:
        stored = value_of(kind, variable, name)
        if operand is None:
            return f"{stored} IS NULL" if operator == "eq" else "true"
        if operator == "isNull":
            return f"{stored} IS NULL" if operand else f"{stored} IS NOT NULL"
        if operator == "includes":
            return f"{bind(self.parameters, operand)} IN {stored}"
        if operator == "hasWords":
            patterns = [
                _WORD_START + word.replace("'", "['’]") + ".*" for word in dict.fromkeys(words(operand))
            ]
            self.count(len(patterns))
            return all_of(f"toLower({stored}) =~ {bind(self.parameters, pattern)}" for pattern in patterns)
        if operator in _SEARCHES:
            if not operand:  # the stores disagree on whether a text contains the empty one
                return f"{stored} IS NOT NULL"
            return f"toLower({stored}) {_SEARCHES[operator]} toLower({bind(self.parameters, operand)})"
        if operator not in _COMPARISONS:
            raise unknown("operator", operator, [*_COMPARISONS, *_SEARCHES, "hasWords", "isNull", "includes"])
        if operand == []:
            return "false"
        timed = PROPERTIES[kind][name].type == "TIMESTAMP"
        values = [utc(one) if timed else stored_value(name, one) for one in _listed(operand)]
        if name == "predicate":
            stored = value_of(kind, variable, "lemma")
        elif name == "community":  # a subreddit's name is the same in any case
            stored = f"toLower({stored})"
        if len(values) > 1:
            return f"{stored} IN {bind(self.parameters, values)}"
        return f"{stored} {_COMPARISONS[operator]} {bind(self.parameters, values[0])}"

    def count(self, conditions: int) -> None:
        self.conditions += conditions
        if self.conditions > MAX_CONDITIONS:
            raise FolkgraphError(
                f"a filter may have at most {MAX_CONDITIONS} conditions; `in` tests many values at once"
            )


def _listed(operand: Any) -> list[Any]:
    return operand if isinstance(operand, list) else [operand]


def _says_something(tests: Where) -> bool:
    return any(operand is not None or operator == "eq" for operator, operand in tests.items())
