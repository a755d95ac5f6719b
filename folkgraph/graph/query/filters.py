"""Filters in the shape of the Neo4j GraphQL library, turned into the Cypher that both stores share.

A filter is a dict such as `{"support": {"gte": 2}, "NOT": {"community": {"eq": "travel"}}}`. Only names from
the schema reach the query's text; every value travels as a parameter.
"""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from folkgraph.english.tokens import words
from folkgraph.graph.query.names import IN_ANY_CASE, Names
from folkgraph.graph.query.node_types import LINKS, PROPERTIES, Link, value_of
from folkgraph.schema.errors import FolkgraphError, unknown

Where = Mapping[str, Any]
Parameters = dict[str, Any]

# Planning a query takes the stores far more than linear time, and no time limit interrupts it.
MAX_CONDITIONS = 100
MAX_LINKS = 12
MAX_DEPTH = 20

#: Fields of a neighbour that a filter may name as its own. Those named together describe the same neighbour.
OF_POSTS = ("community", "platform", "created", "source", "row_id", "column")
_OF_STATEMENTS = ("mode", "template", "quantifier", "extractor", "language", "is_copy", "terms")
BORROWED = {
    "Claim": ("statements", (*OF_POSTS, *_OF_STATEMENTS)),
    "Statement": ("post", OF_POSTS),
    "Mention": ("post", OF_POSTS),
}
#: Filters that test the id at the end of a link: `trait: {eq: ...}` for `traits: {some: {id: {eq: ...}}}`.
SHORTHANDS = {"Claim": {"trait": "traits", "finding": "findings"}, "Mention": {"trait": "traits"}}

_COMPARISONS = {"eq": "=", "in": "=", "gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
_SEARCHES = {"contains": "CONTAINS", "startsWith": "STARTS WITH", "endsWith": "ENDS WITH"}
_WORD_START = r"(?s)(.*[^\pL\pN])?"


def condition(names: Names, kind: str, variable: str, where: Where | None, parameters: Parameters) -> str:
    """A Cypher condition on `variable`. Its values are added to `parameters`.

    >>> where, parameters = {"predicate": {"eq": "loves"}, "support": {"gte": 2}}, {}
    >>> condition(Names(dict), "Claim", "c", where, parameters), parameters
    ('c.lemma = $p0 AND c.support >= $p1', {'p0': 'love', 'p1': 2})
    """
    return Translation(names, parameters).where(kind, variable, where or {}, negated=False)


def split_borrowed(kind: str, where: Where) -> tuple[dict[str, Any], dict[str, Any]]:
    """The conditions that are given: those on the node itself, and those on its neighbour."""
    names = BORROWED.get(kind, ("", ()))[1]
    own, borrowed = {}, {}
    for field, value in where.items():
        if value is not None and snake_case(field) not in names:
            own[field] = value
        elif value is not None and says_something(value):
            borrowed[field] = value
    return own, borrowed


def bind(parameters: Parameters, value: object) -> str:
    """Add a value to a query's parameters, and return its name in Cypher."""
    name = f"p{len(parameters)}"
    parameters[name] = value
    return f"${name}"


def all_of(conditions: Iterable[str]) -> str:
    return " AND ".join(part for part in conditions if part != "true") or "true"


def utc(time: datetime | str) -> datetime:
    """A time as the graph holds it. One without a zone is taken for UTC."""
    time = datetime.fromisoformat(time) if isinstance(time, str) else time
    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time


@lru_cache(512)
def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


class Translation:
    """In Cypher a comparison with null is null, and so is its NOT. A filter and its NOT should divide the
    nodes between them, so under a NOT (`negated`) such a comparison is made false. Elsewhere it is left
    bare, where the stores can use an index for it.
    """

    def __init__(self, names: Names, parameters: Parameters) -> None:
        self.names, self.parameters = names, parameters
        self.conditions = self.links = self.depth = 0

    def where(self, kind: str, variable: str, where: Where, negated: bool) -> str:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FolkgraphError(f"the filter is nested deeper than {MAX_DEPTH} levels")
        own, borrowed = split_borrowed(kind, where)
        parts = [self.field(kind, variable, name, value, negated) for name, value in own.items()]
        if borrowed:
            parts.append(self.exists(LINKS[kind][BORROWED[kind][0]], variable, borrowed))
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
        if (kind, field) == ("Post", "column"):
            return all_of(self.exists(LINKS[kind]["columns"], variable, self.cell(tests)) for tests in value)
        if listed := SHORTHANDS.get(kind, {}).get(field):
            return (
                self.exists(LINKS[kind][listed], variable, {"id": value}) if says_something(value) else "true"
            )
        name = snake_case(field)
        if link := LINKS[kind].get(name):
            return self.quantified(link, variable, value) if link.many else self.exists(link, variable, value)
        if kind == "Finding" and name in (*OF_POSTS, "groups"):
            if says_something(value):
                raise FolkgraphError(
                    f"`{field}` changes a finding's counts, so it goes in a list of findings' own where"
                )
            return "true"
        if name not in PROPERTIES[kind]:
            raise unknown("filter", field, [*PROPERTIES[kind], *LINKS[kind]])
        tests = all_of(self.test(kind, variable, name, *test) for test in value.items())
        return f"coalesce({tests}, false)" if negated else tests

    def cell(self, tests: Where) -> Where:
        """The filter on a ColumnValue that the tests of one kept column stand for."""
        bounds = {operator: tests.get(operator) for operator in ("gt", "gte", "lt", "lte")}
        choices = [_listed(tests[operator]) for operator in ("eq", "in") if tests.get(operator) is not None]
        # A spreadsheet saves 1 as 1.0, so a value that is a number also matches as one.
        same = [
            {"OR": [{"value": {"in": [*map(str, values)]}}, {"number": {"in": _numbers(values)}}]}
            for values in choices
        ]
        return {"name": {"eq": self.names.column(tests["name"])}, "number": bounds, "AND": same}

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
        return self.linked(
            link, variable, neighbour, self.where(link.target, neighbour, where, negated=False)
        )

    def linked(self, link: Link, variable: str, neighbour: str, test: str) -> str:
        return f"EXISTS {{ MATCH {link.pattern(variable, neighbour)} WHERE {test} }}"

    def search(self, text: str, operator: str, operand: str) -> str:
        return f"{text} {_SEARCHES.get(operator, '=~')} {operand}"

    def bind(self, value: object) -> str:
        return bind(self.parameters, value)

    def test(self, kind: str, variable: str, name: str, operator: str, operand: Any) -> str:
        stored = value_of(kind, variable, name)
        if operand is None:
            return f"{stored} IS NULL" if operator == "eq" else "true"
        if operator == "isNull":
            return f"{stored} IS NULL" if operand else f"{stored} IS NOT NULL"
        if operator in ("includes", "includesAll"):
            self.count(len(items := _listed(operand)))
            held = (self.bind(self.names.stored(kind, name, item)) for item in items)
            return all_of(f"{item} IN {stored}" for item in held)
        if operator == "hasWords":
            patterns = [
                _WORD_START + word.replace("'", "['’]") + ".*" for word in dict.fromkeys(words(operand))
            ]
            self.count(len(patterns))
            return all_of(
                self.search(f"toLower({stored})", operator, self.bind(pattern)) for pattern in patterns
            )
        if operator in _SEARCHES:
            if not operand:  # the stores disagree on whether a text contains the empty one
                return f"{stored} IS NOT NULL"
            return self.search(f"toLower({stored})", operator, f"toLower({self.bind(operand)})")
        if operator not in _COMPARISONS:
            raise unknown("operator", operator, [*_COMPARISONS, *_SEARCHES, "hasWords", "isNull", "includes"])
        if operand == []:
            return "false"
        timed = PROPERTIES[kind][name].type == "TIMESTAMP"
        values = [utc(one) if timed else self.names.stored(kind, name, one) for one in _listed(operand)]
        if name == "predicate":
            stored = value_of(kind, variable, "lemma")
        elif name in IN_ANY_CASE:
            stored = f"toLower({stored})"
        if len(values) > 1:
            return f"{stored} IN {self.bind(values)}"
        return f"{stored} {_COMPARISONS[operator]} {self.bind(values[0])}"

    def count(self, conditions: int) -> None:
        self.conditions += conditions
        if self.conditions > MAX_CONDITIONS:
            raise FolkgraphError(
                f"a filter may have at most {MAX_CONDITIONS} conditions; `in` tests many values at once"
            )


def _listed(operand: Any) -> list[Any]:
    return operand if isinstance(operand, list) else [operand]


def _numbers(values: list[Any]) -> list[float]:
    return [float(value) for value in values if re.fullmatch(r"[-+]?\d*\.?\d+", str(value))]


def says_something(tests: Where | list[Where]) -> bool:
    if isinstance(tests, list):
        return bool(tests)
    return any(operand is not None or operator == "eq" for operator, operand in tests.items())
