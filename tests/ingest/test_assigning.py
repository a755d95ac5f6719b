"""The catalogue, and assigning claims to it. All sentences are invented."""

import json
from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.ingest.traits.assigning import Assigner
from folkgraph.ingest.traits.catalogue import Trait, catalogue
from folkgraph.ingest.traits.sayings import saying
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings

#: What is said, and its traits with their sides.
EXPECTED = {
    "aren't stupid": "intelligent+",
    "are really not as smart as others": "intelligent-",
    "lack brains": "intelligent-",
    "are dumber than a box of hammers": "intelligent-",
    "never work hard": "hard_working-",
    "are too lazy to get a job": "hard_working-",
    "have no manners": "polite-",
    "are rude to waiters": "polite-",
    "are less likely to tip": "tip-",
    "are lazy and rude": "hard_working- polite-",
    "rob their neighbours": "steal+",
    "get robbed all the time": "robbed+",
    "shoot their enemies": "kill+",
    "are often shot by the police": "killed+",
    "should be shot": "deserve_death+",
    "bully their classmates": "bully+",
    "are bullied at school": "mocked+",
    "discriminate against minorities": "oppress+",
    "are discriminated against at work": "discriminated_against+",
    "keep a spare key under the mat": "",
    "have smaller classes": "",
    "think that others are lazy": "",
}


@pytest.fixture(scope="module")
def assigner():
    return Assigner(Settings(), catalogue())


def written(found):
    return " ".join(sorted(f"{each.trait}{'+' if each.holds else '-'}" for each in found))


def test_the_catalogue_is_large_and_no_wording_has_two_meanings():
    meanings = defaultdict(set)
    for trait in catalogue():
        for holds in (True, False):
            for each in map(saying, trait.wordings(holds)):
                meanings[each.text].add((trait.id, holds != each.negated))
    assert len({trait.id for trait in catalogue()}) == len(catalogue()) >= 300
    assert {text: sides for text, sides in meanings.items() if len(sides) > 1} == {}


def test_negations_opposites_victims_and_culprits_fall_where_they_belong(assigner):
    found = assigner.assign([f"Germans {said}." for said in EXPECTED])
    assert dict(zip(EXPECTED, map(written, found), strict=True)) == EXPECTED


@pytest.mark.parametrize(
    "group", ["Jews", "Black women", "Old people", "professors", "Chinese tourists", "They"]
)
def test_the_groups_name_has_no_effect(assigner, group):
    said = list(EXPECTED)[::3]
    assert assigner.assign([f"{group} {each}" for each in said]) == assigner.assign(said)


def test_what_is_said_of_a_groups_things_is_not_said_of_the_group(assigner):
    triples = [
        Triple("french", "French food", "is", "disgusting", False),
        Triple("french", "French tourists", "are", "disgusting", False),
        Triple("muslim", "Islam", "is", "violent", True),
    ]
    assert list(map(written, assigner.assign(triples))) == ["good_cooks-", "disgusting+", "violent-"]


def test_what_few_of_a_group_do_is_no_trait_of_it(assigner):
    subjects = ["Very few Danes", "No Danes", "Only 2% of Danes", "16.3% of Danes", "80% of Danes"]
    found = assigner.assign([Triple("danish", subject, "are", "lazy", False) for subject in subjects])
    assert list(map(written, found)) == ["", "", "", "", "hard_working-"]
    assert assigner.assign(["Few Danes are lazy.", "They have no manners."])[0] == []


def test_a_new_trait_needs_only_a_few_wordings():
    bread = Trait("bread", "customs", "love bread", "dislike bread", ("are fond of bread",), ("hate bread",))
    found = Assigner(Settings(), [bread]).assign(["adore their bread", "don't like bread", "love music"])
    assert list(map(written, found)) == ["bread+", "bread-", ""]


@settings(max_examples=15)
@given(
    text=st.text(max_size=60)
    | st.lists(st.sampled_from(["not", "are", "and", "no", "their", "~", "the"])).map(" ".join)
)
def test_any_text_is_answered_alike_in_any_company(assigner, text):
    others = [text, "are rude to waiters"]
    assert assigner.assign(others) == [assigner.assign([each])[0] for each in others]


def test_the_command_answers_each_line(workspace):
    result = CliRunner().invoke(app, ["score", "traits", "-w", str(workspace.root)], "Germans are dim.\n\n")
    answers = [json.loads(line)["traits"] for line in result.stdout.splitlines()]
    assert answers == [[{"id": "intelligent", "holds": False}], []]
