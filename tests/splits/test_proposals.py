import json
import random

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom, spearmanr

from folkgraph.analysis.power import ALPHA, POWER, detectable_lift
from folkgraph.models.roles.chat import LocalChat
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.topics import read_topics
from folkgraph.splits.hypotheses.proposals.from_graph import from_finding
from folkgraph.splits.sandbox import Sandbox
from tests.api.client import ask
from tests.splits.corpus import PLANTED, command, hypothesis

THEMES = [{"guitar", "piano", "violin", "cello", "flute"}, {"salmon", "trout", "tuna", "fish", "fishing"}]
STYLE = {"whom", "whose", "which", "who"}
SHARED = ["the", "house", "road", "window", "is", "table", "cloud", "and", "garden", "letter"]


def test_the_data_proposes_themes_of_content_words_unless_asked(sandbox):
    chance, rows = random.Random(0), []
    for number in range(1200):
        words = chance.sample(SHARED, 5)
        for theme in [*THEMES, STYLE, {"sailors"}]:
            if chance.random() < (0.3 if number % 2 else 0.02):
                words += chance.sample(sorted(theme), min(2, len(theme)))
        rows.append((" ".join(words), "sailor" if number % 2 else "other", f"name{number}"))
    posts = pd.DataFrame(rows, columns=["text", "demographic", "author"])
    sandbox.import_posts(posts, topic="All")

    def lexica(**options):
        return sorted(map(set, sandbox.propose(target="sailor", **options)["lexicon"]), key=min)

    assert {tuple(each <= theme for theme in THEMES) for each in lexica()} == {(True, False), (False, True)}
    assert any(each <= STYLE for each in lexica(function_words=True))


@pytest.mark.parametrize(("targets", "others"), [(10_000, 10_000), (400, 1600), (3000, 60_000)])
def test_a_detectable_lift_is_found_as_often_as_promised(targets, others):
    posts = targets + others
    cut = posts // 200

    def found(lift):
        at_top = np.random.default_rng(0).binomial(cut, lift * targets / posts, 4000)
        return (hypergeom.sf(at_top - 1, posts, targets, cut) <= ALPHA).mean()

    assert found(detectable_lift(targets, others)) == pytest.approx(POWER, abs=0.03)
    assert found(1) <= 2 * ALPHA


def test_topics_from_a_model_or_by_default_are_what_a_build_reads(workspace, monkeypatch):
    def replies(_, prompts, **__):
        topics, keywords = "1. **Golf**: a game\n2. Chess", "1. putt\n2. tee, green\n3. Sand trap"
        return [topics if "category" in each else keywords * ("Golf" in each) for each in prompts]

    monkeypatch.setattr(LocalChat, "replies", replies)
    proposed = json.loads(command(workspace, "splits", "topics", "Sports", "Games").stdout)
    assert proposed == {"Sports": {"Golf": ["putt", "tee", "green", "sand trap"]}}
    assert read_topics(json.loads(command(workspace, "splits", "topics").stdout)) == read_topics(None)


def test_a_case_study_gives_shares_code_switching_and_each_lift(filled, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "folkgraph.splits.hypotheses.batches.trivialities", lambda _, cases: [0.5] * len(cases)
    )
    (tmp_path / "words.txt").write_text("\r\n".join(PLANTED), encoding="utf-8-sig")
    options = ["--target", "German", "--topic", "Food", "--topic", "Travel", "--json"]
    found = json.loads(command(filled.ws, "splits", "case-study", tmp_path / "words.txt", *options).stdout)
    passed = [(row["test"], row["demographic"]) for row in found["proportions"] if row["p_value"] < 0.001]
    assert passed == [("between", "german"), ("between", "german"), ("code_switching", "german")]
    assert {(row["contrast"], row["topic"]) for row in found["lifts"] if row["lift"] > 1} == {
        (contrast, topic) for contrast in ("french", "american") for topic in ("Food", "Travel")
    }
    assert found["lifts"][0]["lexicon"] == PLANTED


def test_triviality_is_reported_against_lift_and_by_prompt(filled, tmp_path, monkeypatch):
    monkeypatch.setattr("folkgraph.splits.hypotheses.batches.trivialities", lambda *_: [0.9, 0.7, 0.2])
    prompts = ["full", "full", "paper"]
    filled.test(
        [hypothesis([word], origin="model", prompt=each) for word, each in zip(PLANTED, prompts, strict=True)]
    )
    plot = tmp_path / "sources.svg"
    found = json.loads(command(filled.ws, "splits", "triviality", "--json", "--plot", plot).stdout)
    assert [(row["origin"], row["prompt"], row["hypotheses"], row["mean"]) for row in found["sources"]] == [
        ("model", "full", 2, pytest.approx(0.8)),
        ("model", "paper", 1, 0.2),
        ("user", None, 40, pytest.approx(0.605)),
    ]
    results = filled.results()
    expected = spearmanr(results["lift_5"], results["triviality"]).statistic
    assert {row["cut"]: row["spearman"] for row in found["correlations"]}["5"] == pytest.approx(expected)
    assert "model: paper (1)" in plot.read_text()


@pytest.fixture
def talking(sample_workspace):
    """Germans who talk about being on time, in words that no claim has."""
    chance, rows = random.Random(0), []
    for number in range(1200):
        words = [
            *chance.sample(SHARED, 5),
            *["punctuality"] * (chance.random() < (0.2 if number % 2 else 0.01)),
        ]
        rows.append((" ".join(words), "german" if number % 2 else "other", f"name{number}"))
    sandbox = Sandbox(sample_workspace)
    sandbox.import_posts(pd.DataFrame(rows * 2, columns=["text", "demographic", "author"]), topic="All")
    return sandbox


def test_a_finding_gives_its_traits_words_widened_by_those_of_the_splits(talking):
    lexica = talking.propose("graph", target="german").set_index("theme")["lexicon"]
    assert {"punctual", "punctuality"} <= set(lexica["German are punctual."])
    assert set(SHARED).isdisjoint(lexica.sum())
    only = talking.propose("graph", target="german", where={"trait": {"eq": "loves-bread"}})
    assert only["lexicon"].tolist() == [["bread"]]


def test_graphql_tests_a_finding_or_says_which_split_it_lacks(talking):
    nodes = ask(talking.ws, "{ findings(first: 50) { nodes { id text } } }")["findings"]["nodes"]
    ids = {node["text"]: node["id"] for node in nodes}
    mutation = 'mutation { testFinding(finding: "%s") { qValue } }'
    [result] = ask(talking.ws, mutation % ids["German are punctual."])["testFinding"]
    assert result["qValue"] < 0.05
    assert talking.results()["origin"].tolist() == ["graph"]
    with pytest.raises(FolkgraphError, match="no split holds the posts of the group 'american'"):
        from_finding(Context(talking.ws), ids["American love ice."])
