import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkgraph.analysis.cutoff import cutoff
from folkgraph.analysis.groupness import separating_threshold
from folkgraph.analysis.unexpectedness import effort, icc_2k


def test_icc_is_that_of_shrout_and_fleiss():
    their_example = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    assert icc_2k(np.array(their_example, float)) == pytest.approx(0.62, abs=0.001)


def test_icc_recovers_the_reliability_when_each_item_has_three_of_nine_raters():
    chance = np.random.default_rng(0)
    raters = chance.normal(0, 0.5, 9)
    ratings = chance.normal(0, 1, (3000, 1)) + raters + chance.normal(0, 1, (3000, 9))
    ratings[chance.random(ratings.shape).argsort() >= 3] = np.nan
    assert icc_2k(ratings) == pytest.approx(1 / (1 + (raters.var(ddof=1) + 1) / 3), abs=0.02)


@pytest.mark.parametrize("ratings", [[[1], [2]], [[1, 2]], [[1, np.nan], [np.nan, 2]], [[3, 3], [3, 3]]])
def test_icc_is_undefined_without_shared_and_varied_ratings(ratings):
    assert icc_2k(np.array(ratings, float)) is None


def test_effort_gives_a_row_of_the_papers_table():
    promising = np.array([True] * 24 + [False] * 26 + [True] * 111 + [False] * 339)
    row = effort(np.linspace(0, 1, 500), promising, 0.1)
    figures = row.precision, row.recall, row.f1, row.effort, row.speed_up, row.p_value
    assert figures == pytest.approx((0.480, 0.178, 0.259, 2.083, 1.778, 0.001), abs=0.001)


@given(st.integers(0, 100_000), st.floats(0, 1))
def test_the_cutoff_is_found_in_few_windows(posts, share):
    topical, asked = int(posts * share), []

    def on_topic(window):
        asked.append(window)
        return max(0, min(topical, window.stop) - window.start) / (window.stop - window.start)

    kept = cutoff(posts, on_topic, window=100, wanted=0.8, tolerance=0.03)
    assert len(asked) <= 2 + 1.5 * math.log2(posts + 1)
    assert topical <= kept <= min(posts, topical + 23) or (kept == 0 and topical < 77)


def test_a_slow_decline_or_a_hopeless_topic_takes_fewer_windows():
    def on_topic(window):
        asked.append(window)
        return 1 - window.start / 20_000

    asked = []
    assert cutoff(20_000, on_topic, window=30, wanted=0.7, tolerance=0, least=200) == pytest.approx(
        6000, rel=0.02
    )
    assert len(asked) <= 6
    asked.clear()
    assert cutoff(20_000, on_topic, window=30, wanted=0.7, tolerance=0.05, least=10_000) == 0
    assert asked == [slice(9970, 10_000)]


def test_curves_separate_only_on_evidence():
    assert separating_threshold([0, 0], [0, 0]) is None
    assert separating_threshold([4, 3], [2, 0]) is None
    assert separating_threshold([50, 40], [500, 60]) is None  # purer, and still mostly outsiders
    assert separating_threshold([500, 100], [5, 1]) == 0  # clean seeds need no threshold
