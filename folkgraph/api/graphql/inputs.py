"""The `where` and `sort` arguments of each kind of node, derived from its properties and links."""

from functools import cache, partial
from typing import Any

import graphene
from graphene.utils.str_converters import to_camel_case

from folkgraph.api.graphql.scalars import DateTime
from folkgraph.graph.query.filters import BORROWED, SHORTHANDS
from folkgraph.graph.query.narrowing import OF_TESTIMONY
from folkgraph.graph.query.node_types import LINKS, MATCHING, PROPERTIES

SortDirection = graphene.Enum("SortDirection", [("ASC", "ASC"), ("DESC", "DESC")])

_OPERATORS = {
    "contains": "In any case.",
    "startsWith": "In any case.",
    "endsWith": "In any case.",
    "hasWords": "Each of these words begins a word of the text, in any order and case.",
}


def _input(name: str, help: str, fields: dict[str, Any]) -> Any:
    """Its values arrive as plain dicts with GraphQL's own names, which is what graph.filters reads."""
    return type(name, (graphene.InputObjectType,), {"__doc__": help, **fields}, container=dict)


def _tests(name: str, scalar: Any, *operators: str) -> Any:
    fields = {
        name: graphene.InputField(scalar, description=_OPERATORS.get(name)) for name in ("eq", *operators)
    }
    fields["in"] = graphene.InputField(graphene.List(graphene.NonNull(scalar)))
    fields["isNull"] = graphene.InputField(graphene.Boolean)
    return _input(f"{name}ScalarFilters", "Tests of a value, all of which must hold.", fields)


_ORDERED = ("gt", "gte", "lt", "lte")
_TESTS = {
    "STRING": _tests("String", graphene.String, "contains", "startsWith", "endsWith", "hasWords"),
    "INT64": _tests("Int", graphene.Int, *_ORDERED),
    "DOUBLE": _tests("Float", graphene.Float, *_ORDERED),
    "BOOLEAN": _tests("Boolean", graphene.Boolean),
    "TIMESTAMP": _tests("DateTime", DateTime, *_ORDERED),
    "STRING[]": _input(
        "StringListFilters",
        "Tests of a list.",
        {"includes": graphene.String(), "includesAll": graphene.List(graphene.NonNull(graphene.String))},
    ),
}
_COLUMN_TESTS = _input(
    "ColumnFilter",
    "Tests of a post's cell in one kept column. With only `name`, the cell must not be empty.",
    {"name": graphene.String(required=True), "eq": graphene.String()}
    | {"in": graphene.List(graphene.NonNull(graphene.String))}
    | {operator: graphene.Float() for operator in _ORDERED},
)
_ID_TESTS = _tests("ID", graphene.ID)
_BY_LEMMA = "`eq` and `in` match by lemma: loves, love and don't love are one predicate."


@cache
def where_type(kind: str) -> Any:
    itself = partial(where_type, kind)
    fields = {to_camel_case(name): _property_filter(kind, name) for name in PROPERTIES[kind]}
    link_name, borrowed = BORROWED.get(kind, ("", ()))
    for name in ("column",) if kind == "Post" else borrowed:
        preface = f"Of {'one of ' if kind == 'Claim' else ''}its {link_name}. " if link_name else ""
        owner = "Post" if name in PROPERTIES["Post"] else "Statement"
        fields[to_camel_case(name)] = _property_filter(owner, name, preface)
    for name in OF_TESTIMONY if kind == "Finding" else ():
        owner = "Statement" if name == "groups" else "Post"
        fields[to_camel_case(name)] = _property_filter(owner, name, "Count only such posts. ")
    for name, listed in SHORTHANDS.get(kind, {}).items():
        fields[name] = graphene.InputField(_TESTS["STRING"], description=f"The id of one of its {listed}.")
    for name, link in LINKS[kind].items():
        target = partial(_quantifiers if link.many else where_type, link.target)
        fields[to_camel_case(name)] = graphene.InputField(target, description=link.help)
    several = graphene.List(graphene.NonNull(itself))
    logic = {"AND": several, "OR": several, "NOT": itself}
    fields |= {name: graphene.InputField(type) for name, type in logic.items()}
    return _input(f"{kind}Where", "Conditions, all of which must hold.", fields)


@cache
def sort_type(kind: str) -> Any:
    names = [name for name, property in PROPERTIES[kind].items() if property.type != "STRING[]"]
    names += MATCHING if kind == "Claim" else ()
    fields = {to_camel_case(name): graphene.InputField(SortDirection) for name in names}
    return _input(f"{kind}Sort", "One key of a sort. Nulls come last, and the id breaks ties.", fields)


def _property_filter(kind: str, name: str, preface: str = "") -> Any:
    if name == "column":
        help = "Its cells in the columns kept from the input; all must pass."
        return graphene.InputField(graphene.List(graphene.NonNull(_COLUMN_TESTS)), description=preface + help)
    property = PROPERTIES[kind][name]
    help = _BY_LEMMA if name == "predicate" else property.help
    return graphene.InputField(
        _ID_TESTS if name == "id" else _TESTS[property.type], description=preface + help
    )


@cache
def _quantifiers(kind: str) -> Any:
    helps = {"some": "At least one passes.", "none": "None passes.", "all": "There is one, and all pass."}
    fields = {name: graphene.InputField(partial(where_type, kind), description=helps[name]) for name in helps}
    return _input(f"{kind}RelationshipFilters", "How many of the linked nodes must pass a filter.", fields)
