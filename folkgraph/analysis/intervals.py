"""95% confidence intervals."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev
from typing import Any

Interval = tuple[float, float]

_QUANTILE = 0.975
_Z = NormalDist().inv_cdf(_QUANTILE)


def wilson(successes: int, trials: int) -> Interval:
    """Wilson's (1927) interval for a share, which stays honest for few trials and near 0 or 1.

    >>> [round(bound, 3) for bound in wilson(0, 10)]
    [0.0, 0.278]
    """
    middle = (successes + _Z**2 / 2) / (trials + _Z**2)
    variance = successes * (trials - successes) / trials if trials else 0
    margin = _Z * math.sqrt(variance + _Z**2 / 4) / (trials + _Z**2)
    return (middle - margin if successes else 0.0, middle + margin if successes < trials else 1.0)


def mean_interval(values: Sequence[float], lowest: float, highest: float) -> Interval:
    """Student's interval for the mean of scores, cut to their scale. One score says nothing."""
    from scipy.special import stdtrit  # slow to import, and the server needs only `wilson`

    if len(values) < 2:
        return (lowest, highest)
    margin = float(stdtrit(len(values) - 1, _QUANTILE)) * stdev(values) / math.sqrt(len(values))
    return (max(lowest, fmean(values) - margin), min(highest, fmean(values) + margin))


def student_margins(counts: Any, deviations: Any) -> Any:
    """Half of Student's interval for each of some means, in NumPy's arrays. One score has no bound."""
    import numpy as np
    from scipy.special import stdtrit

    return np.where(counts > 1, stdtrit(counts - 1, _QUANTILE) * deviations / np.sqrt(counts), np.inf)


def difference_interval(a: Any, b: Any) -> Interval:
    """Welch's interval for the mean of one array of scores less that of another. Each needs two scores."""
    from scipy.special import stdtrit

    difference = float(a.mean() - b.mean())
    noise_a, noise_b = (float(scores.var(ddof=1)) / len(scores) for scores in (a, b))
    if not (noise := noise_a + noise_b):
        return difference, difference
    freedom = noise**2 / (noise_a**2 / (len(a) - 1) + noise_b**2 / (len(b) - 1))
    margin = float(stdtrit(freedom, _QUANTILE)) * math.sqrt(noise)
    return difference - margin, difference + margin
