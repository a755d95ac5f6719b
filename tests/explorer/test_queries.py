"""The GraphQL fields that were made for the explorer."""

from collections import Counter

import numpy as np
import pyarrow.parquet as pq
import pytest
from scipy.stats import ttest_ind

from folkgraph.analysis.associations import log_odds_z
from folkgraph.analysis.intervals import difference_interval
from folkgraph.graph.query import similarity
from folkgraph.schema.records import Triple
from tests.api.client import ask, client
from tests.sample_graph import replace_vectors

COMPARE = """query ($a: StatementWhere!, $b: StatementWhere!) { compare(a: $a, b: $b) {
    a { statements claims(term: "Love") { nodes { text } } }
    b { statements }
    terms { nodes { term countA countB z } }
} }"""
SEARCH = """query ($words: String!, $where: ClaimWhere) {
    search(query: $words, where: $where) { selection claims { nodes { text } } }
}"""


def texts(connection):
    return [claim["text"] for claim in connection["nodes"]]


def test_an_entity_against_all_others_gives_its_published_associations(on_each_store, sample_workspace):
    ws = on_each_store(sample_workspace)
    german = {"entity": {"eq": "german"}}
    found = ask(ws, COMPARE, a=german, b={"NOT": german})["compare"]
    published = ask(ws, '{ entity(id: "german") { associations { nodes { term count z } } } }')
    assert {row["term"]: (row["countA"], row["z"]) for row in found["terms"]["nodes"] if row["countA"]} == {
        row["term"]: (row["count"], pytest.approx(row["z"], abs=1e-4))
        for row in published["entity"]["associations"]["nodes"]
    }
    assert ask(ws, COMPARE, a={"AND": [german]}, b={"NOT": german})["compare"] == found  # counted afresh
    assert (found["a"]["statements"], found["b"]["statements"]) == (20, 26)
    assert texts(found["a"]["claims"])[:2] == ["Germans love bread.", "Germans love beer."]


@pytest.mark.parametrize(
    ("a", "b", "side_of"),
    [
        ({"community": {"eq": "travel"}}, {"community": {"eq": "germany"}}, {"travel": "a", "germany": "b"}),
        ({"created": {"lt": "2020-01-01"}}, {"created": {"gte": "2022-01-01"}}, {"2019": "a", "2022": "b"}),
    ],
    ids=["communities", "periods"],
)
def test_a_side_counts_only_its_own_statements(sample_original, a, b, side_of):
    query = "{ statements { nodes { predicate post { community created } } } }"
    statements, loves = Counter(), Counter()
    for statement in ask(sample_original, query)["statements"]["nodes"]:
        post = statement["post"]
        side = side_of.get(post["community"]) or side_of.get(str(post["created"])[:4])
        statements[side] += 1
        loves[side] += statement["predicate"] == "love"
    found = ask(sample_original, COMPARE, a=a, b=b)["compare"]
    terms = found["terms"]["nodes"]
    assert [found[side]["statements"] for side in "ab"] == [statements["a"], statements["b"]]
    assert [(row["countA"], row["countB"]) for row in terms if row["term"] == "love"] == [
        (loves["a"], loves["b"])
    ]
    counts = np.array([[row[side] for row in terms] for side in ("countA", "countB")], dtype=float)
    assert [row["z"] for row in terms] == pytest.approx(log_odds_z(counts)[0])


def test_the_scores_of_two_groups_are_their_published_means(sample_original):
    query = """{ compare(a: {entity: {eq: "french"}}, b: {entity: {eq: "atheist"}}) {
            scores { measure meanA meanB } }
        a: entity(id: "french") { warmth competence harm }
        b: entity(id: "atheist") { warmth competence harm }
        none: compare(a: {entity: {eq: "hindu"}}, b: {}) { scores { measure } } }"""
    found = ask(sample_original, query)
    for side in "ab":
        means = {row["measure"]: row[f"mean{side.upper()}"] for row in found["compare"]["scores"]}
        assert means == pytest.approx(found[side], abs=1e-4)
    assert found["none"]["scores"] == []


def test_a_difference_has_welchs_interval_which_seldom_parts_like_sides():
    dice = np.random.default_rng(0)
    pairs = [(dice.beta(2, 6, 30), dice.beta(2, 6, 300)) for _ in range(1000)]
    assert difference_interval(*pairs[0]) == pytest.approx(
        ttest_ind(*pairs[0], equal_var=False).confidence_interval()
    )
    assert (
        0.03
        < np.mean([low * high > 0 for low, high in (difference_interval(*pair) for pair in pairs)])
        < 0.07
    )


def test_terms_and_sides_take_the_harm_of_what_uses_them(sample_original):
    query = """{ trait(id: "punctual") { saysHarm deniesHarm } unsaid: trait(id: "generous") { saysHarm }
        entity(id: "american") {
            associations(where: {term: {in: ["loud", "love"]}}, sort: [{term: ASC}]) { nodes { harm } } } }"""
    found = ask(sample_original, query)
    assert (found["trait"], found["unsaid"]) == ({"saysHarm": 0.1, "deniesHarm": 0.6}, {"saysHarm": None})
    assert found["entity"]["associations"]["nodes"] == [{"harm": 0.6}, {"harm": 0.1}]


def test_an_empty_side_has_no_terms(sample_original):
    found = ask(sample_original, COMPARE, a={"entity": {"eq": "hindu"}}, b={})["compare"]
    assert (found["a"]["statements"], found["terms"]["nodes"]) == (0, [])


@pytest.mark.parametrize(
    ("query", "where", "found"),
    [
        ("BREAD love", None, ["Germans love bread.", "French people love bread."]),
        ("bread", {"AND": [{"support": {"lt": 5}}]}, ["French people love bread."]),
        ("jay", None, ["Germans rarely jaywalk."]),
        ("read", None, []),
    ],
)
def test_search_by_words_and_its_selection(sample_original, query, where, found):
    search = ask(sample_original, SEARCH, words=query, where=where)["search"]
    assert texts(search["claims"]) == found
    selected = "query ($where: ClaimWhere) { claims(where: $where) { nodes { text } } }"
    assert texts(ask(sample_original, selected, where=search["selection"])["claims"]) == found


def test_similar_claims_are_ranked_filtered_and_never_hidden(on_each_store, sample_workspace, monkeypatch):
    sample_workspace = on_each_store(sample_workspace)
    ids = [Triple("german", "Germans", "love", object, False).id for object in ("bread", "beer", "rules")]
    claims = pq.read_table(sample_workspace.graph_folder() / "Claim.parquet")
    others = sorted(set(claims["id"].to_pylist()) - set(ids))
    # Bytes hold these exactly. Their cosines with the first are 0.6 and 0.8.
    placed = [[127, 0, 0], [127, 127, 112], [127, 95, 7], *[[0, 0, 1]] * len(others)]
    replace_vectors(sample_workspace, ids + others, placed)

    def similar(where=None):
        query = """query ($id: ID!, $where: ClaimWhere) {
            claim(id: $id) { similar(where: $where) { nodes { object similarity } } } }"""
        nodes = ask(sample_workspace, query, id=ids[0], where=where)["claim"]["similar"]["nodes"]
        return [(claim["object"], round(claim["similarity"], 3)) for claim in nodes]

    assert similar() == [("rules", 0.8), ("beer", 0.6)]
    assert similar({"support": {"gte": 2}}) == [("beer", 0.6)]
    monkeypatch.setattr(similarity, "CANDIDATES", 1)  # none of which passes
    assert similar({"object": {"eq": "beer"}}) == [("beer", 0.6)]
    ask(sample_workspace, f'mutation {{ hideClaim(id: "{ids[2]}", reason: "misread") {{ id }} }}')
    assert similar() == [("beer", 0.6)]


def test_search_by_meaning_in_an_empty_workspace_finds_nothing(workspace):
    query = '{ search(query: "bread", by: MEANING) { claims { totalCount } } }'
    assert ask(workspace, query)["search"]["claims"]["totalCount"] == 0


@pytest.mark.parametrize("path", ["missing.js", "..%2Fapp.py", "lib", "%00"])
def test_only_the_explorers_own_files_are_served(workspace, path):
    assert client(workspace).get(f"/explorer/{path}").status_code == 404
