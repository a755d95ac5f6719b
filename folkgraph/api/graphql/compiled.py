"""A query as a tree of functions, made once for each request.

graphql-core works out a field's arguments, type and selections again for every row, which takes longer than
the store does. Here that is done once for each place in the query. The price is that a failure cannot be
traced to its row, so it is simply raised, and the caller runs the query again in the ordinary way.
"""

from collections.abc import Callable
from typing import Any

from graphql import (
    ExecutionContext,
    FieldNode,
    GraphQLEnumType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLScalarType,
    assert_object_type,
    get_argument_values,
)
from graphql.execution.collect_fields import collect_fields
from graphql.execution.execute import get_field_def
from graphql.pyutils import Path

from folkgraph.api.graphql.resolvers import Stored

#: From what a resolver gave to its part of the response.
Step = Callable[[Any], Any]


def run_compiled(run: ExecutionContext) -> dict[str, Any]:
    """The `data` of a query in which no field fails."""
    root = assert_object_type(run.schema.query_type)
    fields = collect_fields(run.schema, run.fragments, run.variable_values, root, run.operation.selection_set)
    return _object(run, root, fields)(None)


def _object(
    run: ExecutionContext, type: GraphQLObjectType, fields: dict[str, list[FieldNode]]
) -> Callable[[Any], dict[str, Any]]:
    steps = [(key, _field(run, type, key, nodes)) for key, nodes in fields.items()]
    return lambda source: {key: step(source) for key, step in steps}


def _field(run: ExecutionContext, parent: GraphQLObjectType, key: str, nodes: list[FieldNode]) -> Step:
    field = get_field_def(run.schema, parent, nodes[0])
    resolve = field.resolve or run.field_resolver
    if isinstance(resolve, Stored):
        return resolve.read
    info = run.build_resolve_info(field, nodes, parent, Path(None, key, parent.name))
    arguments = get_argument_values(field, nodes[0], run.variable_values)
    complete = _value(run, field.type, nodes)
    return lambda source: complete(resolve(source, info, **arguments))


def _value(run: ExecutionContext, type: GraphQLOutputType, nodes: list[FieldNode]) -> Step:
    required = isinstance(type, GraphQLNonNull)
    present = _present(run, type.of_type if isinstance(type, GraphQLNonNull) else type, nodes)

    def complete(value: Any) -> Any:
        if value is not None:
            return present(value)
        if required:
            raise TypeError(f"{nodes[0].name.value} is null")
        return None

    return complete


def _present(run: ExecutionContext, type: GraphQLOutputType, nodes: list[FieldNode]) -> Step:
    if isinstance(type, GraphQLList):
        item = _value(run, type.of_type, nodes)
        return lambda items: list(map(item, items))
    if isinstance(type, GraphQLScalarType | GraphQLEnumType):
        return type.serialize
    object_type = assert_object_type(type)
    return _object(run, object_type, run.collect_subfields(object_type, nodes))
