"""The list of what rises and falls."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import Page, connection_type, list_page, page_arguments
from folkgraph.api.graphql.context import Context
from folkgraph.api.graphql.inputs import where_type
from folkgraph.api.graphql.nodes import node_type
from folkgraph.api.graphql.trends import Change
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.reader import Batch, Row
from folkgraph.graph.summaries import trends

Direction = graphene.Enum("Direction", [("RISING", "rising"), ("FALLING", "falling")])


@dataclass
class _Findings:
    """Those of a page of trends, with their counts under its filter. They are read if one is asked for."""

    context: Context
    where: Where | None
    ids: list[str]

    @cached_property
    def by_id(self) -> dict[str, Row]:
        from folkgraph.graph.summaries.findings import chosen_findings

        graph = self.context.graph
        rows = chosen_findings(graph, {"AND": [self.where or {}, {"id": {"in": self.ids}}]}).to_pylist()
        batch = Batch(graph, "Finding", self.where)
        return {row["id"]: batch.add(row) for row in rows}


@dataclass(frozen=True)
class _Listed(trends.Trend):
    page: _Findings


class Trend(Change):
    """A finding, and how its rate changes."""

    id = graphene.ID(required=True, description="The finding's.")
    text = graphene.String(required=True)
    finding = graphene.Field(
        node_type("Finding"), required=True, resolver=lambda trend, _: trend.page.by_id[trend.id]
    )


class Query(graphene.ObjectType):
    trends = graphene.Field(
        connection_type(Trend),
        required=True,
        description="Every finding with enough dated voices, the surest change first. Few are sure: see `q`.",
        where=graphene.Argument(where_type("Finding")),
        direction=Direction(),
        **page_arguments(),
    )

    @staticmethod
    def resolve_trends(
        _root: None,
        info: GraphQLResolveInfo,
        where: Where | None = None,
        direction: Any = None,
        **paging: Any,
    ) -> Page[Any]:
        context = info.context
        page = list_page(trends.list_trends(context.graph, where, direction and direction.value), **paging)
        findings = _Findings(context, where, [trend.id for trend in page.nodes])
        return replace(page, nodes=[_Listed(**vars(trend), page=findings) for trend in page.nodes])
