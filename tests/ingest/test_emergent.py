import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.traits.emergent import Use, emergent_traits, gist
from folkgraph.schema.settings.root import Settings

GROUPS = groups_of(Settings())


def of(wording):
    predicate, _, object = wording.removeprefix("not ").partition("|")
    return gist(predicate, object, wording.startswith("not "), GROUPS)


def uses(*wordings, known=False):
    return [Use(f"t{n}", of(wording), frozenset({f"v{n}"}), known) for n, wording in enumerate(wordings)]


@pytest.mark.parametrize(
    ("id", "holding", "denying"),
    [
        (
            "eat-kimchi",
            [
                "eat|kimchi",
                "eats|Kimchi",
                "always eat|so much kimchi",
                "love|eating kimchi",
                "like|to eat kimchi",
                "eat|kimchi with every meal",
                "tend to eat|a lot of kimchi",
            ],
            [
                "not eat|kimchi",
                "not ever eat|kimchi",
                "rarely eat|kimchi",
                "eat|no kimchi",
                "not eat|much kimchi",
            ],
        ),
        (
            "like-football",
            [
                "love|football",
                "really enjoy|their football",
                "are|crazy about football",
                "love|football so much",
            ],
            ["hate|football", "not like|football", "despises|football"],
        ),
        ("be-tall", ["are|tall", "is|very tall", "are|such tall people"], ["not are|tall"]),
    ],
)
def test_wordings_of_one_gist_share_an_id_and_fall_on_their_side(id, holding, denying):
    for wording in (*holding, *denying):
        assert (of(wording).id, of(wording).holds) == (f"emergent-{id}", wording in holding), wording


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("hate|Germans", "are hated|by Germans"),
        ("love|Germans", "love|Germany"),
        ("are|bad at chess", "are|bad"),
        ("eat|kimchi", "not eat|kimchi with rice"),
        ("can swim|", "swim|"),
        ("drink|tea", "love|tea"),
    ],
)
def test_different_things_stay_apart(one, other):
    assert of(one) is None or of(other) is None or of(one).id != of(other).id


@pytest.mark.parametrize(
    "wording",
    [
        "do|this",
        "wait|",
        "work|so much",
        "are|much better",
        "love|it",
        "are|the same",
        "not hate|rain",
        "not always tip|",
        "not eat|too much rye",
    ],
)
def test_what_is_vague_or_takes_no_side_has_no_gist(wording):
    assert of(wording) is None


def test_a_trait_needs_three_voices_and_no_known_trait():
    three = ["love|football", "love|football", "hate|football"]
    assert list(emergent_traits(uses(*three[:2]))) == list(emergent_traits(uses(*three, known=True))) == []
    assert list(emergent_traits(uses("love|football") * 3)) == []  # one voice

    [trait] = emergent_traits(uses(*three))
    assert (trait.says, trait.denies, len(trait.uses)) == ("love football", "do not love football", 3)


def test_a_long_wording_that_never_varies_is_a_quotation():
    quoted = ["dance|like nobody is watching"] * 3
    assert list(emergent_traits(uses(*quoted))) == []
    assert (
        len(
            list(
                emergent_traits(
                    uses(
                        "serve|cold soup with dill",
                        "serve|the cold soups with dill",
                        "serve|cold soup with dill",
                    )
                )
            )
        )
        == 1
    )


@given(
    st.permutations(["eat|kimchi", "eats|Kimchi", "not eat|kimchi", "love|eating kimchi"]), st.integers(3, 4)
)
def test_neither_order_nor_further_claims_change_an_id(wordings, count):
    [trait] = emergent_traits(uses(*wordings[:count]))
    assert (trait.id, trait.facet, trait.says) == ("emergent-eat-kimchi", "customs", "eat kimchi")
