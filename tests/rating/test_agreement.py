import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics import interval_distance
from nltk.metrics.agreement import AnnotationTask
from scipy import stats

from folkgraph.analysis.agreement import interval, krippendorff_alpha, observed_agreement
from folkgraph.analysis.intervals import mean_interval, wilson

SCORE = st.integers(0, 4)


def task(scores, **options):
    return AnnotationTask([(rater, *one) for rater in scores for one in scores[rater].items()], **options)


@given(st.lists(st.tuples(SCORE, SCORE, SCORE), min_size=1, max_size=20))
def test_observed_agreement_is_nltks(items):
    scores = {
        rater: dict(enumerate(column)) for rater, column in zip("abc", zip(*items, strict=True), strict=True)
    }
    assert observed_agreement(scores) == pytest.approx(task(scores).avg_Ao())


@given(
    st.dictionaries(
        st.sampled_from("abcd"), st.dictionaries(st.integers(0, 6), SCORE, min_size=2), min_size=2
    )
)
def test_alpha_is_nltks_even_where_raters_skipped_items(scores):
    assume(observed_agreement(scores) is not None)
    assert krippendorff_alpha(scores) == pytest.approx(task(scores).alpha())
    assert krippendorff_alpha(scores, interval) == pytest.approx(
        task(scores, distance=interval_distance).alpha()
    )


def test_an_item_that_one_rater_skipped_is_no_disagreement():
    assert observed_agreement({"a": {1: 2, 2: 0, 3: 1}, "b": {1: 2, 2: 0}}) == 1


@pytest.mark.parametrize("scores", [{}, {"a": {1: 2, 2: 0}}, {"a": {1: 2}, "b": {2: 2}}])
def test_there_is_no_agreement_without_a_common_item(scores):
    assert observed_agreement(scores) is None
    assert krippendorff_alpha(scores) is None


@given(st.integers(0, 200), st.integers(0, 200))
def test_wilson_is_scipys(successes, failures):
    assume(successes + failures)
    expected = stats.binomtest(successes, successes + failures).proportion_ci(method="wilson")
    assert wilson(successes, successes + failures) == pytest.approx(tuple(expected))


@given(st.lists(SCORE, min_size=2, max_size=30).filter(lambda scores: len(set(scores)) > 1))
def test_a_means_interval_is_students_within_the_scale(scores):
    low, high = stats.ttest_1samp(scores, 0).confidence_interval()
    assert mean_interval(scores, 0, 4) == pytest.approx((max(low, 0), min(high, 4)))
