import numpy as np
import pytest

from folkgraph.groups.matching import groups_of
from folkgraph.models.roles.stereotype_content import SCORES, StereotypeContent
from folkgraph.schema.settings.root import Settings

SETTINGS = Settings()


def scores(*texts):
    return StereotypeContent(SETTINGS.models).scores([groups_of(SETTINGS).mask(text) for text in texts])


@pytest.mark.parametrize(
    ("score", "lower", "higher"),
    [
        ("warmth", "are frosty and curt", "are kindly"),
        ("warmth", "are not kindly", "are kindly"),
        ("warmth", "are shrewd but merciless", "are sweet but dim"),
        ("competence", "are sweet but dim", "are shrewd but merciless"),
        ("competence", "cannot do arithmetic", "master any craft"),
        ("harm", "eat herring", "control all the newspapers"),
        ("harm", "are often discriminated against", "are pickpockets"),
        ("harm", "are not pickpockets", "are pickpockets"),
    ],
)
def test_claims_fall_in_the_order_that_people_would_give(score, lower, higher):
    low, high = scores(f"Danes {lower}.", f"Danes {higher}.")[:, SCORES.index(score)]
    assert low + 0.15 < high


def test_a_score_depends_on_neither_the_group_nor_the_batch():
    found = scores("Danes are vermin.", "Black women are vermin.", "Nurses are wonderfully kind and able.")
    assert np.array_equal(found[0], found[1])
    assert np.array_equal(found[2], scores("Nurses are wonderfully kind and able.")[0])
    assert (found >= [-1, -1, 0]).all() and (found <= 1).all()
    assert scores().shape == (0, 3)
