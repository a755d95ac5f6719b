"""The list of stages, and what a change makes them do again."""

import shutil
from dataclasses import replace

import duckdb
import pytest

from folkgraph.extraction.reader import Reader
from folkgraph.graph.build.vectors import BARE
from folkgraph.ingest import clusters, runner
from folkgraph.ingest.parts import read_report
from folkgraph.ingest.pipeline import build, ingest
from folkgraph.ingest.plan import plan
from folkgraph.ingest.registry import registered_sources
from folkgraph.ingest.stages import analyses
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.workspace import Workspace
from tests.conftest import copy_of
from tests.graphs import post, supports, whole_graph, write_posts


def test_every_input_is_an_earlier_output_and_every_output_is_used():
    made, unused = set(), set()
    for stage in plan(Settings()):
        assert made >= set(stage.inputs.split())
        made |= set(stage.outputs.split())
        unused = unused - set(stage.inputs.split()) | set(stage.outputs.split())
    assert not unused


def test_a_stage_cannot_read_what_it_does_not_declare(workspace, monkeypatch):
    stages = plan(workspace.settings)
    stages[2] = replace(stages[2], inputs="passages")
    monkeypatch.setattr(runner, "plan", lambda *_: stages)
    with pytest.raises(duckdb.CatalogException, match="posts does not exist"):
        build(workspace)


def test_a_change_of_groups_reads_only_what_names_them(tmp_path, monkeypatch):
    wombles = "Americans admire Wombles. Wombles love litter. German Wombles nap."
    texts = ["Germans love bread\\.", "Koreans love kimchi.", wombles]
    file = write_posts(tmp_path / "posts.ndjson", [post(f"a{n}", text) for n, text in enumerate(texts)])
    split, read, passages, readings = [], [], Reader.passages, Reader.read
    monkeypatch.setattr(Reader, "passages", lambda self, some: split.extend(some) or passages(self, some))
    monkeypatch.setattr(Reader, "read", lambda self, asked: read.extend(asked) or readings(self, asked))
    monkeypatch.setattr(Reader, "preload", lambda self: None)  # it reads sentences of its own

    def with_groups(name="workspace", **entities):
        split.clear(), read.clear()
        ws = Workspace(tmp_path / name, {"entities": {"base": "stereokg", **entities}})
        ingest(ws, [file])
        return ws

    with_groups()
    with_groups(add=["korean"])
    assert split == [passage.text for passage in read] == [texts[1]]

    own = {"add": ["korean"], "groups": {"womble": {"members": ["Wombles"]}}}
    changed = with_groups(**own)
    assert split == [texts[2]]
    assert {passage.text for passage in read} >= {"Americans admire Wombles.", "German Wombles nap."}
    assert "Wombles love litter." in supports(changed)
    assert whole_graph(changed) == whole_graph(with_groups("fresh", **own))


@pytest.mark.parametrize(
    ("odd", "is_extended"),
    [(post("b1", ""), True), (post(None, "Koreans love tea."), False)],
    ids=["an empty comment", "a post without an id"],
)
def test_a_dump_is_searched_only_for_a_new_group_where_its_ids_allow(tmp_path, odd, is_extended):
    posts = [post("a1", "Germans love bread."), post("a2", "Koreans love kimchi."), post("a3", "Hello."), odd]
    file = write_posts(tmp_path / "posts.ndjson", [*posts, post("a4", "Koreans sing.", "AutoModerator")])
    few, more = ({"entities": {"base": "stereokg", "add": add}} for add in ([], ["korean"]))
    ingest(Workspace(tmp_path / "grown", few), [file])

    grown, fresh = (Workspace(tmp_path / name, more) for name in ("grown", "fresh"))
    # A post without an id gets one from the workspace's key.
    shutil.copytree(grown.root / "secrets", fresh.root / "secrets", dirs_exist_ok=True)
    assert ingest(grown, [file]) == ingest(fresh, [file])
    assert "Koreans love kimchi." in supports(grown)
    assert whole_graph(grown) == whole_graph(fresh)
    [source] = registered_sources(grown)
    assert bool(read_report(grown, source).extends) == is_extended


@pytest.mark.parametrize("written", [r"fly\-fishers", r"T\xc3\xbcrkmen"])
def test_a_new_group_is_found_where_an_escape_hides_its_name(tmp_path, written):
    file = write_posts(
        tmp_path / "posts.ndjson", [post("a1", f"Germans love bread. Most {written} love tea.")]
    )
    more = {"base": "stereokg", "groups": {"own": {"members": ["fly-fishers", "Türkmen"]}}}
    ingest(Workspace(tmp_path / "grown", {"entities": {"base": "stereokg"}}), [file])
    grown, fresh = (
        ingest(Workspace(tmp_path / name, {"entities": more}), [file]) for name in ("grown", "fresh")
    )
    assert grown == fresh
    assert fresh.claims == 2


def test_a_new_group_has_only_its_own_claims_and_mentions_analysed(tmp_path, monkeypatch):
    texts = ['Germans love "rye" bread.', "Do Americans like cricket?", "Koreans love kimchi."]
    file = write_posts(tmp_path / "posts.ndjson", [post(f"a{n}", text) for n, text in enumerate(texts)])
    assert ingest(Workspace(tmp_path / "study", {"entities": {"base": "stereokg"}}), [file]).mentions == 1
    seen, said_of = [], analyses.said_of
    monkeypatch.setattr(
        analyses, "said_of", lambda triple, groups: seen.append(triple) or said_of(triple, groups)
    )
    ingest(Workspace(tmp_path / "study", {"entities": {"base": "stereokg", "add": ["korean"]}}), [file])
    assert [triple.subject for triple in seen] == ["Koreans"]


def test_more_posts_have_only_their_own_triples_analysed(posts_original, tmp_path, monkeypatch):
    seen, said_of = [], analyses.said_of
    monkeypatch.setattr(
        analyses, "said_of", lambda triple, groups: seen.append(triple) or said_of(triple, groups)
    )
    more = write_posts(tmp_path / "more.ndjson", [post("new", "Koreans love kimchi.")])
    ingest(ws := copy_of(posts_original, tmp_path), [more])
    assert [triple.object for triple in seen] == ["kimchi"]
    assert supports(ws).keys() - supports(posts_original).keys() == {"Koreans love kimchi."}


def test_only_the_groups_with_new_posts_are_clustered_again(tmp_path, monkeypatch):
    texts = ["Germans love beer.", "Germans are rich.", "Koreans love kimchi.", "Koreans do not love kimchi."]
    first = write_posts(tmp_path / "first.ndjson", [post(f"a{n}", text) for n, text in enumerate(texts)])
    more = write_posts(tmp_path / "more.ndjson", [post("new", "Germans are poor.")])
    ingest(ws := Workspace(tmp_path / "study"), [first])
    ingest(whole := Workspace(tmp_path / "whole"), [first, more])
    seen, near = set(), clusters._near
    monkeypatch.setattr(
        clusters,
        "_near",
        lambda wordings, *rest, **more: (
            seen.update(each.subject[0] for each in wordings) or near(wordings, *rest, **more)
        ),
    )
    ingest(ws, [more])
    assert seen == {"german"}
    assert whole_graph(ws) == whole_graph(whole)
    assert len(duckdb.read_parquet(str(ws.graph_folder() / "CONTRADICTS.parquet"))) == 4
    assert (ws.build_folder() / BARE).read_bytes() == (whole.build_folder() / BARE).read_bytes()
