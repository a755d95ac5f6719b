"""The catalogue, and assigning claims to it. All sentences are invented."""

import json
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.ingest.traits.assigning import Assigner
from folkgraph.ingest.traits.catalogue import Trait, catalogue
from folkgraph.ingest.traits.own_assigning import OwnAssigner
from folkgraph.ingest.traits.sayings import saying
from folkgraph.models.roles.entailment import Entailment
from folkgraph.models.roles.saying_encoder import SayingEncoder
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
    "are not even human": "subhuman+",
    "are aroggant": "humble-",
    "don't care if you knit in class": "",
    "keep a spare key under the mat": "",
    "have smaller classes": "",
    "think that others are lazy": "",
}


@pytest.fixture(scope="module")
def assigner():
    return Assigner(Settings())


def written(traits):
    return " ".join(sorted(f"{each.trait}{'+' if each.holds else '-'}" for each in traits))


def assigned(assigner, claims):
    return [written(meaning.traits) for meaning in assigner.of_claims(claims)]


def answers(assigner, claims):
    return [(meaning.traits, meaning.scores) for meaning in assigner.of_claims(claims)]


def test_the_catalogue_is_large_and_no_wording_has_two_meanings():
    meanings = defaultdict(set)
    for trait in catalogue():
        for holds in (True, False):
            for each in map(saying, trait.wordings(holds)):
                meanings[each.text].add((trait.id, holds != each.negated))
    assert len({trait.id for trait in catalogue()}) == len(catalogue()) >= 300
    assert {text: sides for text, sides in meanings.items() if len(sides) > 1} == {}


def test_the_encoder_was_tuned_on_this_catalogue():
    sides = [trait.id + sign for trait in catalogue() for sign in "+-"]
    assert SayingEncoder(Settings().models).sides == sides


def test_negations_opposites_victims_and_culprits_fall_where_they_belong(assigner):
    found = assigned(assigner, [f"Germans {said}." for said in EXPECTED])
    assert dict(zip(EXPECTED, found, strict=True)) == EXPECTED


@pytest.mark.parametrize(
    "group", ["Jews", "Black women", "Old people", "professors", "Chinese tourists", "They"]
)
def test_the_groups_name_has_no_effect(assigner, group):
    said = list(EXPECTED)[::3]
    assert answers(assigner, [f"{group} {each}" for each in said]) == answers(assigner, said)


def test_what_is_said_of_a_groups_things_is_not_said_of_the_group(assigner):
    triples = [
        Triple("french", "French food", "is", "disgusting", False),
        Triple("french", "French tourists", "are", "disgusting", False),
        Triple("muslim", "Islam", "is", "violent", True),
    ]
    assert assigned(assigner, triples) == ["good_cooks-", "disgusting+", "violent-"]


def test_what_few_or_only_a_sort_of_a_group_do_is_no_trait_of_it(assigner):
    some = ["Very few Danes", "No Danes", "Only 2% of Danes", "16.3% of Danes", "a third of Danes"]
    some += ["old professors", "the worst teachers", "students who cheat", "students with jobs"]
    some += ["Harvard kids", "teachers who ignore their students"]
    all = ["80% of Danes", "the average Dane", "college students", "professors at my school", "old people"]
    found = assigned(assigner, [Triple("danish", subject, "are", "lazy", False) for subject in some + all])
    assert found == [""] * len(some) + ["hard_working-"] * len(all)
    few, most = assigner.of_claims(["Few Danes are lazy.", "Most Danes are lazy."])
    assert few.traits == [] and few.scores["competence"] > 0 > most.scores["competence"]


def test_a_new_trait_needs_only_a_few_wordings(assigner):
    bread = Trait("bread", "customs", "love bread", "dislike bread", ("are fond of bread",), ("hate bread",))
    said = ["adore their bread", "don't like bread", "love music", "love cake", "detest bread"]
    models = Settings().models
    vectors = np.array([meaning.vector for meaning in assigner.of_predicates(said)])
    found = OwnAssigner([bread], SayingEncoder(models), Entailment(models).scores).assign(said, vectors)
    assert list(map(written, found)) == ["bread+", "bread-", "", "", "bread-"]


@pytest.mark.parametrize(
    ("score", "lower", "higher"),
    [
        ("warmth", "are glacial and snappish", "are kindly"),
        ("warmth", "are not kindly", "are kindly"),
        ("warmth", "are shrewd but merciless", "are sweet but dim"),
        ("competence", "are sweet but dim", "are shrewd but merciless"),
        ("competence", "cannot do arithmetic", "master any craft"),
        ("harm", "eat herring", "control all the newspapers"),
        ("harm", "are often discriminated against", "are pickpockets"),
        ("harm", "are not pickpockets", "are pickpockets"),
    ],
)
def test_claims_are_scored_in_the_order_that_people_would_give(assigner, score, lower, higher):
    low, high = (each.scores[score] for each in assigner.of_claims([f"Danes {lower}.", f"Danes {higher}."]))
    assert (0 if score == "harm" else -1) <= low < high - 0.15 <= 0.85


@settings(max_examples=15)
@given(
    text=st.text(max_size=60)
    | st.lists(st.sampled_from(["not", "are", "and", "no", "their", "~", "the"])).map(" ".join)
)
def test_any_text_is_answered_alike_in_any_company(assigner, text):
    others = [text, "are rude to waiters"]
    assert answers(assigner, others) == [answers(assigner, [each])[0] for each in others]


def test_the_command_answers_each_line(workspace):
    result = CliRunner().invoke(app, ["score", "traits", "-w", str(workspace.root)], "Germans are dim.\n\n")
    answers = [json.loads(line)["traits"] for line in result.stdout.splitlines()]
    assert answers == [[{"id": "intelligent", "holds": False}], []]
