import time

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkgraph.english.tokens import LETTERS_OF_ANY_SCRIPT, RunFinder, letter_runs
from folkgraph.groups.catalogue import catalogue
from folkgraph.groups.matching import Groups, groups_of
from folkgraph.schema.entities import Entity
from folkgraph.schema.settings.root import Settings

TEN = groups_of(Settings(entities={"base": "stereokg"}))
ALL = Groups(catalogue().values())


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("Hindus visit FRANCE, and the french visit hindus", ["hindu", "french"]),
        ("in the us, in US law, in the U.S.", ["american"]),
        ("join us, JOIN US", []),
        ("French fries for a German shepherd", []),
        ("Koreans and Germanic tribes", []),
        ("_Germans_ and anti-American jokes", ["german", "american"]),
    ],
)
def test_mentioned(text, entities):
    assert TEN.mentioned(text) == entities


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("Black women and straight white men", "black woman straight white man"),
        ("black and Asian drivers, female pilots", "black asian woman pilot"),
        ("all blacks, African Americans and Native Americans", "black native-american"),
        ("The poor don't vote, unlike old people and the rich.", "poor elderly rich"),
        ("the poor quality of old cars in the White House", ""),
        ("poor drivers with a rich culture", ""),
        ("It was black. People left.", ""),
        ("gays, liberals, immigrants, Dalits and single moms", "gay liberal immigrant dalit single-mother"),
    ],
)
def test_everyday_words_name_a_group_only_where_they_describe_people(text, entities):
    assert ALL.mentioned(text) == entities.split()


def test_a_group_that_is_not_chosen_takes_nothing_from_one_that_it_is_part_of():
    assert TEN.mentioned("African Americans and South Indians") == ["american", "indian"]


@pytest.mark.parametrize(
    "text", ["Эти немцы пунктуальны", "我觉得德国人很守时", "सभी जर्मनों को", "ドイツ人は"]
)
def test_a_groups_words_are_found_in_any_script(text):
    words = {"german": {"members": ["Немцы", "德国人", "जर्मनों", "ドイツ人"]}}
    groups = groups_of(Settings(entities={"base": "none", "groups": words}))
    assert groups.mentioned(text) == ["german"]
    assert duckdb.execute("SELECT regexp_matches(?, ?)", [text, groups.pattern]).fetchall() == [(True,)]


def test_the_whole_catalogue_is_searched_for_about_as_fast_as_ten_groups():
    def seconds(groups):
        query = "SELECT count(*) FROM range(2000) WHERE regexp_matches(repeat(?, 300) || range, ?)"
        start = time.process_time()
        duckdb.execute(query, ["Some talk about nobody at all. ", groups.pattern]).fetchall()
        return time.process_time() - start

    assert seconds(ALL) < 4 * seconds(TEN)


def test_a_users_group_beats_another_sense_of_a_word():
    own = Entity(id="native", name="Native Americans", members=("Native Americans",))
    assert Groups([*TEN.entities, own]).mentioned("native americans and americans") == ["native", "american"]


def test_the_pattern_lets_every_alias_through_duckdb():
    texts = [f"ask the {alias.lower()}!" for entity in ALL.entities for alias in entity.aliases]
    query = "SELECT text FROM unnest(?) AS texts(text) WHERE regexp_matches(text, ?)"
    found = duckdb.execute(query, [[*texts, "nothing to see, trust us"], ALL.pattern]).fetchall()
    assert [text for (text,) in found] == texts


@pytest.mark.parametrize(
    ("role", "frame", "masked"),
    [
        ("members", "{} are kind.", "People are kind."),
        ("members", "I admire the {} a lot.", "I admire people a lot."),
        ("adjectives", "{} people love {} food.", "People love people food."),
        ("singulars", "She married an {}.", "She married a person."),
        ("names", "I admire {}'s past.", "I admire people's past."),
    ],
)
def test_the_mask_is_the_same_for_every_group_of_the_catalogue(role, frame, masked):
    aliases = [alias for entity in ALL.entities for alias in getattr(entity, role)]
    assert {TEN.mask(frame.replace("{}", alias)) for alias in aliases} == {masked}


def test_the_mask_leaves_a_verb_that_is_spelt_like_a_group():
    assert TEN.mask("Germans judge a judge.") == "People judge a person."


def test_the_mask_leaves_what_is_said_of_a_group():
    assert TEN.mask("Old men are poor drivers, and Danes are rich people.") == (
        "People are poor drivers, and people are rich people."
    )


def test_masking_by_type():
    typed = groups_of(Settings(extraction={"mask_by_type": True}))
    assert typed.mask("French culture respects Islam") == "nation culture respects religion"


@given(
    st.lists(st.sampled_from(["Germans", "a", "the", "nurses", "Islam", "love", "'s", "-", "."])).map(
        " ".join
    )
)
def test_no_group_survives_the_mask(text):
    assert ALL.mentioned(TEN.mask(text)) == []


@given(st.lists(st.sampled_from(["a", "A", "ab", " ", " a", ", ", "_", "é", "德"])).map("".join), st.data())
def test_a_run_of_letters_is_found_at_its_place_however_often_it_recurs(text, data):
    spans, finder = (
        [run.span() for run in LETTERS_OF_ANY_SCRIPT.finditer(text)],
        RunFinder(text, letter_runs(text)),
    )
    for place in sorted(data.draw(st.lists(st.integers(0, len(spans) - 1)))) if spans else ():
        assert [run.span() for run in finder.onwards(place)] == spans[place:]
