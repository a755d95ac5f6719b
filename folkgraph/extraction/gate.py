"""A cheap test of whether a post may hold a generalisation."""

from folkgraph.groups.matching import Groups


def worth_reading(text: str, groups: Groups) -> bool:
    return bool(groups.mentioned(text))
