"""The ways into the graph."""

from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.nodes import Claim, Entity, list_field, node_type
from folkgraph.api.graphql.scalars import JSON
from folkgraph.graph.query.reader import Graph, Row
from folkgraph.graph.summaries import status
from folkgraph.schema.graph import NODES

Counts = type(
    "Counts",
    (graphene.ObjectType,),
    {"__doc__": "The number of nodes of each kind."}
    | {name: graphene.Int(required=True) for name in status.COUNTED},
)


class Status(graphene.ObjectType):
    """What has been published."""

    store = graphene.String(required=True, description="embedded or neo4j.")
    graph = graphene.String(description="The hash of the graph's content, to cite; null before the first.")
    pending = graphene.Boolean(required=True, description="Whether a change is still to be published.")
    counts = graphene.Field(Counts, required=True)
    posts_scanned = graphene.BigInt(required=True, description="The number of distinct posts searched.")
    funnel = JSON(description="What became of the posts, as `ingest --json` prints it.")


_Lists: Any = type("_Lists", (), {node.plural: list_field(node) for node in NODES if node.plural})


class Query(_Lists, graphene.ObjectType):
    claim = graphene.Field(
        Claim, id=graphene.ID(required=True), description="By the id of any of its triples."
    )
    entity = graphene.Field(
        Entity, id=graphene.ID(required=True), description="By its id or any name, such as german or Germans."
    )
    concept = graphene.Field(node_type("Concept"), id=graphene.ID(required=True), description="By its id.")
    status = graphene.Field(Status, required=True, description="What has been published.")

    @staticmethod
    def resolve_claim(_root: None, info: GraphQLResolveInfo, id: str) -> Row | None:
        return _graph(info).claim(id)

    @staticmethod
    def resolve_entity(_root: None, info: GraphQLResolveInfo, id: str) -> Row | None:
        return _graph(info).node("Entity", _graph(info).names.stored("Entity", "id", id))

    @staticmethod
    def resolve_concept(_root: None, info: GraphQLResolveInfo, id: str) -> Row | None:
        return _graph(info).node("Concept", id)

    @staticmethod
    def resolve_status(_root: None, info: GraphQLResolveInfo) -> object:
        return status.Status(info.context.ws, _graph(info))


def _graph(info: GraphQLResolveInfo) -> Graph:
    graph: Graph = info.context.graph
    return graph
