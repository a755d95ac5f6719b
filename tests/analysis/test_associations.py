import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from folkgraph.analysis.associations import PRIOR_WORDS, alpha, log_odds_z, pmi

matrices = arrays(np.float64, (3, 4), elements=st.integers(0, 30).map(float))
SIZES = np.array([10.0, 40.0, 50.0])


def plain_pmi(counts, entity, word):
    if not counts[entity, word]:
        return 0
    return math.log2(counts[entity, word] / counts[:, word].sum() * SIZES.sum() / SIZES[entity])


@given(matrices)
def test_pmi_and_alpha_follow_the_equations(counts):
    for entity, word in np.ndindex(counts.shape):
        own = plain_pmi(counts, entity, word)
        others = sum(plain_pmi(counts, other, word) for other in range(3) if other != entity)
        assert pmi(counts, SIZES)[entity, word] == pytest.approx(own, abs=1e-9)
        assert alpha(counts, SIZES)[entity, word] == pytest.approx(
            (own - others) * counts[entity, word], abs=1e-9
        )


def test_a_word_of_the_smallest_entity_alone_has_the_papers_value():
    assert pmi(np.array([[1.0], [0.0]]), np.array([43.0, 4722 - 43]))[0, 0] == pytest.approx(6.78, abs=0.01)


def test_z_follows_monroe_and_others():
    prior = PRIOR_WORDS * 12 / 100
    odds = (10 + prior) / (40 + PRIOR_WORDS - 10 - prior), (2 + prior) / (60 + PRIOR_WORDS - 2 - prior)
    expected = math.log(odds[0] / odds[1]) / math.sqrt(1 / (10 + prior) + 1 / (2 + prior))
    assert log_odds_z(np.array([[10.0, 30], [2, 58]]))[0, 0] == pytest.approx(expected)


def test_z_prefers_a_common_word_to_one_seen_once_where_pmi_does_not():
    counts = np.array([[1.0, 40, 500], [0, 5, 500]])
    assert pmi(counts, np.ones(2))[0].argmax() == 0
    assert log_odds_z(counts)[0].argmax() == 1


@given(matrices)
def test_z_is_finite_and_opposite_for_two_sides(counts):
    z = log_odds_z(counts[:2])
    assert np.isfinite(z).all()
    assert z[0] == pytest.approx(-z[1])


@given(matrices)
def test_z_of_some_columns_is_their_part_of_the_whole(counts):
    assert log_odds_z(counts[:, 1:3], counts.sum(axis=1)) == pytest.approx(log_odds_z(counts)[:, 1:3])
