import json
import threading
import time
from contextlib import closing

import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.groups.catalogue import catalogue
from folkgraph.ingest.live.miner import Miner
from folkgraph.ingest.live.phrases import phrases
from folkgraph.ingest.live.reddit import Reddit
from folkgraph.ingest.live.x import X
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import pseudonym
from tests.sources.services import SECRET, FakeReddit, FakeX, serving

GERMAN = catalogue()["german"]


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The test's own waits, PRAW's too, are noted instead. Other threads sleep as ever."""
    seconds, sleep, own = [], time.sleep, threading.current_thread()

    def note(wait):
        (seconds.append if threading.current_thread() is own else sleep)(wait)

    monkeypatch.setattr(time, "sleep", note)
    return seconds


@pytest.fixture(autouse=True)
def reddit(monkeypatch):
    with serving(fake := FakeReddit()) as address:
        monkeypatch.setenv("FOLKGRAPH_REDDIT_URL", address)
        monkeypatch.setenv("REDDIT_CLIENT_ID", "app")
        monkeypatch.setenv("REDDIT_CLIENT_SECRET", SECRET)
        yield fake


@pytest.fixture(autouse=True)
def x(monkeypatch):
    with serving(fake := FakeX()) as address:
        monkeypatch.setenv("FOLKGRAPH_X_URL", address)
        monkeypatch.setenv("X_BEARER_TOKEN", SECRET)
        yield fake


def mine(ws, service, limit=None):
    with closing(service):
        return Miner(ws, service, print).mine([GERMAN], limit)


def stored(ws):
    files = ws.root.glob("parts/*/posts.parquet")
    return {post["id"]: post for file in files for post in pq.read_table(file).to_pylist()}


def questions(count, start="Why do Germans"):
    return [f"{start} like loaf {number}?" for number in range(count)]


def test_templates_agree_with_their_subjects():
    found = {phrase.strip('"') for some in phrases(GERMAN) for phrase in some}
    assert {"Why don't German men", "Germans are so", "Why does German culture", "Germany is such a"} <= found
    assert not {"Why is Germans", "Why do Germany", "Why does German culture culture"} & found


def test_reddit_is_paged_to_the_end_and_a_rerun_fetches_what_is_new(workspace, reddit):
    reddit.add(*questions(205), "Nothing to see")
    assert mine(workspace, Reddit(["Baking"])).fetched == len(stored(workspace)) == 205
    reddit.add("Germans are so early")
    assert mine(workspace, Reddit(["r/Baking"])).fetched == 2  # with the newest that it had
    assert {post["author"] for post in stored(workspace).values()} == {pseudonym(workspace.key, "Crumb_Fan")}
    assert len(stored(workspace)) == 206
    assert not any(b"Crumb_Fan" in file.read_bytes() for file in workspace.root.rglob("*") if file.is_file())


def test_closed_communities_are_skipped_and_reported(workspace, reddit):
    reddit.add(*questions(1))
    mined = mine(workspace, Reddit(["secret", "/r/outlawed", "https://www.reddit.com/r/nowhere/", "Baking"]))
    reasons = {
        "r/secret": "it is private",
        "r/outlawed": "it is banned or gone",
        "r/nowhere": "it does not exist",
    }
    assert (mined.skipped, mined.fetched, mined.complete) == (reasons, 1, True)
    assert sum("secret" in request["path"] for request in reddit.requests) == 1


def test_a_capped_search_is_narrowed_and_then_reported(workspace, reddit):
    reddit.add(*questions(5, "How do Germans"), *questions(260))
    assert mine(workspace, Reddit(["Baking"])).capped == ['"Why do Germans" in r/Baking']
    assert len(stored(workspace)) == 5 + reddit.CAP


def test_reddits_rate_limit_is_waited_out_with_or_without_a_time(workspace, reddit, waits):
    reddit.add(*questions(101))
    reddit.faults = {2: (429, {"Retry-After": "42"}, {}), 3: (429, {}, {})}
    assert mine(workspace, Reddit(["Baking"])).fetched == 101
    assert waits == [42, 10]


@pytest.mark.parametrize(
    "faults",
    [[(408, {}, {})] * 3, [(429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, {})], [(204, {}, None)]],
    ids=["timeouts past PRAW's retries", "a date to retry at", "no content"],
)
def test_reddits_passing_faults_are_waited_out(workspace, reddit, faults):
    reddit.add(*questions(3))
    reddit.faults = dict(enumerate(faults, 1))
    assert mine(workspace, Reddit(["Baking"])).fetched == 3


def test_a_blocked_client_is_not_taken_for_a_private_community(workspace, reddit):
    reddit.faults = {1: (403, {"Content-Type": "text/html"}, "<p>Blocked</p>")}
    with pytest.raises(FolkgraphError, match="blocks this client"):
        mine(workspace, Reddit(["Baking"]))


def test_a_run_that_fails_keeps_its_posts_and_the_next_goes_on(workspace, reddit):
    reddit.add(*questions(150))
    reddit.faults = dict.fromkeys(range(2, 26), (503, {}, {}))
    with pytest.raises(FolkgraphError, match="503; run the command again"):
        mine(workspace, Reddit(["Baking"]))
    assert len(stored(workspace)) == 100
    assert mine(workspace, Reddit(["Baking"])).fetched == 50


def test_x_goes_past_an_empty_page_and_a_rate_limit_and_keeps_long_posts(workspace, x, waits):
    x.add(*questions(120), long := "Why do Germans bake? " + "So much rye. " * 30 + "The end.")
    x.faults = {
        1: (200, {}, {"meta": {"result_count": 0, "next_token": "0"}}),
        3: (429, {"x-rate-limit-reset": str(int(time.time()) + 600)}, {"title": "Too Many Requests"}),
    }
    assert mine(workspace, X()).fetched == len(stored(workspace)) == 121
    assert stored(workspace)[f"x:{x.posts[0]['id']}"]["text"] == long
    assert waits == [pytest.approx(600, abs=30)]


def test_x_is_never_paid_twice_for_a_post(workspace, x):
    x.add(*questions(150))
    runs = [mine(workspace, X(), limit=1), mine(workspace, X())]
    x.add("Why do Germans hike?")
    runs.append(mine(workspace, X()))
    assert [(run.fetched, run.complete) for run in runs] == [(100, False), (50, True), (1, True)]


def test_a_bookmark_older_than_xs_reach_is_not_sent(workspace, x):
    x.add(*questions(1), days_ago=8)
    assert mine(workspace, X()).complete and mine(workspace, X()).complete


def test_a_used_up_quota_is_not_waited_for(workspace, x, waits):
    x.faults = {1: (429, {}, {"type": "https://api.x.com/2/problems/usage-capped"})}
    with pytest.raises(FolkgraphError, match="monthly"):
        mine(workspace, X())
    assert waits == []


@pytest.mark.parametrize(("service", "name"), [(Reddit, "REDDIT_CLIENT_SECRET"), (X, "X_BEARER_TOKEN")])
@pytest.mark.parametrize(
    ("value", "cause"), [("", "not set.*https"), ("w0rng", "refused"), ("w0rng\n1", "copy")]
)
def test_bad_credentials_get_a_line_that_does_not_show_them(
    workspace, monkeypatch, service, name, value, cause
):
    monkeypatch.setenv(name, value)
    with pytest.raises(FolkgraphError, match=cause) as error:
        mine(workspace, service())
    assert "w0rng" not in str(error.value)


def test_mined_posts_become_claims(workspace, reddit):
    reddit.add("Why do Germans love bread?")
    command = [
        "mine",
        "reddit",
        "--entity",
        "Germans",
        "--subreddit",
        "Baking",
        "--json",
        "-w",
        str(workspace.root),
    ]
    outcome = json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)
    assert (outcome["fetched"], outcome["claims"]) == (1, 1)
