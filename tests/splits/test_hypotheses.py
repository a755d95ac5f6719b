import csv
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import Graph
from scipy.stats import fisher_exact

from folkgraph.graph.exports.export import export
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.hypotheses.hypothesis import Hypothesis, read_hypotheses
from folkgraph.splits.plots import lift_against_triviality
from folkgraph.splits.sandbox import Sandbox
from folkgraph.splits.user_json import json_values
from folkgraph.workspace.hypotheses import withdraw_derived
from tests.api.client import ask, client
from tests.splits.corpus import PLANTED, command, hypothesis, posts


def lines(*hypotheses):
    return "".join(json.dumps(each) + "\n" for each in hypotheses)


def test_the_command_prints_a_line_for_each_hypothesis_in_order(filled):
    batch = lines(
        hypothesis(["absent"]), hypothesis(PLANTED, contrast="*"), hypothesis(PLANTED, "French", "GERMAN")
    )
    output = command(filled.ws, "splits", "test", "-", "--json", "--no-triviality", input=batch).stdout
    nothing, planted, reversed_ = map(json.loads, output.splitlines())
    assert list(planted) == ["lift", "p_value", "q_value", "triviality", "matches"]
    assert list(planted["lift"]) == list(planted["p_value"]) == ["0.5", "1", "2", "5", "10"]
    assert (nothing["matches"], nothing["lift"]["0.5"], nothing["q_value"]) == (0, 1, 1)
    assert planted["lift"]["0.5"] > 2
    assert planted["p_value"]["0.5"] <= planted["q_value"] < 0.001
    assert reversed_["lift"]["0.5"] < 0.5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            lines(hypothesis(["a"]), hypothesis(["a"], "germn")),
            "line 2: unknown demographic 'germn'; did you mean",
        ),
        (lines(hypothesis(["a"], topic="Fod")), "unknown topic"),
        (lines(hypothesis(["a"], contrast="german")), "with itself"),
        (lines(hypothesis([])), "line 1: lexicon: needs 1 to"),
        (lines(hypothesis([["a"]])), "line 1: lexicon"),
        (lines(hypothesis(["a"], seed_term=["b"])), "did you mean 'seed_terms'"),
        ('\n\n{"target": "german"}', "line 3: contrast: Field required"),
        (lines(hypothesis(["a"])) + "{oops}", "line 2: not JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("", "holds no hypothesis"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_batch_is_refused_by_its_line(filled_original, tmp_path, content, message):
    (tmp_path / "batch.jsonl").write_text(content)
    with pytest.raises(FolkgraphError, match=message):
        filled_original.test(tmp_path / "batch.jsonl")
    assert len(filled_original.results()) == 40


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.json", json.dumps([hypothesis(["oy vey", "nosh"])], indent=2)),
        (
            "typed.jsonl",
            '\ufeff\r\n{"Target":"german ","contrast":"french","topic":"Food","lexicon":"oy vey, nosh,"}',
        ),
        ("typed.csv", 'target,contrast,topic,lexicon\ngerman,french,Food,"oy vey; nosh"\n'),
        ("pandas.csv", pd.DataFrame([hypothesis(["oy vey", "nosh"])]).to_csv()),
        ("sheet.csv", "My ideas\n\nTarget;Contrast;Topic;Lexicon\ngerman;french;Food;oy vey, nosh\n"),
    ],
)
def test_hypotheses_are_read_as_people_write_them(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    assert list(read_hypotheses(tmp_path / name).values()) == [Hypothesis(**hypothesis(["oy vey", "nosh"]))]


def test_a_frame_of_hypotheses_is_read_back_from_parquet(tmp_path):
    pd.DataFrame([hypothesis(["oy, vey", "nosh"])]).to_parquet(tmp_path / "ideas.parquet")
    assert [each.lexicon for each in read_hypotheses(tmp_path / "ideas.parquet").values()] == [
        ("oy, vey", "nosh")
    ]


@given(st.text('{}[]",:1ae \n\\', max_size=30).map(str.encode) | st.binary(max_size=20))
def test_any_bytes_are_read_or_refused_clearly(content):
    try:
        found = [line for line, _ in json_values(content, "file")]
    except FolkgraphError as error:
        assert str(error).startswith("file")
    else:
        assert found == sorted(found)


def test_the_two_stages_keep_the_least_trivial_of_the_supported(filled_original, tmp_path):
    ws, plot = filled_original.ws, tmp_path / "plot.svg"
    output = command(ws, "splits", "results", "--json", "--share", "0.5", "--plot", plot).stdout
    planted = [row for row in filled_original.results().itertuples() if "beer" in row.lexicon]
    supported = [row.id for row in planted if row.q_value < 0.05]
    assert len(supported) >= 15
    assert [json.loads(line)["id"] for line in output.splitlines()] == supported[: (len(supported) + 1) // 2]
    assert f"supported, q &lt; 0.05 ({len(supported)})" in plot.read_text()


def test_an_explanation_names_terms_and_no_author(sandbox):
    table = [("beer beer, u/Someone", "a", "t", "heavy")] * 3 + [
        ("beer and water @some.one", "a", "t", "light")
    ]
    table += [("just plain water", group, "t", f"{group}{n}") for group in "ab" for n in range(398)]
    sandbox.import_posts(pd.DataFrame(table, columns=["text", "demographic", "topic", "author"]))
    [id] = sandbox.test([hypothesis(["absent", "beer"], "a", "b", "t")], triviality=False)["id"]
    found = sandbox.explain(id[:6])
    assert [(use.term, use.share, use.target_posts) for use in found.terms] == [
        ("beer", 1, 4),
        ("absent", 0, 0),
    ]
    assert (found.authors, found.top_author_share) == (2, 0.75)
    assert found.examples == ["beer beer, [user]", "beer and water [user]"]
    assert "wrote 75% of them" in command(sandbox.ws, "splits", "explain", id).stderr


def test_proportions_show_the_difference_and_the_code_switching(filled_original):
    table = posts(authors=300)
    counts = (
        table["text"]
        .str.contains("beer")
        .groupby([table["demographic"], table["topic"]])
        .agg(["sum", "size"])
    )
    tests = filled_original.proportions(["beer"], "german", ["Food", "Travel"], "french")
    assert tests["test"].tolist() == ["between"] * 2 + ["code_switching"] * 2
    assert (tests["p_value"] < 0.001).tolist() == [True, True, True, False]
    for row in tests.itertuples():
        sides = counts.loc[
            [(row.demographic, row.topic), (row.other_demographic, row.other_topic)]
        ].to_numpy()
        assert sides.tolist() == [[row.matches, row.posts], [row.other_matches, row.other_posts]]
        assert row.p_value == pytest.approx(
            fisher_exact([[n, size - n] for n, size in sides], "greater").pvalue
        )
    arguments = ["beer,pretzel", "--target", "german", "--topic", "Food"]
    assert "german on Food" in command(filled_original.ws, "splits", "proportions", *arguments).stdout


def test_the_data_proposes_on_one_half_and_is_tested_on_the_other(filled):
    output = command(filled.ws, "splits", "propose", "--target", "german", "--topic", "Food", "--count", "1")
    [proposed] = map(json.loads, output.stdout.splitlines())
    assert set(proposed["lexicon"][:3]) == set(PLANTED)
    held_out, whole = filled.test(
        [proposed, proposed | {"origin": "user", "held_out": False}], triviality=False
    ).itertuples()
    assert held_out.q_value < 0.05
    assert 0.35 < held_out.matches / whole.matches < 0.65


def test_what_the_data_proposes_by_chance_does_not_pass(sandbox):
    table = posts(authors=300, topics=["Food"])
    sandbox.import_posts(table[table["demographic"] != "german"])
    proposed = sandbox.propose(count=5)
    assert len(proposed) >= 2
    assert sandbox.test(proposed, save=False, triviality=False)["q_value"].min() > 0.05


def test_half_of_the_authors_choose_among_the_graphs_themes_and_the_rest_test_them(filled):
    filled.import_posts(posts(seed=2, authors=300, topics=["Food"]))
    proposed = filled.propose("graph", target="german", contrast="french", topic="Food")
    assert proposed["lexicon"].tolist() == [["beer"]]
    [chosen] = filled.test(proposed, triviality=False).itertuples()
    [whole] = filled.test(proposed.assign(held_out=False), triviality=False).itertuples()
    assert chosen.q_value < 0.05 and 0.35 < chosen.matches / whole.matches < 0.65
    filled.import_posts(posts(seed=1, authors=5))  # the halves change with the posts
    assert filled.results()["id"].isin([chosen.id]).sum() == 0 < filled.results()["id"].isin([whole.id]).sum()


ATTACHED = """{ claims(where: {entity: {eq: "german"}, object: {eq: "beer"}}) { nodes {
    hypotheses { nodes { name lexicon origin qValue targetEntity { id } contrastEntity { id } } } } } }"""


def test_a_claim_becomes_a_lexicon_whose_result_is_attached_to_it(filled, on_each_store, tmp_path):
    filled = Sandbox(on_each_store(filled.ws))
    proposed = filled.propose("graph", target="german", contrast="french", topic="Food", screen=False)
    assert ["small talk", "small", "talk"] in proposed["lexicon"].tolist()
    assert "americans" not in set(proposed["lexicon"].sum())
    filled.test(proposed, triviality=False)

    [claim] = ask(filled.ws, ATTACHED)["claims"]["nodes"]
    [found] = claim["hypotheses"]["nodes"]
    assert found.pop("qValue") < 0.05
    assert found == {
        "name": "On Food, does german use “beer” more than french?",
        "lexicon": ["beer"],
        "origin": "graph",
        "targetEntity": {"id": "german"},
        "contrastEntity": {"id": "french"},
    }
    export(filled.ws, tmp_path / "graph.ttl", None)
    assert found["name"] in map(str, Graph().parse(tmp_path / "graph.ttl").objects())
    assert "_name_" not in (tmp_path / "graph.ttl").read_text()


def test_a_hypothesis_goes_with_its_claim(filled):
    batch = [hypothesis(["beer"], origin="graph", claim="gone"), hypothesis(["pretzel"])]
    ids = filled.test(batch, triviality=False)["id"]
    with filled.ws.ledger.write() as db:
        assert withdraw_derived(db, ["gone"]) == [ids[0]]
    assert ids.isin(filled.results()["id"]).tolist() == [False, True]


def test_testing_again_keeps_the_q_of_the_batch_and_the_triviality(filled):
    def saved():
        return filled.results().set_index("id").sort_index()

    before = saved()
    strongest = hypothesis(before["lexicon"][before["q_value"].idxmin()])
    again = command(filled.ws, "splits", "test", "-", "--no-triviality", input=lines(strongest))
    assert "1 of them keep their q from another batch" in again.stderr
    assert filled.test([strongest], triviality=False)["q_value"][0] < before["q_value"].min()
    filled.test([hypothesis(lexicon) for lexicon in before["lexicon"]], triviality=False)
    pd.testing.assert_frame_equal(saved(), before)

    filled.import_posts(pd.DataFrame({"text": ["w1"], "demographic": "german", "topic": "Food"}))
    after = saved()
    assert after["q_value"].min() > 1.5 * after["author_p_value"].min()
    assert after["triviality"].equals(before["triviality"])


def test_deleting_the_failures_of_a_batch_improves_no_q(filled):
    batch = filled.test([hypothesis([word]) for word in ("beer", "absent", "missing")], triviality=False)
    deleted = command(filled.ws, "splits", "delete", batch["id"][1][:8], "--json").stdout
    assert [each["lexicon"] for each in json.loads(deleted)] == [["absent"]]
    deleting = "mutation ($id: ID!) { deleteHypothesis(id: $id) { batchSize } }"
    assert ask(filled.ws, deleting, id=batch["id"][2])["deleteHypothesis"] == {"batchSize": 3}
    assert ask(filled.ws, "{ hypotheses { totalCount } }")["hypotheses"]["totalCount"] == 41
    with pytest.raises(FolkgraphError, match="no hypothesis has the id"):
        filled.delete([batch["id"][0], batch["id"][1]])

    filled.import_posts(pd.DataFrame({"text": ["w1"], "demographic": "german", "topic": "Food"}))
    kept = filled.results().set_index("id").loc[batch["id"][0]]
    assert kept["q_value"] == pytest.approx(3 * kept["author_p_value"], abs=0)


@pytest.mark.parametrize("between", ["\n", "\r\n", "; ", " | ", "\t"])
def test_terms_are_separated_in_a_text_and_in_the_items_of_a_list(filled_original, between):
    typed = between.join(PLANTED)
    batch = [hypothesis(lexicon) for lexicon in (PLANTED, typed, [typed])]
    assert filled_original.test(batch, save=False, triviality=False)["lexicon"].tolist() == [PLANTED] * 3
    shares = [filled_original.proportions(each, "german", "Food")["share"][0] for each in (PLANTED, typed)]
    assert shares[0] == shares[1] > 0


def test_the_plot_shows_results_without_triviality_and_spares_other_files(filled, tmp_path):
    filled.test([hypothesis(["beer"])], triviality=False)
    scored, unscored = lift_against_triviality(filled.results()).axes
    assert [len(axes.collections[0].get_offsets().compressed()) // 2 for axes in (scored, unscored)] == [
        40,
        1,
    ]
    (plot := tmp_path / "mine.svg").write_text("my drawing")
    with pytest.raises(FolkgraphError, match="--overwrite"):
        command(filled.ws, "splits", "results", "--plot", plot)
    assert plot.read_text() == "my drawing"
    command(filled.ws, "splits", "results", "--plot", plot, "--overwrite")
    assert "Not scored" in plot.read_text()


def test_graphql_shows_evidence_to_all_and_posts_to_the_owner(filled_original):
    ws, id = filled_original.ws, filled_original.promising()["id"][0]
    query = """query ($id: ID!) { splits { posts }
        hypothesisPoints(target: "german") { id lift triviality qValue }
        evidence(hypothesis: $id) {
            result { cuts { percent lift } } terms(first: 1) { term } examples(first: 2) } }"""
    owners = ask(ws, query, id=id)
    assert len(owners["splits"]) == 6
    assert {len(column) for column in owners["hypothesisPoints"].values()} == {40}
    assert [cut["percent"] for cut in owners["evidence"]["result"]["cuts"]] == [0.5, 1, 2, 5, 10]
    assert owners["evidence"]["terms"] == [{"term": filled_original.explain(id).terms[0].term}]
    assert len(owners["evidence"]["examples"]) == 2

    readers = client(ws).post("/graphql", json={"query": query, "variables": {"id": id}}).json()
    assert readers["data"]["evidence"] == owners["evidence"] | {"examples": None}
    assert "token" in readers["errors"][0]["message"]


def test_a_study_relates_unexpectedness_to_triviality(filled, tmp_path):
    sheet = tmp_path / "sheet.csv"
    drawn = json.loads(command(filled.ws, "splits", "sample", sheet, "--size", "15", "--json").stdout)
    trivialities = {", ".join(row.lexicon): row.triviality for row in filled.results().itertuples()}
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines(keepends=True)))
    for rater, leniency in (("Ann", 0), ("Bo", 1)):
        for row in rows:
            row["UNEXPECTED"] = leniency + (4 if trivialities[row["text"].split("Words: ")[1]] < 0.55 else 1)
        pd.DataFrame(rows).to_csv(sheet, index=False)
        command(filled.ws, "rate", "import", sheet, "--rater", rater)
    report = json.loads(command(filled.ws, "splits", "report", "--json").stdout)
    assert report["hypotheses"] == drawn["hypotheses"] == 15
    assert 0.8 < report["icc"] < 1  # they agree on the order, and not on the level
    assert report["spearman"] < -0.6
    baseline, tenth, *_ = report["effort"]
    assert (baseline["precision"], baseline["speed_up"]) == (report["promising"] / 15, 1)
    assert (tenth["precision"], tenth["speed_up"]) == (1, pytest.approx(15 / report["promising"]))
    assert "ICC(2,k)" in command(filled.ws, "splits", "report").stdout
