"""Running a GraphQL request, for the server and for the command alike."""

from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from graphql import ExecutionContext, GraphQLError, OperationType, parse, validate

from folkgraph.api.graphql.compiled import Step, compile_operation, run_compiled
from folkgraph.api.graphql.context import Context
from folkgraph.api.graphql.limits import MAX_TOKENS, check_limits, check_size
from folkgraph.api.graphql.schema import SCHEMA
from folkgraph.api.service import Service
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.server import ServerSettings

# Longer queries are parsed each time, so that the cache stays small.
_CACHED_LENGTH = 5000
_MAX_ERRORS = 20


@dataclass(frozen=True, slots=True)
class Request:
    query: str
    variables: dict[str, Any] = field(default_factory=dict)
    operation_name: str | None = None


class IsMutationError(FolkgraphError):
    """The request is a mutation, and was to be run only if it reads."""


def execute(service: Service, request: Request, owner: bool, may_write: bool) -> dict[str, Any]:
    """The GraphQL response. It has no `data` where the request was refused before it ran."""
    context = Context(service.ws, service.graph(), service.models, owner)
    try:
        parsed = (_cached if len(request.query) < _CACHED_LENGTH else _Parsed)(request.query)
        if parsed.errors:
            return _failure(parsed.errors)
        run = ExecutionContext.build(
            SCHEMA, parsed.document, None, context, request.variables, request.operation_name
        )
        if isinstance(run, list):
            return _failure(run)
        if run.operation.operation is OperationType.SUBSCRIPTION:
            raise GraphQLError("there is no subscription operation: send a query or a mutation")
        if run.operation.operation is OperationType.MUTATION and not may_write:
            raise IsMutationError
        operation = parsed.compiled(run, service.ws.settings.server)
    except GraphQLError as error:
        return _failure([error])
    except RecursionError:
        return _failure([GraphQLError("the query is nested too deeply")])
    with closing(context.graph):
        data, errors = run_compiled(operation, run)
    for failed in errors[:_MAX_ERRORS]:
        if (cause := failed.original_error) and not isinstance(cause, GraphQLError):
            failed.message = service.explain(cause, owner)
    return {"data": data} | (_failure(errors) if errors else {})


class _Parsed:
    """The work on a query's text, which requests with other values for its variables share."""

    def __init__(self, query: str) -> None:
        self.document = parse(query, max_tokens=MAX_TOKENS)
        check_size(self.document)
        self.errors = validate(SCHEMA, self.document, max_errors=_MAX_ERRORS)
        self._last: tuple[object, Step] | None = None

    def compiled(self, run: ExecutionContext, limits: ServerSettings) -> Step:
        # Only whole numbers and booleans change a query's size or shape, in `first`, @skip and @include.
        given = {name: value for name, value in run.variable_values.items() if isinstance(value, int | None)}
        shape, last = (id(run.operation), given, limits), self._last
        if last is None or last[0] != shape:
            check_limits(SCHEMA, self.document, run.operation, run.variable_values, limits)
            last = self._last = shape, compile_operation(run)
        return last[1]


_cached = lru_cache(maxsize=256)(_Parsed)


def _failure(errors: list[GraphQLError]) -> dict[str, Any]:
    return {"errors": [error.formatted for error in errors[:_MAX_ERRORS]]}
