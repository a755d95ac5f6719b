"""A GraphQL type for each kind of node, derived from its properties and links."""

from functools import cache, partial
from typing import Any

import graphene

from folkgraph.api.graphql import harm, summaries, testimony, trends, verbalize
from folkgraph.api.graphql.connections import FIRST, NESTED_FIRST, connection_type, list_of, page_arguments
from folkgraph.api.graphql.inputs import sort_type, where_type
from folkgraph.api.graphql.meaning import resolve_similar
from folkgraph.api.graphql.resolvers import Stored, resolve_list, resolve_neighbour, resolve_neighbours
from folkgraph.api.graphql.scalars import scalar_of
from folkgraph.graph.query.node_types import ALWAYS_SET, LINKS, PROPERTIES, REACHED_BY, Link
from folkgraph.schema.graph import TABLES
from folkgraph.schema.tables import Node, Property


def _named(kind: str) -> Any:
    """For the fields below, which are declared before the types that they are part of."""
    return _quote_type() if kind == "Quote" else node_type(kind)


class _NearClaims:
    similarity = graphene.Float(
        description="Its cosine to what was asked for, in `similar` and an unsorted search by meaning.",
        resolver=lambda claim, _info: claim.get("similarity"),
    )
    similar = graphene.Field(
        graphene.NonNull(lambda: connection_type(_named("Claim"))),
        description="The nearest claims in meaning.",
        resolver=resolve_similar,
        where=graphene.Argument(where_type("Claim")),
        **page_arguments(10),
    )


class Voices(graphene.ObjectType):
    """The voices of a finding in one community or source. A voice may be heard in several."""

    name = graphene.String(required=True)
    voices = graphene.Int(required=True)


class Subgroup(graphene.ObjectType):
    """Another group that some subjects of an entity's findings belong to."""

    id = graphene.ID(required=True)
    name = graphene.String(required=True)
    voices = graphene.Int(required=True)


QuoteSide = graphene.Enum("QuoteSide", [("FOR", "for"), ("AGAINST", "against"), ("MENTION", "mention")])


def _voices_field(by: str) -> Any:
    help, resolver = f"Its voices in each {by}.", partial(testimony.resolve_voices_by, by)
    paging = page_arguments(NESTED_FIRST)
    return graphene.Field(
        connection_type(Voices), required=True, description=help, resolver=resolver, **paging
    )


class _Testimony:
    opposite = graphene.Field(
        lambda: _named("Finding"), description="The other side.", resolver=testimony.resolve_opposite
    )
    quotes = graphene.Field(
        graphene.NonNull(lambda: connection_type(_named("Quote"))),
        description="What `voices`, `against` or `mentions` counted, the best first: one row for each.",
        resolver=testimony.resolve_quotes,
        side=QuoteSide(required=True, default_value=QuoteSide.FOR),
        **page_arguments(NESTED_FIRST),
    )
    communities = _voices_field("community")
    sources = _voices_field("source")


class _Subgroups:
    subgroups = list_of(
        Subgroup, description="For the filter `groups`.", resolver=testimony.resolve_subgroups
    )


#: Fields that are computed, not stored.
_COMPUTED: dict[str, tuple[type, ...]] = {
    "Claim": (summaries.ClaimFields, _NearClaims, verbalize.ClaimFields),
    "Entity": (summaries.EntityFields, _Subgroups),
    "Finding": (_Testimony, trends.FindingFields),
    "Trait": (harm.TraitFields,),
    "Association": (harm.AssociationFields,),
}


@cache
def node_type(kind: str) -> Any:
    fields = {name: _property_field(property) for name, property in PROPERTIES[kind].items()}
    fields |= {name: _link_field(link) for name, link in LINKS[kind].items()}
    help = TABLES[REACHED_BY[kind][0] if kind in REACHED_BY else kind].help
    return type(kind, (*_COMPUTED.get(kind, ()), graphene.ObjectType), {"__doc__": help, **fields})


def list_field(node: Node) -> Any:
    """A field of Query for all the nodes of a kind."""
    help = f"{node.help} Unless sorted, they come by {node.order or 'id'}."
    return _connection_field(node.name, help, partial(resolve_list, node.name), FIRST)


@cache
def _quote_type() -> Any:
    fields = {name: _property_field(property) for name, property in PROPERTIES["Mention"].items()}
    fields["harm"].resolver = testimony.resolve_quote_harm
    for name, kind in (("post", "Post"), ("claim", "Claim")):
        fields[name] = graphene.Field(node_type(kind), resolver=partial(testimony.resolve_quote_link, name))
    return type("Quote", (graphene.ObjectType,), {"__doc__": "A statement or a mention.", **fields})


def _property_field(property: Property) -> Any:
    def time(row: Any, _info: object) -> Any:
        return row[property.name]

    return graphene.Field(
        scalar_of(property),
        required=property.name in ALWAYS_SET,
        description=property.help,
        resolver=time if property.type == "TIMESTAMP" else Stored(property.name),
    )


def _link_field(link: Link) -> Any:
    if link.many:
        return _connection_field(link.target, link.help, partial(resolve_neighbours, link), NESTED_FIRST)
    resolver = partial(resolve_neighbour, link)
    return graphene.Field(partial(node_type, link.target), description=link.help, resolver=resolver)


def _connection_field(kind: str, help: str, resolver: Any, first: int) -> Any:
    return graphene.Field(
        graphene.NonNull(lambda: connection_type(node_type(kind))),
        description=help,
        resolver=resolver,
        where=graphene.Argument(where_type(kind)),
        sort=graphene.List(graphene.NonNull(sort_type(kind))),
        **page_arguments(first),
    )


Claim = node_type("Claim")
Entity = node_type("Entity")
Rating = node_type("Rating")
Hypothesis = node_type("Hypothesis")
