"""The ways into the graph."""

from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.inputs import where_type
from folkgraph.api.graphql.nodes import Claim, Entity, list_field, node_type
from folkgraph.api.graphql.resolvers import reader_of
from folkgraph.api.graphql.scalars import JSON
from folkgraph.api.graphql.summaries import UNDATED
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.listings import Listing
from folkgraph.graph.query.node_types import PROPERTIES
from folkgraph.graph.query.ordering import order_of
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
    trait = graphene.Field(node_type("Trait"), id=graphene.ID(required=True), description="By its id.")
    finding = graphene.Field(
        node_type("Finding"),
        id=graphene.ID(required=True),
        where=graphene.Argument(where_type("Finding")),
        description="By its id, with its counts under a filter; null if it has no voice there.",
    )
    undated_finding_posts = graphene.Int(
        required=True, where=graphene.Argument(where_type("Finding")), description=UNDATED
    )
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
    def resolve_trait(_root: None, info: GraphQLResolveInfo, id: str) -> Row | None:
        return _graph(info).node("Trait", id)

    @staticmethod
    def resolve_finding(
        _root: None, info: GraphQLResolveInfo, id: str, where: Where | None = None
    ) -> Row | None:
        where = {"id": {"eq": id}, "AND": [where or {}]}
        listing = Listing("Finding", where, order_of("Finding"), 1, None, list(PROPERTIES["Finding"]))
        return next(iter(reader_of("Finding", info, where).find(listing)), None)

    @staticmethod
    def resolve_undated_finding_posts(
        _root: None, info: GraphQLResolveInfo, where: Where | None = None
    ) -> int:
        from folkgraph.graph.summaries.findings import undated_finding_posts

        return undated_finding_posts(_graph(info), where)

    @staticmethod
    def resolve_status(_root: None, info: GraphQLResolveInfo) -> object:
        return status.Status(info.context.ws, _graph(info))


def _graph(info: GraphQLResolveInfo) -> Graph:
    graph: Graph = info.context.graph
    return graph
