import json
import tomllib
from collections import Counter

import pytest
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.groups.catalogue import catalogue, default_entities, resolve_entities
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.intake import Offer
from folkgraph.ingest.pipeline import keep_posts, register
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import silent
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.workspace import Workspace
from tests.sources.reading import scanned

TEN = '[entities]\nbase = "stereokg"\n'


def run(ws, *arguments):
    command = ["entities", *arguments, "--json", "--workspace", str(ws.root)]
    return json.loads(CliRunner().invoke(app, command, catch_exceptions=False).stdout)


def chosen(ws):
    return {entity.id: entity for entity in resolve_entities(Workspace(ws.root).settings.entities)}


@pytest.fixture
def workspace(workspace):
    workspace.settings_file.write_text(TEN)
    return workspace.reopened()


def ids(**settings):
    return [entity.id for entity in resolve_entities(Settings(**settings).entities)]


def test_a_new_workspace_has_the_whole_catalogue():
    assert ids() == sorted(catalogue())
    assert {"black", "gay", "liberal", "immigrant", "autistic", "elderly", "poor", "fat", "dalit"} < {*ids()}


def test_one_setting_or_the_preset_gives_stereokgs_ten():
    ten = "american atheist chinese christian french german hindu indian jewish muslim"
    assert ids(entities={"base": "stereokg"}) == ids(preset="paper") == ten.split()
    assert all("AskReddit" in entity.subreddits for entity in default_entities().values())


def test_the_settings_of_an_older_workspace_choose_what_they_chose():
    old = {"base": "version-0.1"}
    kinds = ["nationality", "religion", "occupation", "gender", "generations"]
    assert len(ids(entities=old | {"add": kinds})) == 327
    own = old | {"add": ["region"], "groups": {"black": {"members": ["Blackfeet"], "kind": "region"}}}
    added = set(resolve_entities(Settings(entities=own).entities)) - set(default_entities().values())
    assert [entity.aliases for entity in added] == [("Blackfeet",)]
    assert "dalit" in ids(entities=old | {"add": ["caste"]})


def test_no_word_names_two_groups():
    uses = Counter(
        word for entity in catalogue().values() for word in {each.lower() for each in entity.aliases}
    )
    assert [word for word, count in uses.items() if count > 1] == []
    assert Counter(entity.kind for entity in catalogue().values())["nationality"] > 195


def test_adding_and_removing_keeps_the_owners_comments(workspace):
    workspace.settings_file.write_text("# mine\n[sources]\nbots = [] # none\n" + TEN)
    assert [each["id"] for each in run(workspace, "add", "South Koreans", "German")] == ["korean"]
    assert run(workspace, "add", "korean") == []
    run(workspace, "add", "religions")
    run(workspace, "remove", "Sikhs", "french", "korean")
    assert {"buddhist", "sikh", "french", "korean"} & chosen(workspace).keys() == {"buddhist"}
    run(workspace, "remove", "religion")
    run(workspace, "add", "sikh", "france")
    assert set(chosen(workspace)) == {"american", "chinese", "french", "german", "indian", "sikh"}
    assert workspace.settings_file.read_text().startswith("# mine\n[sources]\nbots = [] # none\n")


def test_a_group_of_ones_own_is_searched_for_and_survives_removal(workspace, tmp_path):
    run(workspace, "add", "Trail runner", "--member", "trail runners", "--kind", "hobby")
    run(workspace, "add", "german", "--name", "Deutschland")
    run(workspace, "remove", "hobby")
    assert "trail-runner" not in chosen(workspace)
    run(workspace, "add", "trail runners")
    assert chosen(workspace)["german"].names == ("Germany", "Deutschland")
    pattern = groups_of(Workspace(workspace.root).settings).pattern
    result = scanned(
        tmp_path / "a.txt", "Trail runners snack.\nDeutschland is big.\nKoreans sing.", pattern=pattern
    )
    assert len(result.posts) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "koraen"], "did you mean 'korean'"),
        (["add", "knitter", "--kind", "hobby"], "needs at least one"),
        (["remove", "religion", "nationality"], "no entity"),
    ],
)
def test_a_mistake_leaves_the_settings_as_they_were(workspace, arguments, cause):
    before = workspace.settings_file.read_text()
    with pytest.raises(FolkgraphError, match=cause):
        run(workspace, *arguments)
    assert workspace.settings_file.read_text() == before


def test_options_before_the_subcommand_count(workspace):
    CliRunner().invoke(app, ["entities", "-w", str(workspace.root), "add", "korean"], catch_exceptions=False)
    assert "korean" in chosen(workspace)


def test_the_table_has_counts_and_the_groups_not_yet_built(sample_workspace):
    run(sample_workspace, "add", "tongan")
    rows = {row["id"]: row for row in run(sample_workspace)}
    german = rows["german"]
    assert (
        german["claim_count"]
        == sum(german[f"{each}_count"] for each in ("negative", "neutral", "positive"))
        > 0
    )
    assert rows["tongan"]["claim_count"] == 0


def test_suggestions_are_groups_that_are_not_yet_entities(workspace, tmp_path):
    file, stream, gone = (tmp_path / name for name in ("a.txt", "stdin", "gone.txt"))
    file.write_text(
        "Why do Koreans sing?\nGermans love bread.\nChairs are hard.\nWhy do knitters hum?\n"
        "I know knitters who purl and knitters who do not.\nHm. Most flautists are hungry.\n"
    )
    stream.write_text(
        "Korean people love picnics.\nWhy do Koreans sing?\nOther people are odd.\nMen are tall.\n"
    )
    gone.write_text("Swedes are tidy.\n")
    register(workspace, Offer([file, gone]), silent)
    keep_posts(workspace, [stream])
    gone.unlink()
    found = run(workspace, "suggest")
    assert [(each["subject"], each["posts"]) for each in found] == [
        ("Koreans", 2),
        ("Men", 1),
        ("flautists", 1),
        ("knitters", 1),
    ]
    for each in found:
        run(workspace, *each["command"].split()[2:])
    assert run(workspace, "suggest") == []


@pytest.mark.parametrize(
    "layout",
    [
        'entities = { add = ["korean"], groups = { cook = { members = ["cooks"] } } }\n{jobs}',
        'entities.add = ["korean"]\nentities.groups.cook.members = ["cooks"]\n{jobs}',
        '[entities]\nadd = ["korean"]\ngroups.cook.members = ["cooks"]\n{jobs}',
        '[entities]\nadd = ["korean"]\n{jobs}[entities.groups.cook]\nmembers = ["cooks"]',
        '[entities.groups.cook]\nmembers = ["cooks"]\n{jobs}[entities]\nadd = ["korean"]\n',
    ],
    ids=["inline", "dotted", "dotted within", "scattered", "backwards"],
)
def test_every_layout_of_the_table_takes_the_same_changes(workspace, layout):
    jobs = "[jobs]\nprocesses = 1  # a small laptop\n"
    workspace.settings_file.write_text('preset = "paper"\n' + layout.replace("{jobs}", jobs))
    for change in ("add danish", "add rower --member rowers", "add cook --member chefs", "remove french"):
        run(workspace, *change.split())
    text = workspace.settings_file.read_text()
    assert jobs in text
    assert tomllib.loads(text)["entities"] == {
        "add": ["korean", "danish"],
        "remove": ["french"],
        "groups": {"cook": {"members": ["cooks", "chefs"]}, "rower": {"members": ["rowers"]}},
    }
