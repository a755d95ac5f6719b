"""An operation as a tree of functions, made once and run for every request that asks the same.

graphql-core works out a field's arguments, type and selections again for every row, which takes longer than
the store does.
"""

from collections.abc import Callable
from typing import Any

from graphql import (
    ExecutionContext,
    FieldNode,
    GraphQLEnumType,
    GraphQLError,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLScalarType,
    assert_object_type,
    get_argument_values,
    located_error,
)
from graphql.execution.collect_fields import collect_fields
from graphql.execution.execute import get_field_def
from graphql.pyutils import Path

from folkgraph.api.graphql.resolvers import Stored


class _Run:
    """What belongs to one request."""

    def __init__(self, request: ExecutionContext) -> None:
        self.request = request
        self.errors: list[GraphQLError] = []
        self.path: list[str | int] = []  # to the part of the response that is being made
        self.calls: dict[object, tuple[Any, dict[str, Any]]] = {}  # each resolver's info and arguments


#: From what a resolver gave to its part of the response.
Step = Callable[[_Run, Any], Any]
#: The same for a field or a list's item, from its name or place and what it is part of.
Part = Callable[[_Run, str | int, Any], Any]


def compile_operation(request: ExecutionContext) -> Step:
    """Of the request's variables, the result depends only on those in @skip and @include."""
    root = assert_object_type(request.schema.get_root_type(request.operation.operation))
    selected = request.operation.selection_set
    fields = collect_fields(request.schema, request.fragments, request.variable_values, root, selected)
    return _object(request, root, fields)


def run_compiled(
    operation: Step, request: ExecutionContext
) -> tuple[dict[str, Any] | None, list[GraphQLError]]:
    """The response's `data`, and the errors of the fields that failed."""
    run = _Run(request)
    try:
        return operation(run, None), run.errors
    except GraphQLError as error:
        return None, [*run.errors, error]


def _object(request: ExecutionContext, type: GraphQLObjectType, fields: dict[str, list[FieldNode]]) -> Step:
    parts: list[tuple[str, str | None, Part]] = []
    for key, nodes in fields.items():
        field = get_field_def(request.schema, type, nodes[0])
        stored = field.resolve.name if isinstance(field.resolve, Stored) else None
        parts.append((key, stored, _part(request, field.type, nodes, parent=type)))

    def complete(run: _Run, source: Any) -> dict[str, Any]:
        result = {}
        for key, stored, part in parts:
            result[key] = source[stored] if stored else part(run, key, source)
        return result

    return complete


def _part(
    request: ExecutionContext,
    type: GraphQLOutputType,
    nodes: list[FieldNode],
    parent: GraphQLObjectType | None = None,
) -> Part:
    """A field of `parent`, or else a list's item. If it fails, the nearest value that may be null is."""
    required = isinstance(type, GraphQLNonNull)
    present = _present(request, type.of_type if isinstance(type, GraphQLNonNull) else type, nodes)
    if parent:
        field = get_field_def(request.schema, parent, nodes[0])
        resolve = field.resolve or request.field_resolver

    def complete(run: _Run, place: Any, value: Any) -> Any:
        run.path.append(place)
        try:
            if parent:
                if not (call := run.calls.get(complete)):
                    info = run.request.build_resolve_info(
                        field, nodes, parent, Path(None, place, parent.name)
                    )
                    arguments = get_argument_values(field, nodes[0], run.request.variable_values)
                    call = run.calls[complete] = info, arguments
                value = resolve(value, call[0], **call[1])
            if value is not None:
                return present(run, value)
            if required:
                raise TypeError(f"{nodes[0].name.value} is null")
        except Exception as error:
            if required:
                raise located_error(error, nodes, run.path.copy()) from None
            run.errors.append(located_error(error, nodes, run.path.copy()))
        finally:
            run.path.pop()
        return None

    return complete


def _present(request: ExecutionContext, type: GraphQLOutputType, nodes: list[FieldNode]) -> Step:
    if isinstance(type, GraphQLList):
        item = _part(request, type.of_type, nodes)
        return lambda run, values: [item(run, place, value) for place, value in enumerate(values)]
    if isinstance(type, GraphQLScalarType | GraphQLEnumType):
        return lambda _, value: type.serialize(value)
    object_type = assert_object_type(type)
    return _object(request, object_type, request.collect_subfields(object_type, nodes))
