"""Every count beside a filter is the count under that filter, on both stores."""

import pytest

from tests.api.client import data, respond
from tests.api.oracle import listed, matching

COUNTS = "nodes { id matchingSupport matchingVoices about { id } }"
TRAVEL, SURVEY = {"community": {"eq": "travel"}}, {"source": {"eq": "survey.csv"}}
RECENT, JOKES = {"created": {"gte": "2021-01-01"}}, {"column": [{"name": "label", "eq": "joke"}]}
GERMAN = {"entity": {"eq": "german"}}

#: A filter on claims, and the statements that it is about.
NARROWED = [
    (GERMAN, {}),
    (TRAVEL, TRAVEL),
    (GERMAN | RECENT, RECENT),
    (JOKES, JOKES),
    ({"AND": [SURVEY], **RECENT}, SURVEY | RECENT),
    ({"OR": [TRAVEL, GERMAN]}, {"OR": [TRAVEL, GERMAN]}),
    ({"statements": {"some": {"object": {"eq": "their bread"}}}}, {"object": {"eq": "their bread"}}),
    ({"NOT": TRAVEL}, {}),
]


def counts(found):
    return [(node["id"], (node["matchingSupport"], node["matchingVoices"])) for node in found["nodes"]]


@pytest.mark.parametrize(("where", "statements"), NARROWED)
def test_a_claim_is_counted_and_sorted_under_the_filter_of_its_list(service, nodes, where, statements):
    answer = data(
        service,
        f"""query($w: ClaimWhere, $s: [ClaimSort!]) {{
            usual: claims(where: $w) {{ {COUNTS} }} sorted: claims(where: $w, sort: $s) {{ {COUNTS} }}
            entity(id: "german") {{ usual: claims(where: $w) {{ {COUNTS} }}
                sorted: claims(where: $w, sort: $s) {{ {COUNTS} }} prevalence(where: $w) {{ support }}
                predicates(where: $w) {{ nodes {{ support }} }} }} }}""",
        w=where,
        s=[{"matchingVoices": "DESC"}],
    )
    claims = {claim.id: claim for claim in nodes["Claim"]}
    for found, among in ((answer, {}), (answer["entity"], GERMAN)):
        expected = [
            (id, matching(claims[id], statements)) for id in listed(claims.values(), {"AND": [where, among]})
        ]
        assert counts(found["usual"]) == expected != []
        assert counts(found["sorted"]) == sorted(expected, key=lambda row: (-row[1][1], row[0]))
    posts = sum(support for _, (support, _) in expected)
    assert (
        found["prevalence"]["support"]
        == sum(verb["support"] for verb in found["predicates"]["nodes"])
        == posts
    )


def test_a_list_sorted_under_its_filter_pages(service):
    query = f"""query($w: ClaimWhere, $n: Int, $after: String) {{
        claims(where: $w, sort: [{{matchingSupport: DESC}}], first: $n, after: $after) {{
            pageInfo {{ endCursor }} {COUNTS} }} }}"""
    first = data(service, query, w=RECENT, n=3)["claims"]
    rest = data(service, query, w=RECENT, n=99, after=first["pageInfo"]["endCursor"])["claims"]
    assert counts(first) + counts(rest) == counts(data(service, query, w=RECENT, n=99)["claims"])


def test_a_compared_term_opens_just_what_it_counted(service):
    behind = f'claims(term: "bread") {{ {COUNTS} }}'
    found = data(
        service,
        f"""query($a: StatementWhere!, $b: StatementWhere!) {{ compare(a: $a, b: $b) {{
            a {{ {behind} }} b {{ {behind} }} terms {{ nodes {{ term countA countB }} }} }} }}""",
        a=GERMAN | SURVEY,
        b={"source": {"eq": "Forum.CSV"}},
    )["compare"]
    [bread] = [row for row in found["terms"]["nodes"] if row["term"] == "bread"]
    assert (bread["countA"], bread["countB"]) == (2, 5)
    assert [[support for _, (support, _) in counts(found[side]["claims"])] for side in "ab"] == [[2], [3, 2]]


def test_an_associated_term_opens_just_what_it_counted(service):
    terms = data(service, '{ entity(id: "american") { associations { nodes { term count } } } }')
    query = f"query($w: ClaimWhere) {{ claims(where: $w) {{ {COUNTS} }} }}"
    for row in terms["entity"]["associations"]["nodes"][:8]:
        found = data(service, query, w={"entity": {"eq": "american"}, "terms": {"includes": row["term"]}})
        assert sum(support for _, (support, _) in counts(found["claims"])) == row["count"]


def test_a_group_is_compared_by_the_counts_that_were_published_with_it(service):
    query = """query($id: ID!, $name: String) {
        entity(id: $id) { voices statementCount associations(first: 99) { nodes { term count voices } } }
        compare(a: {entity: {eq: $name}}, b: {community: {eq: "travel"}}) {
            a { voices statements } terms { nodes { term count: countA voices: voicesA } } } }"""
    for name in ("atheist", "french"):
        entity, compared = data(service, query, id=name, name=name).values()
        used = [row for row in compared["terms"]["nodes"] if row["count"]]
        assert compared["a"] == {"voices": entity["voices"], "statements": entity["statementCount"]}
        assert sorted(used, key=str) == sorted(entity["associations"]["nodes"], key=str) != []


def test_a_date_says_how_many_undated_posts_it_leaves_out(service):
    query = """query($w: ClaimWhere, $s: StatementWhere!) { undatedPosts(where: $w)
        jaywalk: search(query: "jaywalk", where: $w) { undatedPosts }
        bread: search(query: "bread", where: $w) { undatedPosts }
        compare(a: $s, b: {}) { a { undatedPosts } } }"""
    for where, undated in ((RECENT, 1), ({"AND": [RECENT], **GERMAN}, 1), (RECENT | TRAVEL, 0), (GERMAN, 0)):
        assert data(service, query, w=where, s=where) == {
            "undatedPosts": undated,
            "jaywalk": {"undatedPosts": undated},
            "bread": {"undatedPosts": 0},
            "compare": {"a": {"undatedPosts": undated}},
        }


def test_a_post_with_only_a_mention_is_no_support(service, nodes):
    found = data(service, "{ communities { nodes { support } } }")["communities"]["nodes"]
    assert sum(row["support"] for row in found) == len(
        listed(nodes["Statement"], {"community": {"isNull": False}})
    )


def test_facets_list_what_there_is_to_filter_by(service, nodes):
    found = data(
        service,
        "{ facets { sources { name posts } columns { name numeric min values { nodes { name posts } } } } }",
    )["facets"]
    assert [source["name"] for source in found["sources"]] == ["forum.csv", "survey.csv"]
    label, score = found["columns"]
    assert (label["numeric"], score["numeric"], score["min"]) == (False, True, -1)
    assert {"name": "joke", "posts": len(listed(nodes["Post"], JOKES))} in label["values"]["nodes"]


@pytest.mark.parametrize(
    "query",
    [
        'claims(where: {entity: {eq: "%s"}}) { totalCount nodes { id } }',
        'claims(where: {NOT: {OR: [{entity: {in: ["french", "%s"]}}]}}) { totalCount }',
        'claims(where: {groups: {includesAll: ["%s"]}}) { totalCount }',
        'statements(where: {claim: {entity: {eq: "%s"}}}) { totalCount }',
        'mentions(where: {entity: {eq: "%s"}}) { totalCount }',
        'predicates { nodes { claims(where: {entity: {eq: "%s"}}) { nodes { id } } } }',
        'search(query: "love", where: {entity: {eq: "%s"}}) { claims { totalCount } }',
        'timeline(where: {entity: {eq: "%s"}}) { support }',
        'compare(a: {entity: {eq: "%s"}}, b: {}) { terms { nodes { z } } }',
    ],
)
def test_every_filter_takes_any_name_of_an_entity_and_refuses_an_unknown_one(embedded, query):
    def asked(name):
        return respond(embedded, f"{{ {query % name} }}")

    assert asked("Germans") == asked("germany") == asked("german") != asked("french")
    assert "did you mean 'german'" in asked("germn")["errors"][0]["message"]
    assert "folkgraph entities add korean" in asked("Koreans")["errors"][0]["message"]


def test_an_entity_is_looked_up_by_any_name(embedded):
    found = data(embedded, '{ a: entity(id: "Germans") { id } b: entity(id: "germn") { id } }')
    assert found == {"a": {"id": "german"}, "b": None}


def test_a_column_matches_as_a_number_too_and_an_unknown_one_is_refused(embedded):
    query = "query($c: ColumnFilter!) { posts(where: {column: [$c]}) { totalCount } }"
    as_written, as_typed = (data(embedded, query, c={"name": "Score", "eq": one}) for one in ("1.0", "1"))
    assert as_written == as_typed != {"posts": {"totalCount": 0}}
    assert "did you mean 'label'" in respond(embedded, query, c={"name": "lable"})["errors"][0]["message"]
