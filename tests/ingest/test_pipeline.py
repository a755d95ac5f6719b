import json
import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.ingest.cleanup import sweep
from folkgraph.ingest.funnel import published_funnel
from folkgraph.ingest.intake import Offer
from folkgraph.ingest.pipeline import DEMO_POSTS, build, ingest, register, remove_source
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.ingest.sources.discover import source_files
from folkgraph.ingest.traits.own import add_trait
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import silent
from folkgraph.workspace.files import UNFINISHED
from folkgraph.workspace.workspace import Workspace
from tests.conftest import copy_of
from tests.graphs import POSTS, graph_but_sources, post, supports, table, whole_graph, write_posts

TEN = '[entities]\nbase = "stereokg"\n'
KOREAN = TEN + 'add = ["korean"]\n'


@pytest.fixture
def posts(tmp_path):
    return write_posts(tmp_path / "posts.ndjson")


@pytest.fixture
def built(posts_original, tmp_path):
    return copy_of(posts_original, tmp_path)


def with_settings(ws, text):
    ws.settings_file.write_text(text)
    return Workspace(ws.root)


def stages_run(work):
    stages = set()
    work(lambda stage, done, total: stages.add(stage))
    return stages


def test_posts_become_claims_and_every_record_is_accounted_for(workspace, posts):
    outcome = ingest(with_settings(workspace, TEN), [posts])

    assert (outcome.posts, outcome.candidates, outcome.statements) == (10, 8, 7)
    assert outcome.dropped == {"no_entity": 2}
    [question] = table(workspace, "Mention")
    assert (outcome.mentions, question["stance"]) == (1, "asks")
    assert 0 <= question["harm"] <= 1
    claims = {claim["text"]: claim for claim in table(workspace, "Claim")}
    assert len(claims) == outcome.claims
    bread = max(claims.values(), key=lambda claim: claim["support"])
    assert (bread["entity"], bread["lemma"], bread["derivation"]) == ("german", "love", "cluster")
    assert bread["support"] == bread["authors"] == 3
    assert claims["Americans do not use kettles."]["negated"]
    opposites = claims["Germans are punctual."]["id"], claims["Germans are not punctual."]["id"]
    assert {tuple(row.values()) for row in table(workspace, "CONTRADICTS")} == {opposites, opposites[::-1]}


def test_one_author_repeating_a_claim_is_one_author(workspace, tmp_path):
    spam = [post(f"s{number}", "Germans love bread.", "spammer") for number in range(5)]
    ingest(workspace, [write_posts(tmp_path / "spam.ndjson", [*spam, spam[0]])])

    [claim] = table(workspace, "Claim")
    assert (claim["support"], claim["authors"]) == (5, 1)
    assert table(workspace, "Entity")[0]["posts_scanned"] == 5


def test_a_rerun_does_no_work(built, posts_original):
    files, graph, funnel = (
        [posts_original.root.with_suffix(".ndjson")],
        built.graph_folder(),
        published_funnel(built),
    )

    assert stages_run(lambda progress: ingest(built, files, progress=progress)) == set()
    assert (built.graph_folder(), published_funnel(built)) == (graph, funnel)


@pytest.mark.parametrize("folder", ["cache", "builds", "graphs"])
def test_build_makes_a_deleted_folder_again(built, posts_original, folder):
    shutil.rmtree(built.root / folder)
    build(built)

    assert whole_graph(built) == whole_graph(posts_original)


def test_shuffled_divided_and_overlapping_input_gives_the_same_graph(demo_original, workspace, tmp_path):
    lines = DEMO_POSTS.read_text(encoding="utf-8").splitlines(keepends=True)
    random.Random(1).shuffle(lines)
    for name, share in {"a": lines[:150], "b": lines[120:]}.items():
        (tmp_path / f"{name}.ndjson").write_text("".join(share), encoding="utf-8")
        ingest(workspace, [tmp_path / f"{name}.ndjson"])

    assert graph_but_sources(workspace) == graph_but_sources(demo_original)


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_copies_of_a_post_the_longer_counts(workspace, tmp_path, order):
    copies = [post("a1", "Germans love tea."), post("a1", "Germans love bread. Edit: not tea.")]
    for number, copy in enumerate(copies[::order]):
        register(workspace, Offer([write_posts(tmp_path / f"{number}.ndjson", [copy])]), silent)
    outcome = build(workspace)

    assert supports(workspace) == {"Germans love bread.": 1}
    assert outcome.dropped["duplicate_post"] == 1


def test_two_ingests_at_once_lose_nothing(workspace, posts_original, tmp_path):
    files = [write_posts(tmp_path / f"{start}.ndjson", POSTS[start::2]) for start in (0, 1)]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda file: ingest(Workspace(workspace.root), [file]), files))

    assert graph_but_sources(workspace) == graph_but_sources(posts_original)


@pytest.mark.parametrize("content", [None, b"", b"\x00\x01\x02\xff" * 50])
def test_a_bad_file_is_named_and_changes_nothing(built, tmp_path, content):
    before = whole_graph(built)
    bad = tmp_path / "bad.ndjson"
    if content is not None:
        bad.write_bytes(content)
    good = write_posts(tmp_path / "good.ndjson", [post("c1", "Germans love cars.")])

    with pytest.raises(FolkgraphError, match=r"bad\.ndjson"):
        ingest(built, [good, bad])
    build(built)
    assert whole_graph(built) == before


def test_a_change_of_setting_recomputes_only_what_depends_on_it(built):
    changed = with_settings(built, "[clustering]\nthreshold = 0.99\n")

    stages = stages_run(lambda progress: build(changed, progress))
    assert "Clustering" in stages
    assert not stages & {"Finding candidate sentences", "Extracting statements", "Embedding"}


def test_a_dump_that_is_searched_for_new_entities_gives_what_a_first_reading_does(workspace, tmp_path):
    more = [
        post("c1", "Koreans like Germans. São Toméans love cocoa."),
        post("c2", "Koreans love rice.", "AutoModerator"),
        post("c3", "Well.\nSão Toméans love fish."),
    ]
    file = write_posts(tmp_path / "posts.ndjson", [*POSTS, *more])
    own = KOREAN + '[entities.groups.islander]\nmembers = ["São Toméans"]\n'
    register(with_settings(workspace, TEN), Offer([file]), silent)
    register(with_settings(workspace, KOREAN), Offer(), silent)
    outcome = build(with_settings(workspace, own))
    fresh = with_settings(Workspace(tmp_path / "fresh"), own)

    assert replace(ingest(fresh, [file]), sources=[]) == outcome
    assert (outcome.posts, outcome.dropped["bot"]) == (13, 1)
    assert whole_graph(workspace) == whole_graph(fresh)
    assert {"Koreans eat kimchi daily.", "São Toméans love fish."} <= set(supports(workspace))
    stored = [pq.read_metadata(part).num_rows for part in workspace.root.glob("parts/*/posts.parquet")]
    assert sorted(stored) == [1, 1, 9]


def test_a_new_trait_runs_only_the_last_stages_and_gives_the_graph_of_a_whole_build(posts_original, tmp_path):
    ws = copy_of(posts_original, tmp_path)
    shutil.rmtree(next(ws.folder("cache").glob("labels-*")))  # or a whole build would cluster nothing either
    add_trait(ws, "collect xylophones", [], [], None, None)
    assert "Clustering" not in stages_run(lambda progress: build(ws, progress))
    resumed, funnel = whole_graph(ws), published_funnel(ws)
    assert resumed != whole_graph(posts_original)

    shutil.rmtree(ws.root / "builds")
    assert "Clustering" in stages_run(lambda progress: build(ws, progress))
    assert (whole_graph(ws), published_funnel(ws)) == (resumed, funnel)


def test_a_file_that_has_gone_is_named_and_its_claims_stay(workspace, posts):
    workspace = with_settings(workspace, TEN)
    ingest(workspace, [posts])
    before = supports(workspace)
    posts.unlink()

    assert build(workspace).gone == []
    assert build(with_settings(workspace, KOREAN)).gone == [str(posts)]
    assert supports(workspace) == before


def test_a_moved_file_is_still_one_source(warm_workspace, posts):
    register(warm_workspace, Offer([posts]), silent)
    assert ingest(warm_workspace, [posts.rename(posts.with_name("moved.ndjson"))]).posts == len(POSTS)


def test_another_text_column_replaces_the_first_reading(workspace, tmp_path):
    file = tmp_path / "two.csv"
    file.write_text("first,second\nGermans love bread.,Germans love cars.\n")
    register(workspace, Offer([file], columns=ColumnChoice(text="first")), silent)
    ingest(workspace, [file], ColumnChoice(text="second"))

    assert supports(workspace) == {"Germans love cars.": 1}


def test_removing_a_source_empties_the_graph(built, posts_original):
    assert remove_source(built, str(posts_original.root.with_suffix(".ndjson"))).claims == 0
    assert table(built, "Claim") == []


def test_standard_input_is_kept_for_later_entities_without_its_authors(workspace, posts):
    workspace = with_settings(workspace, TEN)
    arguments = ["ingest", "-", "--json", "--workspace", str(workspace.root)]
    result = CliRunner().invoke(app, arguments, input=posts.read_bytes())
    assert json.loads(result.stdout)["posts"] == len(POSTS)

    assert build(with_settings(workspace, KOREAN)).gone == []
    assert any(claim["entity"] == "korean" for claim in table(workspace, "Claim"))
    assert not [
        file for file in workspace.root.rglob("*") if file.is_file() and b"zelda" in file.read_bytes()
    ]


def test_a_folder_does_not_give_back_what_folkgraph_wrote_there(sample_workspace, tmp_path):
    (folder := tmp_path / "work").mkdir()
    for *command, name in (
        ("export", "claims.csv"),
        ("export", "claims.parquet"),
        ("corpus", "sk.jsonl"),
        ("rate", "sample", "--size", "2", "sheet.xlsx"),
    ):
        result = CliRunner().invoke(app, [*command, str(folder / name), "-w", str(sample_workspace.root)])
        assert result.exit_code == 0, result.output
    posts = write_posts(folder / "posts.ndjson")

    assert source_files([folder]) == [posts]
    assert source_files([folder / "claims.csv"]) == [folder / "claims.csv"]


def test_an_old_spill_of_a_killed_command_is_swept_and_a_new_one_is_left(workspace):
    old, new = (workspace.root / f"{UNFINISHED}{name}" for name in ("old", "new"))
    for folder in (old, new):
        folder.mkdir()
    os.utime(old, (0, 0))
    sweep(workspace)
    assert (old.exists(), new.exists()) == (False, True)


def test_letter_case_makes_no_second_community_nor_a_loose_accent_a_second_claim(workspace, tmp_path):
    rows = ["Baking,Germans love caf\u00e9s.", "Baking,Rye.", "BAKING,Why do Germans love cafe\u0301s?"]
    (file := tmp_path / "posts.csv").write_text("\n".join(["community,text", *rows]) + "\n")
    ingest(workspace, [file])

    assert supports(workspace) == {"Germans love caf\u00e9s.": 2}
    assert [row["community"] for row in table(workspace, "Post")] == ["Baking", "Baking"]
    assert table(workspace, "census") == [{"community": "Baking", "month": None, "posts": 3}]
