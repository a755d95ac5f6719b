"""The whole schema, put together from each topic's fields."""

from typing import Any

import graphene
import orjson
from graphql import GraphQLError, GraphQLSchema, coerce_input_value, parse_const_value, value_from_ast_untyped

from folkgraph.api.graphql import (
    compare,
    facets,
    hypotheses,
    jobs,
    queries,
    ratings,
    search,
    summaries,
    traits,
    trend_list,
    verbalize,
)
from folkgraph.schema.errors import FolkgraphError


class Query(
    jobs.Query,
    hypotheses.Query,
    ratings.Query,
    traits.Query,
    compare.Query,
    facets.Query,
    search.Query,
    verbalize.Query,
    summaries.Query,
    trend_list.Query,
    queries.Query,
):
    """What posts claim about social groups. Claims are reported, not asserted: many are false."""


class Mutation(jobs.Mutation, hypotheses.Mutation, ratings.Mutation, traits.Mutation):
    """Changes, which need the workspace's token."""


SCHEMA: GraphQLSchema = graphene.Schema(Query, Mutation).graphql_schema


def read_where(kind: str, text: str) -> dict[str, Any]:
    """A filter that comes from outside a query, written in JSON or as in GraphQL."""
    try:
        try:
            value = orjson.loads(text)
        except orjson.JSONDecodeError:
            value = value_from_ast_untyped(parse_const_value(text))
        return coerce_input_value(value, SCHEMA.get_type(f"{kind}Where")) or {}  # type: ignore[arg-type]
    except GraphQLError as error:
        raise FolkgraphError(f"where: {error.message}") from None
    except RecursionError:
        raise FolkgraphError("where: the filter is nested too deeply") from None
