"""Findings on both stores: their counts under a filter, and the rows behind each count."""

import pytest

from folkgraph.analysis.intervals import wilson
from tests.api.client import data, respond
from tests.api.graphs import PUNCTUAL
from tests.api.oracle import listed
from tests.sample_graph import VOICES

COUNTS = "id voices against mentions posts"
FORUM = {"source": {"eq": "forum.csv"}}
OF_POSTS = [
    {},
    FORUM,
    {"community": {"in": ["Travel", "germany"]}, "created": {"gte": "2020-01-01"}},
    {"column": [{"name": "score", "gte": 0}]},
    {"NOT": {"OR": [FORUM, {"community": {"contains": "ASK"}}]}},
    {"groups": {"includesAll": ["atheist", "american"]}},
]


def expected_counts(nodes, where):
    """Worked out from the published claims, and the sample's own record of who said what."""
    said = {}
    for saying in (*nodes["Statement"], *nodes["Mention"]):
        claim = saying.one["claim"]
        for trait in (claim or saying).many["traits"] if saying.passes(where) else ():
            side = saying.values["entity"], trait.id, trait.values["holds"]
            said.setdefault((*side, saying.values["stance"]), []).append(saying)

    def voices(*sayings):
        return len({VOICES.get(each.values["object"], each.one["post"].id) for each in sayings})

    rows = []
    for finding in nodes["Finding"]:
        entity, trait, holds = side = [finding.values[name] for name in ("entity", "trait", "holds")]
        stances = {key[3]: found for key, found in said.items() if list(key[:3]) == side}
        if asserting := stances.pop("asserts", None):
            against = voices(
                *said.get((entity, trait, not holds, "asserts"), ()), *stances.get("rejects", ())
            )
            counts = voices(*asserting), against, sum(map(len, stances.values())), len(asserting)
            rows.append(dict(zip(COUNTS.split(), (finding.id, *counts), strict=True)))
    return sorted(rows, key=lambda row: (-row["voices"], row["id"]))


@pytest.mark.parametrize("where", OF_POSTS)
def test_findings_are_counted_under_the_filter_and_open_what_they_counted(service, nodes, where):
    quotes = " ".join(
        f"{side}: quotes(side: {side}) {{ totalCount nodes {{ id }} }}"
        for side in ("FOR", "AGAINST", "MENTION")
    )
    found = data(
        service,
        f"""query($w: FindingWhere) {{ findings(where: $w) {{ totalCount nodes {{ {COUNTS} {quotes} }} }}
            traits {{ nodes {{ findings(where: $w) {{ totalCount nodes {{ {COUNTS} }} }} }} }} }}""",
        w=where,
    )
    expected = expected_counts(nodes, where)
    for row in found["findings"]["nodes"]:
        for side, count in (("FOR", "voices"), ("AGAINST", "against"), ("MENTION", "mentions")):
            behind = row.pop(side)
            assert behind["totalCount"] == len(behind["nodes"]) == row[count]
    assert found["findings"] == {"totalCount": len(expected), "nodes": expected} and expected
    by_trait = [trait["findings"] for trait in found["traits"]["nodes"]]
    assert sum(each["totalCount"] for each in by_trait) == len(expected)
    assert sorted((row for each in by_trait for row in each["nodes"]), key=expected.index) == expected


def test_a_finding_in_full(service):
    query = """query($id: ID!, $w: FindingWhere) { finding(id: $id, where: $w) {
        text voices against perThousand low high harm quotations opposite { text voices } ofTrait { facet }
        sources { nodes { name voices } }
        quotes(side: AGAINST) { nodes { harm claim { text } post { source } } } } }"""
    found = data(service, query, id=PUNCTUAL)["finding"]
    assert (found["text"], found["voices"], found["against"]) == ("German are punctual.", 4, 1)
    assert [found[name] for name in ("perThousand", "low", "high")] == pytest.approx(
        [1000 * share for share in (4 / 1440, *wilson(4, 1440))]
    )
    assert (found["harm"], len(set(found["quotations"]))) == (0.1, 3)
    assert found["opposite"] == {"text": "German are not punctual.", "voices": 1}
    assert found["sources"]["nodes"] == [{"name": name, "voices": 2} for name in ("forum.csv", "survey.csv")]
    assert found["quotes"]["nodes"][0]["claim"] == {"text": "Germans are not punctual."}
    assert found["quotes"]["nodes"][0]["harm"] == 0.6
    survey = data(service, query, id=PUNCTUAL, w={"source": {"eq": "survey.csv"}})["finding"]
    assert (survey["voices"], survey["opposite"], survey["perThousand"]) == (2, None, None)
    assert all(sentence.startswith("Most") for sentence in survey["quotations"])


def test_a_rate_follows_the_posts_scanned_in_a_community_and_whole_months(embedded):
    query = "query($w: FindingWhere) { findings(where: $w, first: 1) { nodes { voices perThousand } } }"
    years = {"gte": "2020-01-01", "lte": "2021-12-31T23:59:59.999999"}
    for created, scanned in ((years, 240), (years | {"gte": "2020-01-02"}, None)):
        [row] = data(embedded, query, w={"community": {"eq": "travel"}, "created": created})["findings"][
            "nodes"
        ]
        assert row["perThousand"] == (scanned and pytest.approx(1000 * row["voices"] / scanned))


def test_a_filter_that_leaves_nothing_out_changes_nothing_and_its_list_pages(embedded, nodes):
    query = """query($w: FindingWhere, $n: Int, $after: String) {
        findings(where: $w, sort: [{z: DESC}], first: $n, after: $after) {
            pageInfo { endCursor } nodes { id voices against z q harm quotations } } }"""
    own = {"about": {"kind": {"eq": "nationality"}}, "claims": {"some": {"text": {"hasWords": "ar"}}}}
    everything = own | {"platform": {"eq": "reddit"}}
    first = data(embedded, query, w=everything, n=2)["findings"]
    rest = data(embedded, query, w=everything, n=50, after=first["pageInfo"]["endCursor"])["findings"]
    assert first["nodes"] + rest["nodes"] == data(embedded, query, w=own, n=50)["findings"]["nodes"]
    assert len(rest["nodes"]) == len(listed(nodes["Finding"], own)) - 2 > 0


def test_a_value_is_only_ever_text_in_sql(embedded):
    query = "query($w: FindingWhere) { findings(where: $w) { totalCount } }"
    for text in ("' OR true --", "\\", "$ids", "\0", "%"):
        assert data(embedded, query, w={"source": {"eq": text}}) == {"findings": {"totalCount": 0}}
    mixed = respond(embedded, query, w={"OR": [FORUM, {"voices": {"gte": 2}}]})
    assert "cannot mix" in mixed["errors"][0]["message"]


def test_traits_are_compared_and_open_their_claims(service):
    found = data(
        service,
        """{ compare(a: {entity: {eq: "german"}}, b: {entity: {eq: "american"}}) {
            traits { nodes { name voicesA voicesB z } }
            b { claims(trait: "polite", holds: false) { nodes { text matchingVoices } } } }
          entity(id: "atheist") { subgroups { id voices } }
          undatedFindingPosts(where: {created: {gte: "2020-01-01"}}) }""",
    )
    [rude] = [row for row in found["compare"]["traits"]["nodes"] if row["name"] == "are rude"]
    assert (rude["voicesA"], rude["voicesB"]) == (1, 4) and rude["z"] < 0
    assert found["compare"]["b"]["claims"]["nodes"] == [{"text": "Americans are loud.", "matchingVoices": 4}]
    assert found["entity"]["subgroups"] == [{"id": "american", "voices": 1}]
    assert found["undatedFindingPosts"] == 1
