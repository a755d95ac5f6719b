"""The whole schema, put together from each topic's fields."""

import graphene
from graphql import GraphQLSchema

from folkgraph.api.graphql import compare, hypotheses, jobs, queries, ratings, search, summaries, verbalize


class Query(
    jobs.Query,
    hypotheses.Query,
    ratings.Query,
    compare.Query,
    search.Query,
    verbalize.Query,
    summaries.Query,
    queries.Query,
):
    """What posts claim about social groups. Claims are reported, not asserted: many are false."""


class Mutation(jobs.Mutation, hypotheses.Mutation, ratings.Mutation):
    """Changes, which need the workspace's token."""


SCHEMA: GraphQLSchema = graphene.Schema(Query, Mutation).graphql_schema
