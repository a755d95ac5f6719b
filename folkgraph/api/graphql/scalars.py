"""Scalars beyond GraphQL's own, and the scalar for each type of property."""

from datetime import datetime
from typing import Any

import graphene
from graphene.types.generic import GenericScalar
from graphql import GraphQLError, ValueNode, value_from_ast_untyped

from folkgraph.graph.query.filters import utc
from folkgraph.schema.tables import Property


class DateTime(graphene.Scalar):
    """A time in ISO 8601, in UTC unless it names a zone. A bare date is the midnight that starts it."""

    @staticmethod
    def serialize(time: datetime | str) -> str:
        return f"{utc(time).isoformat()}Z"

    @staticmethod
    def parse_value(text: Any) -> datetime:
        try:
            return utc(str(text) if isinstance(text, str) else "")
        except (ValueError, OverflowError):
            raise GraphQLError("a time is written as 2016-03-31 or 2016-03-31T12:00:00Z") from None

    @classmethod
    def parse_literal(cls, node: ValueNode, _variables: object = None) -> datetime:
        return cls.parse_value(value_from_ast_untyped(node))


class JSON(GenericScalar):
    """Any JSON value."""


def scalar_of(property: Property) -> Any:
    if property.name == "id":
        return graphene.ID
    if property.name == "posts_scanned":  # a year of Reddit is beyond GraphQL's 32-bit Int
        return graphene.BigInt
    return {
        "STRING": graphene.String,
        "INT64": graphene.Int,
        "DOUBLE": graphene.Float,
        "BOOLEAN": graphene.Boolean,
        "TIMESTAMP": DateTime,
        "STRING[]": graphene.List(graphene.NonNull(graphene.String)),
    }[property.type]
