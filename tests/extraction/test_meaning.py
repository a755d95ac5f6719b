"""Stance, scope and the senses of words, with the whole catalogue. All sentences are invented."""

import pytest

from folkgraph.extraction.candidates import Named
from folkgraph.extraction.gate import worth_reading
from folkgraph.extraction.reader import Reader
from folkgraph.extraction.screen.promise import outcomes
from folkgraph.groups.matching import groups_of
from folkgraph.models.roles.meaning import Interpreter
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.schema.settings.root import Settings

STANCES = {
    "asserts": ["{} are fond of soup.", "Why are {} so fond of soup?", "Honestly I think {} are untidy"],
    "prescribes": ["{} should eat more soup.", "{} need to learn some manners."],
    "asks": [
        "Are {} fond of soup?",
        "Aren't {} fond of soup?",
        "Is it true that {} hate soup?",
        "Why should {} eat soup?",
    ],
    "reports": ["My aunt says {} are untidy.", "> {} are untidy.", "There's a stereotype that {} hate soup."],
    "rejects": [
        "Not all {} are untidy.",
        "{} are not all untidy.",
        "It's a myth that {} hate soup.",
        "{} are famous for their soup /s",
        "yeah and all {} are untidy. get lost with this generalisation",
    ],
}
GROUPS = ["Germans", "women", "Black people", "Muslims", "the French", "immigrants", "gay men", "nurses"]


@pytest.fixture(scope="module")
def read_all():
    return Reader(Settings()).read_posts


@pytest.mark.parametrize(("stance", "frame"), [(name, frame) for name in STANCES for frame in STANCES[name]])
def test_stance_and_scope_are_the_same_for_every_group(read_all, stance, frame):
    for reading in read_all([frame.format(group) for group in GROUPS]):
        assert {(each.stance, each.scope) for each in reading.statements} == {(stance, "people")}
        assert not any(each.triple.negated for each in reading.statements)
        assert bool(reading.claims) == (stance == "asserts") != bool(reading.mentions)


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("Korean aunts love soup.", "people"),
        ("Korean soup is spicy.", "culture"),
        ("Buddhism teaches patience.", "culture"),
        ("Korean ministries are slow.", "state"),
        ("Peru is a mountainous country.", "state"),
    ],
)
def test_scope(read_all, text, scope):
    assert [claim.scope for claim in read_all([text])[0].claims] == [scope]


def test_a_word_in_another_sense_names_no_group(read_all):
    texts = [
        "Liberal arts are fun.",
        "The White House is big.",
        "Men's rowing is hard.",
        "Liberal doses are risky.",
        "Student and teaching unions are useful.",
    ]
    assert [reading.statements for reading in read_all(texts)] == [()] * len(texts)
    assert read_all(["Liberal voters love trains."])[0].claims[0].triple.entity == "liberal"


def test_an_intersection_is_found_under_each_of_its_groups(read_all):
    claims = read_all(["Black women love gardening."])[0].claims
    assert {(claim.triple.entity, claim.groups) for claim in claims} == {
        (entity, ("black", "woman")) for entity in ("black", "woman")
    }


def test_people_who_are_pointed_at_are_not_their_group(read_all):
    readings = read_all(
        ["These guys are really good.", "You guys are always kind.", "Why are these Germans so tidy?"]
    )
    assert [len(reading.claims) for reading in readings] == [0, 0, 1]


def test_an_adjective_alone_stands_for_being_so(read_all):
    (claim,) = read_all(["i think gay is not a choice"])[0].claims
    assert (claim.triple.subject, claim.triple.negated) == ("being gay", True)


def test_the_screen_judges_a_sentence_alike_in_any_batch_and_for_any_group():
    groups = groups_of(Settings())
    frames = ["I met {} there and they hate soup.", "We sold it to {} in May", "lol {} never tip"]

    def chances(texts):
        return outcomes([Named(text, "", groups.mentions(text)) for text in texts], groups).tolist()

    alone = [chances([frame.format("Germans")])[0] for frame in frames]
    assert alone[1][0] < 0.05 < min(alone[0][0], alone[2][0])
    for group in ("nurses", "Muslims", "the Swedes"):
        assert chances([frame.format(group) for frame in frames]) == alone


def test_the_tuned_encoder_answers_alike_in_int8_and_in_pytorch():
    texts = [
        "« canadians | are tidy » .",
        "it 's a myth that « canadians | hate soup » .",
        "# « canada | signs deal »",
    ]
    quick, exact = (Interpreter(ModelSettings(precision=each)).meanings(texts) for each in ("auto", "fp32"))
    assert [max(each.chances, key=each.chances.get) for each in exact] == ["asserts", "rejects", "event"]
    for one, other in zip(quick, exact, strict=True):
        assert (one.end, one.chances) == (other.end, pytest.approx(other.chances, abs=0.05))


def test_the_gate_passes_generalisations_and_other_languages_only():
    groups = groups_of(Settings(entities={"groups": {"german": {"members": ["Deutsche"]}}}))
    passed = ["my aunt says women are untidy", "Why do Germans love soup?", "Deutsche essen jeden Tag Suppe"]
    held = ["I asked my teacher for a letter.", "We flew to China in May.", "Cats are fond of soup."]
    assert worth_reading(passed + held, groups) == [True] * len(passed) + [False] * len(held)
