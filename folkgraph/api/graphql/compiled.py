"""An operation as a tree of functions, made once for each request.

graphql-core works out a field's arguments, type and selections again for every row, which takes longer than
the store does. Here that is done once for each place in the query.
"""

from collections.abc import Callable
from functools import partial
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

#: From what a resolver gave to its part of the response.
Step = Callable[[Any], Any]


def run_compiled(run: ExecutionContext) -> tuple[dict[str, Any] | None, list[GraphQLError]]:
    """The response's `data`, and the errors of the fields that failed."""
    root = assert_object_type(run.schema.get_root_type(run.operation.operation))
    fields = collect_fields(run.schema, run.fragments, run.variable_values, root, run.operation.selection_set)
    compiler = _Compiler(run)
    try:
        return compiler.object(root, fields)(None), compiler.errors
    except GraphQLError as error:
        return None, [*compiler.errors, error]


class _Compiler:
    def __init__(self, run: ExecutionContext) -> None:
        self.run = run
        self.errors: list[GraphQLError] = []
        self.path: list[str | int] = []  # to the part of the response that is being made

    def object(self, type: GraphQLObjectType, fields: dict[str, list[FieldNode]]) -> Step:
        steps = [(key, self.field(type, key, nodes)) for key, nodes in fields.items()]
        return lambda source: {key: step(source) for key, step in steps}

    def field(self, parent: GraphQLObjectType, key: str, nodes: list[FieldNode]) -> Step:
        field = get_field_def(self.run.schema, parent, nodes[0])
        resolve = field.resolve or self.run.field_resolver
        if isinstance(resolve, Stored):
            return resolve.read
        info = self.run.build_resolve_info(field, nodes, parent, Path(None, key, parent.name))
        arguments = get_argument_values(field, nodes[0], self.run.variable_values)
        return partial(self.value(field.type, nodes, lambda source: resolve(source, info, **arguments)), key)

    def value(
        self, type: GraphQLOutputType, nodes: list[FieldNode], resolve: Step | None = None
    ) -> Callable[[str | int, Any], Any]:
        """A field or a list's item. If it fails, the nearest value that may be null becomes null."""
        required, path = isinstance(type, GraphQLNonNull), self.path
        present = self.present(type.of_type if isinstance(type, GraphQLNonNull) else type, nodes)

        def complete(place: str | int, source: Any) -> Any:
            path.append(place)
            try:
                if (value := resolve(source) if resolve else source) is not None:
                    return present(value)
                if required:
                    raise TypeError(f"{nodes[0].name.value} is null")
            except Exception as error:
                if required:
                    raise located_error(error, nodes, path.copy()) from None
                self.errors.append(located_error(error, nodes, path.copy()))
            finally:
                path.pop()
            return None

        return complete

    def present(self, type: GraphQLOutputType, nodes: list[FieldNode]) -> Step:
        if isinstance(type, GraphQLList):
            complete = self.value(type.of_type, nodes)
            return lambda items: [complete(place, item) for place, item in enumerate(items)]
        if isinstance(type, GraphQLScalarType | GraphQLEnumType):
            return type.serialize
        object_type = assert_object_type(type)
        return self.object(object_type, self.run.collect_subfields(object_type, nodes))
