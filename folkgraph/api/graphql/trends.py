"""The fields that follow a finding through time."""

from functools import partial
from typing import Any

import graphene
from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import list_of
from folkgraph.api.graphql.resolvers import field_key
from folkgraph.api.graphql.summaries import Period
from folkgraph.graph.query.narrowing import split_finding_filter
from folkgraph.graph.query.reader import Row
from folkgraph.graph.summaries import trends


def _end(place: int, help: str, required: bool = False) -> Any:
    return graphene.Float(required=required, description=help, resolver=lambda row, _: row.interval[place])


class Change(graphene.ObjectType):
    """How the rate of a finding's voices changes within communities."""

    change = graphene.Float(required=True, description="The ratio of a year's rate to the last.")
    low = _end(0, "The lower end of its 95% interval.", required=True)
    high = _end(1, "Its upper end.", required=True)
    q = graphene.Float(required=True, description="The false discovery rate, among all findings tested.")
    voices = graphene.Int(required=True, description="The dated voices that it rests on.")


class FindingPeriod(graphene.ObjectType):
    """A finding in one month or year. Rates are null under a filter that posts scanned cannot follow."""

    period = graphene.String(required=True, description="Such as 2016 or 2016-03.")
    voices = graphene.Int(required=True, description="A voice counts in each period in which it is heard.")
    scanned = graphene.BigInt(description="The number of distinct posts searched.")
    per_thousand = graphene.Float(description="Voices per thousand posts scanned.")
    low = _end(0, "The lower end of its 95% Wilson interval.")
    high = _end(1, "Its upper end.")
    adjusted = graphene.Float(
        description="The rate adjusted for the mix of communities; null if none where it is said was read."
    )


class FindingFields:
    trend = graphene.Field(Change, description="Null if it has too few dated voices, or no rate.")
    course = list_of(
        FindingPeriod,
        description="Each period in which it was said or posts were scanned, oldest first.",
        by=Period(default_value=Period.YEAR),
    )

    @staticmethod
    def resolve_trend(finding: Row, info: GraphQLResolveInfo) -> trends.Trend | None:
        def read(ids: list[str]) -> dict[str, trends.Trend]:
            _, of_posts = split_finding_filter(finding.batch.where)
            try:
                found = trends.list_trends(info.context.graph, {**of_posts, "id": {"in": ids}})
            except trends.UncountedError:
                return {}
            return {trend.id: trend for trend in found}

        return finding.batch.shared("trend", read).get(finding["id"])

    @staticmethod
    def resolve_course(finding: Row, info: GraphQLResolveInfo, by: Any) -> list[trends.Period]:
        read = partial(trends.courses, info.context.graph, finding.batch.where, (by or Period.YEAR).value)
        return finding.batch.shared(field_key(info), read).get(finding["id"], [])
