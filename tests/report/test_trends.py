import json

import pytest
from typer.testing import CliRunner

import folkgraph
from folkgraph.cli.app import app
from tests.conftest import copy_of
from tests.neo4j_fixtures import move_to_neo4j
from tests.trend_graph import SAID

COURSE = "course { period voices scanned perThousand low high adjusted }"


def data(ws, query):
    with folkgraph.open(ws.root) as project:
        response = project.graphql(query)
    assert "errors" not in response
    return response["data"]


def listed(ws, *arguments):
    result = CliRunner().invoke(app, [*arguments, "--json", "-w", str(ws.root)], catch_exceptions=False)
    return json.loads(result.stdout)


def test_a_rise_is_found_and_a_shift_of_communities_and_a_busy_author_are_not(trending):
    rise, *level = listed(trending, "trends")
    assert (rise["text"], rise["voices"]) == ("Germans love cycling.", 85)
    assert rise["interval"][0] < 2 < rise["interval"][1]
    assert rise["q"] < 0.001
    assert [trend["q"] > 0.5 and trend["interval"][0] < 1 < trend["interval"][1] for trend in level] == [
        True
    ] * 2
    assert listed(trending, "trends", "--trait", "cycling", "--rising") == [rise]
    assert listed(trending, "trends", "--trait", "cycling", "--falling") == []


def test_findings_are_listed_by_voices_under_the_filters(trending):
    found = listed(trending, "findings", "--since", "2022", "--limit", "2")
    assert [(row["trait"], row["voices"], row["posts"]) for row in found] == [
        ("cycling", 64, 64),
        ("mustard", 9, 208),
    ]


def test_graphql_and_python_give_the_same_trends_under_a_filter(trending):
    found = data(
        trending,
        """{ trends(where: {community: {eq: "College"}, created: {gte: "2020-01-01"}}, first: 1) {
            totalCount
            nodes { change low high q finding { voices trend { change q } course { voices } } } } }""",
    )["trends"]
    with folkgraph.open(trending.root) as project:
        frame = project.trends(community="college", since=2020)
    (node,), first = found["nodes"], frame.iloc[0]
    assert found["totalCount"] == len(frame) == 2
    assert (node["change"], (node["low"], node["high"]), node["q"]) == (first.change, first.interval, first.q)
    assert node["finding"] == {
        "voices": 84,
        "trend": {"change": first.change, "q": first.q},
        "course": [{"voices": count} for count in (4, 16, 64)],
    }


def test_a_course_falls_with_its_community_and_is_level_once_adjusted(trending):
    (finding,) = data(
        trending, f'{{ findings(where: {{trait: {{eq: "debates"}}}}) {{ nodes {{ {COURSE} }} }} }}'
    )["findings"]["nodes"]
    course = finding["course"]
    assert [period["voices"] for period in course] == list(SAID["debates"][1])
    assert [period["scanned"] for period in course] == [10_800, 7_200, 7_200, 10_800]
    assert course[3]["high"] < course[0]["low"] < course[0]["perThousand"] == pytest.approx(48 / 10.8)
    assert [period["adjusted"] for period in course] == pytest.approx([90 / 36] * 4)


def test_a_filter_that_the_posts_read_cannot_follow_gives_no_rates(trending):
    query = f'{{ findings(where: {{source: {{eq: "forum.csv"}}}}) {{ nodes {{ trend {{ q }} {COURSE} }} }} }}'
    finding = data(trending, query)["findings"]["nodes"][0]
    assert (finding["trend"], finding["course"][0]["voices"], finding["course"][0]["low"]) == (None, 48, None)
    with (
        folkgraph.open(trending.root) as project,
        pytest.raises(folkgraph.FolkgraphError, match="whole months"),
    ):
        project.trends(source="forum.csv")


def test_neo4j_gives_the_same_trends_and_courses(trending, neo4j_server, tmp_path):
    query = f"""{{ trends(where: {{created: {{gte: "2020-01-01"}}}}) {{
        nodes {{ change low high q finding {{ text voices trend {{ change }} {COURSE} }} }} }} }}"""
    found = data(move_to_neo4j(copy_of(trending, tmp_path), neo4j_server), query)
    assert found == data(trending, query)
    assert found["trends"]["nodes"][0]["finding"]["text"] == "Germans love cycling."
