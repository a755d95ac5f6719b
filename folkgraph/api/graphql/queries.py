"""The ways into the graph."""

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.nodes import Claim, Entity, list_field, node_type
from folkgraph.api.graphql.scalars import JSON
from folkgraph.graph.query.reader import Graph, Row
from folkgraph.graph.summaries import status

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


class Query(graphene.ObjectType):
    claims = list_field("Claim", "What posts claim about groups, best supported first.")
    claim = graphene.Field(
        Claim, id=graphene.ID(required=True), description="By the id of any of its triples."
    )
    entities = list_field("Entity", "The social groups.")
    entity = graphene.Field(Entity, id=graphene.ID(required=True), description="By its id, such as german.")
    predicates = list_field("Predicate", "The verbs of the claims, commonest first.")
    concepts = list_field("Concept", "The objects of the claims, commonest first.")
    concept = graphene.Field(node_type("Concept"), id=graphene.ID(required=True), description="By its id.")
    statements = list_field("Statement", "The sentences that make the claims.")
    posts = list_field("Post", "The posts that hold the statements.")
    ratings = list_field("Rating", "Judgements of claims, by people and by models.")
    hypotheses = list_field("Hypothesis", "Tested hypotheses about how groups themselves talk.")
    topics = list_field("Topic", "The topics of the hypotheses.")
    status = graphene.Field(Status, required=True, description="What has been published.")

    @staticmethod
    def resolve_claim(_root: None, info: GraphQLResolveInfo, id: str) -> Row | None:
        return _graph(info).claim(id)

    @staticmethod
    def resolve_entity(_root: None, info: GraphQLResolveInfo, id: str) -> Row | None:
        return _graph(info).node("Entity", id.lower())

    @staticmethod
    def resolve_concept(_root: None, info: GraphQLResolveInfo, id: str) -> Row | None:
        return _graph(info).node("Concept", id)

    @staticmethod
    def resolve_status(_root: None, info: GraphQLResolveInfo) -> object:
        return status.Status(info.context.ws, _graph(info))


def _graph(info: GraphQLResolveInfo) -> Graph:
    graph: Graph = info.context.graph
    return graph
