"""The whole schema, put together from each topic's fields."""

import graphene
from graphql import GraphQLSchema

from folkgraph.api.graphql import queries, summaries


class Query(summaries.Query, queries.Query):
    """What posts claim about social groups. Claims are reported, never asserted: many are false or offensive."""


SCHEMA: GraphQLSchema = graphene.Schema(Query).graphql_schema
