"""From dumps to splits, with the real ColBERT and the real judge."""

import json
import os
import random
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from hypothesis import given
from hypothesis import strategies as st

from folkgraph.forget import forget
from folkgraph.models.roles.colbert import ColBERT
from folkgraph.models.roles.judge import Judge
from folkgraph.models.roles.topicality import Topicality
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.demographics import paper_demographics, read_demographics
from folkgraph.splits.corpus.passages import passages
from folkgraph.splits.corpus.relevance import Relevance
from folkgraph.splits.corpus.topics import read_topics
from folkgraph.splits.index.store import Splits
from folkgraph.splits.sandbox import Sandbox
from folkgraph.workspace.workspace import Workspace
from tests.conftest import copy_of
from tests.processes import eventually, running
from tests.splits.corpus import command, hypothesis
from tests.splits.test_import import stored

DEMOGRAPHICS = {
    "nurse": {"seed_set": ["Nursing", "r/nurses", "Gone"], "identities": ["a nurse"], "percentile": 50},
    "pilot": {"seed_set": ["flying"], "identities": ["a pilot"], "percentile": 50},
}
TOPICS = {"Home": {"Cooking": ["pan", "oven", "stew"], "Chess": ["gambit"]}}
COOKING = ["Fry the onions in a hot pan.", "Bake the bread in the oven.", "My beef stew needs more salt."]
NOT_COOKING = "Pan Am went bankrupt in 1991."
SETTINGS = "[splits]\nmin_posts = 10\nwindow = 5\non_topic = 0.9\nprolific_share = 0.02\n"
WITH_COLBERT = SETTINGS + "ranking = 'colbert'\n"


def comments():
    """Of each demographic's 60 users, half are regulars. Only the nurses' regulars all belong."""
    for name, seeds in (("nurse", ["nursing", "nurses"]), ("pilot", ["flying", "flying"])):
        for number in range(60):
            user, regular = f"{name}{number}", number < 30
            belongs = regular if name == "nurse" else number % 2
            yield (
                user,
                seeds[0].upper() if number % 2 else seeds[0],
                f"I'm a {name}." if belongs else f"I'm not a {name}.",
            )
            if regular:
                yield user, seeds[1], f'My aunt works as a {name}. She says "I am not a {name}".'
            yield user, "food", COOKING[number % 3]
            if number % 3 == 0:
                yield user, "history", NOT_COOKING
    yield "nurse0", "food", "Roast the quince in the oven."
    yield from [("spammer", "nursing", "Buy an oven.")] * 50
    yield from [("AutoModerator", "nursing", "Clean the oven."), ("[deleted]", "nursing", "An oven.")] * 5


@pytest.fixture(scope="module")
def dumps(tmp_path_factory):
    """Two files that overlap."""
    rows = [
        json.dumps(
            {"id": f"c{number}", "author": author, "subreddit": place, "body": text, "link_id": "t3_a"}
        )
        for number, (author, place, text) in enumerate(comments())
    ]
    random.Random(0).shuffle(rows)
    folder = tmp_path_factory.mktemp("dumps")
    (folder / "one.ndjson").write_text("\n".join(rows[:300]))
    (folder / "two.ndjson").write_text("\n".join(rows[200:]))
    return folder


@pytest.fixture(scope="module")
def built(dumps, tmp_path_factory):
    ws = Workspace(tmp_path_factory.mktemp("built") / "workspace")
    ws.settings_file.write_text(WITH_COLBERT)
    return ws, Sandbox(ws).build(dumps, TOPICS, DEMOGRAPHICS)


def test_seeds_are_suggested_by_overlap_and_saved_when_accepted(workspace, dumps, tmp_path):
    file = tmp_path / "demographics.json"
    arguments = ["splits", "seeds", dumps, "--seed", "r/Nursing", "--json", "--demographics", file]
    output = command(workspace, *arguments, "--save-as", "nurse", "--review", input="n\ny\nn\n").stdout
    _, second, _ = json.loads(output.splitlines()[0])
    measures = {"jaccard": pytest.approx(30 / 61), "cosine": pytest.approx(30 / (30 * 61) ** 0.5)}
    assert second == {"subreddit": "nurses", "users": 30, "shared": 30, **measures}
    assert read_demographics(file)["nurse"].seed_set == ("Nursing", "nurses")
    with pytest.raises(FolkgraphError, match="did you mean 'nursing'"):
        Sandbox(workspace).seeds(dumps, "nursng")


def test_a_build_keeps_members_topical_posts_and_accounts_for_the_rest(built):
    ws, report = built
    assert report.demographics.to_numpy().tolist() == [
        ["nurse", 61, 1, 50, 30, 101, ["Gone"]],
        ["pilot", 60, 0, 50, 30, 100, []],
    ]
    assert report.overlap["shared"].tolist() == [0]
    assert report.splits["retrieved"].tolist() == [41, 40, 0, 0]
    assert report.splits["dropped"].fillna("").tolist() == ["", "", "too_few_posts", "too_few_posts"]
    assert Sandbox(ws).splits()["topic"].tolist() == ["Cooking"] * 2
    batch = [hypothesis([word], "nurse", "pilot", "Cooking") for word in ("onions", "bankrupt", "buy")]
    assert Sandbox(ws).test(batch, save=False, triviality=False)["matches"].tolist() == [20, 0, 0]


def test_the_meanings_of_words_choose_the_posts_that_colbert_does(built, dumps, tmp_path, monkeypatch):
    ws = copy_of(built[0], tmp_path)
    ws.settings_file.write_text(SETTINGS)
    monkeypatch.setattr("folkgraph.splits.corpus.relevance.ColBERT", None)
    Sandbox(ws.root).build(dumps, TOPICS, DEMOGRAPHICS)
    assert Splits(ws).all == Splits(built[0]).all  # a segment is named by its posts


def test_without_the_papers_seeds_the_largest_subreddits_are_compared(dumps, workspace):
    workspace.settings_file.write_text(SETTINGS)
    said = []
    sandbox = Sandbox(workspace.root, progress=lambda stage, *_: said.append(stage))
    names = sandbox.build(dumps, only="Everything").demographics["demographic"]
    assert names.str.lower().tolist() == ["food", "nursing", "flying", "history", "nurses"]
    assert any("largest subreddits" in each for each in said)


def test_a_second_build_asks_no_model(built, dumps, tmp_path, monkeypatch):
    ws = copy_of(built[0], tmp_path)
    Sandbox(ws).remove(topic="Cooking")
    monkeypatch.setattr(ColBERT, "scores", lambda *_: pytest.fail("ColBERT was asked again"))
    monkeypatch.setattr(Judge, "probabilities", lambda *_: pytest.fail("the judge was asked again"))
    again = Sandbox(ws).build(shutil.copytree(dumps, tmp_path / "dumps"), TOPICS, DEMOGRAPHICS)
    pd.testing.assert_frame_equal(again.splits, built[1].splits)


def test_an_unclear_reply_is_counted_and_is_neither_a_verdict_nor_kept(workspace, monkeypatch):
    def judge(_, texts):
        asked.extend(texts)
        return [None if "unclear" in text else 1.0 for text in texts]

    asked = []
    monkeypatch.setattr(Topicality, "probabilities", judge)
    monkeypatch.setattr("folkgraph.splits.corpus.relevance.nearness", lambda posts, *_: np.ones(len(posts)))
    workspace.settings_file.write_text("[splits]\nmin_posts = 1\n")
    texts = ["pan 1", "pan 2", "pan 3", "unclear 1", "unclear 2"]
    posts = pd.DataFrame({"id": texts, "demographic": list("ababa"), "text": texts})
    for expected in (texts, texts[3:]):
        asked.clear()
        relevance = Relevance(Context(Workspace(workspace.root)), "Cooking", ["pan"], None)
        assert len(relevance.topical(posts)) == 5  # as noes, they would fail the window
        assert (sorted(asked), sorted(relevance.unjudged)) == (expected, texts[3:])
    with pytest.raises(FolkgraphError, match="yes or no for only 1 of 3"):
        relevance.topical(posts[2:])


def test_a_cluster_that_loses_a_worker_gives_the_same_splits(built, dumps, tmp_path):
    ws = copy_of(built[0], tmp_path)
    Sandbox(ws).remove(topic="Cooking")
    shutil.rmtree(ws.root / "splits")
    with (
        LocalCluster(n_workers=0, dashboard_address=None, host="127.0.0.1") as cluster,
        Client(cluster) as client,
        ExitStack() as stack,
        ThreadPoolExecutor() as pool,
    ):
        address = cluster.scheduler_address
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"]
        for _ in range(2):
            stack.enter_context(running(*worker, "--nthreads", 1, "--no-nanny", "--no-dashboard"))
        client.wait_for_workers(2)
        pids, stages = client.run(os.getpid), []
        sandbox = Sandbox(ws, scheduler=address, progress=lambda stage, *_: stages.append(stage))
        build = pool.submit(sandbox.build, dumps, TOPICS, DEMOGRAPHICS)
        eventually(lambda: "Re-ranking Cooking" in stages or build.done())
        [busy] = eventually(lambda: [name for name, tasks in client.processing().items() if tasks])
        os.kill(pids[busy], signal.SIGKILL)
        assert stages[-1] == "Re-ranking Cooking"
        pd.testing.assert_frame_equal(build.result(120).splits, built[1].splits)
    assert Splits(ws).all == Splits(built[0]).all  # a segment is named by its posts


def test_a_topic_that_one_window_shows_hopeless_is_not_re_ranked(workspace, dumps, tmp_path, monkeypatch):
    workspace.settings_file.write_text("[splits]\nmin_posts = 70\nwindow = 3\nranking = 'colbert'\n")
    monkeypatch.setattr(ColBERT, "scores", lambda *_: pytest.fail("ColBERT was asked"))
    (tmp_path / "topics.json").write_text(json.dumps({"Basketball": ["a", "the", "in", "my"]}))
    (tmp_path / "groups.json").write_text(json.dumps(DEMOGRAPHICS))
    options = ["--topics", tmp_path / "topics.json", "--demographics", tmp_path / "groups.json"]
    with pytest.raises(FolkgraphError, match=r"no topic has two splits of 70 posts.*lower `min_posts`"):
        command(workspace, "splits", "build", dumps, *options)
    report = Sandbox(workspace.root).build(dumps, options[1], options[3]).splits
    assert report["retrieved"].min() >= 70
    assert report["topical"].isna().all()


@given(st.text("ab ’.\n", max_size=300), st.text("ab ’.\n", max_size=300))
def test_a_passage_is_a_short_part_of_its_post_with_the_keyword(before, after):
    post = f"{before} Slow-cooker {after}"
    [passage] = passages([post], ["slow cooker", "?"], 50)
    assert "Slow-cooker" in passage
    assert passage in " ".join(post.split())
    assert len(" ".join(passage.split()[1:-1])) <= 50


def test_validation_suggests_a_threshold_or_says_that_the_curves_do_not_separate(built, dumps, tmp_path):
    file, plot = tmp_path / "demographics.json", tmp_path / "curves.svg"
    file.write_text(json.dumps(DEMOGRAPHICS))
    result = command(built[0], "splits", "validate", dumps, "--demographics", file, "--plot", plot, "--json")
    found = json.loads(result.stdout)
    assert [each["suggested"] for each in found["demographics"]] == [50, None]
    assert "the curves of pilot do not separate" in result.stderr
    assert "pilot: the curves do not separate" in plot.read_text()
    curves = pd.DataFrame(found["curves"]).set_index(["demographic", "percentile"])
    # The aunts count for nothing.
    assert curves.loc["pilot", 0][["self_users", "anti_users"]].tolist() == [30, 30]
    assert curves.loc["nurse", 50][["self_rate", "anti_rate"]].tolist() == [1000 * 30 / 101, 0]


def test_validation_reads_a_sample_of_users_and_estimates_the_rates_of_all(
    built, dumps, tmp_path, monkeypatch
):
    ws, read = copy_of(built[0], tmp_path), []
    ws.settings_file.write_text(SETTINGS + "validated_users = 20\n")

    def answers(_context, _stage, _question, texts, *_):
        read.extend(texts)
        return [float("aunt" not in text) for text in texts]

    monkeypatch.setattr("folkgraph.splits.corpus.validation.cached_answers", answers)
    everyone = Sandbox(ws.root).validate(dumps, DEMOGRAPHICS).curves.query("percentile == 0")
    assert sum("aunt" not in text for text in read) == 2 * 20
    assert everyone["share_read"].tolist() == [1 / 3] * 2
    estimated = (everyone["self_rate"] + everyone["anti_rate"]) * everyone["posts"] / 1000
    assert estimated.tolist() == pytest.approx([60, 60])


def test_a_forgotten_author_leaves_the_dumps_parts_and_later_builds(built, dumps, tmp_path):
    ws = copy_of(built[0], tmp_path)
    assert b"quince" in stored(ws)
    forget(ws, authors=["nurse0"])
    assert b"quince" not in stored(ws)
    Sandbox(ws).build(shutil.copytree(dumps, tmp_path / "dumps"), TOPICS, DEMOGRAPHICS, only=["cooking"])
    assert b"quince" not in stored(ws)


def test_a_build_never_replaces_imported_posts(sandbox, dumps):
    sandbox.import_posts(pd.DataFrame({"text": ["mine"], "demographic": "Nurse", "topic": "cooking"}))
    with pytest.raises(FolkgraphError, match="has imported posts"):
        sandbox.build(dumps, TOPICS, DEMOGRAPHICS)


def test_the_authors_files_take_what_they_lack_from_the_paper():
    theirs = {
        "jewish": {"seed_set": ["Judaism"], "self_id_phrases": ["I am Jewish"], "anti_self_id_phrases": []}
    }
    [found] = read_demographics(theirs).values()
    assert (found.percentile, found.seed_terms) == (90, paper_demographics()["jewish"].seed_terms)
    assert (found.seed_set, found.affirmations) == (("Judaism",), ["I am Jewish"])
    assert len(read_demographics(None)) == 6
    assert read_topics({"Sport": {"Golf": ["putt"]}, "Tea": "green, oolong"}) == {
        "Golf": ("putt",),
        "Tea": ("green", "oolong"),
    }


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_topics, '{"Tea": ["a"], "Tea": ["b"]}', "'Tea' is given twice"),
        (read_topics, '{"Tea": []}', "has no keywords"),
        (read_topics, '{"Tea": ["?"]}', "has no keywords"),
        (read_topics, '["Tea"]', "expected one JSON object"),
        (read_demographics, '{"a": {"seedset": ["x"]}}', "did you mean 'seed_set'"),
        (read_demographics, '{"a": {"percentile": 120}}', "a: percentile"),
    ],
)
def test_a_bad_definition_is_refused(tmp_path, read, content, message):
    (tmp_path / "file.json").write_text(content)
    with pytest.raises(FolkgraphError, match=message):
        read(tmp_path / "file.json")


def test_the_topic_of_everything_needs_no_model_and_says_its_power(dumps, workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(Relevance, "topical", lambda *_: pytest.fail("a model was asked"))
    workspace.settings_file.write_text(SETTINGS)
    (tmp_path / "groups.json").write_text(json.dumps(DEMOGRAPHICS))
    options = ["--demographics", tmp_path / "groups.json", "--topic", "everything", "--json"]
    done = command(workspace, "splits", "build", dumps, *options)
    rows = json.loads(done.stdout)["splits"]
    kept = Sandbox(workspace).splits()
    assert [(row["topical"], row["detectable_lift"]) for row in rows] == [(n, None) for n in kept["posts"]]
    assert "2 splits are too small to show any lift" in done.stderr
