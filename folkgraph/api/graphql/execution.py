"""Running a GraphQL request, for the server and for the command alike."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, cast

from graphql import (
    DocumentNode,
    ExecutionContext,
    FieldNode,
    GraphQLError,
    GraphQLObjectType,
    OperationType,
    parse,
    validate,
)
from graphql.pyutils import Path

from folkgraph.api.graphql.context import Context
from folkgraph.api.graphql.limits import MAX_TOKENS, check_limits
from folkgraph.api.graphql.resolvers import Stored
from folkgraph.api.graphql.schema import SCHEMA
from folkgraph.api.service import Service, explain
from folkgraph.graph.reader import Row
from folkgraph.schema.errors import FolkgraphError

# Longer queries are parsed each time, so that the cache stays small.
_CACHED_LENGTH = 5000
_MAX_ERRORS = 20


@dataclass(frozen=True, slots=True)
class Request:
    query: str
    variables: dict[str, Any] = field(default_factory=dict)
    operation_name: str | None = None


class NotAllowedError(FolkgraphError):
    """The request is a mutation, and its sender may only read."""


def execute(service: Service, request: Request, owner: bool, may_write: bool) -> dict[str, Any]:
    """The GraphQL response. It has no `data` where the request was refused before it ran."""
    context = Context(service.ws, service.graph(), service.models, owner)
    try:
        document, errors = (_cached if len(request.query) < _CACHED_LENGTH else _validated)(request.query)
        if errors:
            return _failure(errors)
        run = _Execution.build(
            SCHEMA, document, None, context, request.variables, request.operation_name, is_awaitable=_never
        )
        if isinstance(run, list):
            return _failure(run)
        if run.operation.operation is not OperationType.QUERY and not may_write:
            raise NotAllowedError
        check_limits(SCHEMA, document, run.operation, run.variable_values, service.ws.settings.server)
    except GraphQLError as error:
        return _failure([error])
    except RecursionError:
        return _failure([GraphQLError("the query is nested too deeply")])
    try:
        data = run.execute_operation(run.operation, None)
    except GraphQLError as error:
        run.collected_errors.add(error, None)
        data = None
    errors = run.collected_errors.errors
    return {"data": data} | (_failure(errors) if errors else {})


def _validated(query: str) -> tuple[DocumentNode, list[GraphQLError]]:
    document = parse(query, max_tokens=MAX_TOKENS)
    return document, validate(SCHEMA, document, max_errors=_MAX_ERRORS)


_cached = lru_cache(maxsize=256)(_validated)


def _never(_value: object) -> bool:
    return False


def _failure(errors: list[GraphQLError]) -> dict[str, Any]:
    return {"errors": [error.formatted | {"message": _message(error)} for error in errors[:_MAX_ERRORS]]}


def _message(error: GraphQLError) -> str:
    cause = error.original_error
    if error.path is None or cause is None or isinstance(cause, GraphQLError):
        return error.message
    return explain(cause)


class _Execution(ExecutionContext):
    """Copies stored properties straight into the response, which is most of a response's work otherwise."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._plans: dict[int, list[tuple[str, str | None, list[FieldNode]]]] = {}

    def execute_fields(
        self,
        parent_type: GraphQLObjectType,
        source_value: Any,
        path: Path | None,
        fields: dict[str, list[FieldNode]],
    ) -> dict[str, Any]:
        if type(source_value) is not Row:
            return cast(dict[str, Any], super().execute_fields(parent_type, source_value, path, fields))
        # The rows of a list share their `fields`, which the base class keeps for the whole request.
        plan = self._plans.get(id(fields))
        if plan is None:
            plan = self._plans[id(fields)] = [
                (key, _stored_name(parent_type, nodes[0]), nodes) for key, nodes in fields.items()
            ]
        return {
            key: source_value[name]
            if name
            else self.execute_field(parent_type, source_value, nodes, Path(path, key, parent_type.name))
            for key, name, nodes in plan
        }


def _stored_name(parent: GraphQLObjectType, node: FieldNode) -> str | None:
    resolver = getattr(parent.fields.get(node.name.value), "resolve", None)
    return resolver.name if isinstance(resolver, Stored) else None
