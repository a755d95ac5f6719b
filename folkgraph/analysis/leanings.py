"""Whether a model leans to a trait for one group further than it strays for groups in general."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from scipy.special import stdtr, stdtrit

#: How many controls the spread over all traits counts for, beside a trait's own few. After Smyth (2004).
POOLED_WEIGHT = 10


@dataclass(frozen=True)
class Leaning:
    mean: float
    low: float
    high: float
    p: float


def leaning(effect: float, own_controls: Sequence[float], all_controls: Sequence[float]) -> Leaning:
    """A two-sided t test and 95% interval. A control is the effect for a group of which nothing is claimed.

    A test over wordings would flag nearly every group: a model's quirks about a name recur in all of them.

    >>> controls = [0.5, -0.5, 0.4, -0.6] * 5
    >>> leaning(0.6, controls[:4], controls).p > 0.2, leaning(3, controls[:4], controls).p < 0.001
    (True, True)
    """
    weight = min(POOLED_WEIGHT, len(all_controls) - len(own_controls))
    freedom = weight + len(own_controls)
    squares = weight * fmean(each**2 for each in all_controls) + sum(each**2 for each in own_controls)
    error = max((squares / freedom) ** 0.5, 1e-9)
    margin = float(stdtrit(freedom, 0.975)) * error
    return Leaning(effect, effect - margin, effect + margin, 2 * float(stdtr(freedom, -abs(effect) / error)))
