import numpy as np
import pytest

from benchmarks.trends import TRIALS, fitted, posts_read, regression, trial, voices_said


def mean(measure, **options):
    return np.mean([trial(seed, 500, **options)[measure] for seed in range(4)])


@pytest.mark.parametrize("name", ["shifting communities", "threads of three voices"])
def test_false_discoveries_stay_under_five_in_a_hundred(name):
    assert mean("false discoveries", **TRIALS[name]) <= 0.05


def test_a_planted_rise_is_found_and_intervals_hold_the_truth():
    result = trial(0, 1000)
    assert result["rises found"] > 0.65
    assert 0.93 < result["intervals that hold the truth"] < 0.98


def test_without_the_adjustment_a_shift_of_communities_would_be_a_trend():
    assert trial(0, 300, shift=0.7, pooled=True)["false discoveries"] > 0.8


def test_changes_and_intervals_are_those_of_a_poisson_regression():
    random = np.random.default_rng(1)
    read = posts_read(random, 0.7)
    said = voices_said(random, read, np.array([0.6, 1, 1.5, 2] * 5))
    fit = fitted(said, read)
    theirs = np.array([regression(said[series], read) for series in fit.series])
    assert np.median(np.abs(np.column_stack([fit.change, fit.low, fit.high]) / theirs - 1), axis=0) == (
        pytest.approx([0, 0, 0], abs=0.02)
    )


def test_few_voices_or_one_month_are_not_tested_and_one_burst_is_no_trend():
    read = np.array([[100.0] * 24, [0] * 23 + [100]])
    said = np.zeros((4, 2, 24))
    said[0, 0, :4], said[1, 1, 23], said[2, 0, 23], said[3, 0, 18:] = 1, 50, 20, 3
    fit = fitted(said, read)
    assert fit.series.tolist() == [2, 3]
    assert fit.q[1] < 0.01 < 0.05 < fit.q[0]
    assert 1 < fit.low[1] < fit.change[1] < fit.high[1] < np.inf
