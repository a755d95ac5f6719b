"""Whether something is said at a rising or falling rate, within communities.

The model is a Poisson regression of voices on time, with the posts read as exposure and a level for each
community. A corpus that moves from one community to another therefore shows no trend by itself. The levels
are profiled out, which leaves one slope for each series, and all series are fitted at once on a grid.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

Floats = NDArray[np.float64]
Places = NDArray[np.int64]

#: Fewer voices than this, in communities that were read in two months or more, are not tested.
FEWEST_VOICES = 5

#: The logarithms of the yearly ratios that are tried, most densely round no change.
_SLOPES = np.sinh(np.linspace(-7, 7, 561)) * 12 / np.sinh(7)
#: The deviation of a wide prior on the slope. It keeps that finite where all voices fall in the last month.
_PRIOR = 3.0
_SERIES_AT_ONCE = 1024


@dataclass(frozen=True)
class Voices:
    """The cells in which something was said. A voice that speaks in several has a share in each."""

    series: Places
    community: Places
    month: Places
    count: Floats


@dataclass(frozen=True)
class Fit:
    """For each series that could be tested: the ratio of a year's rate to the last, with its 95% interval."""

    series: Places
    voices: Floats
    change: Floats
    low: Floats
    high: Floats
    p: Floats
    q: Floats


def fit_trends(said: Voices, read: sparse.csr_array) -> Fit:
    """`read` has the posts read in each community (row) and month (column; consecutive ones)."""
    from statsmodels.stats.multitest import multipletests  # slow to import

    said, series = _testable(said, read)
    if not len(series):
        return Fit(series, *[np.empty(0)] * 6)
    communities, row = np.unique(said.community, return_inverse=True)
    said, read = Voices(said.series, row, said.month, said.count), read[communities]
    years = (np.arange(read.shape[1]) - read.shape[1] / 2) / 12
    tilts = np.exp(np.clip(np.outer(years, _SLOPES), -300, 300))
    exposure = read @ tilts  # of each community, under each slope
    totals = sparse.csr_array((said.count, (said.series, said.community)))
    times = np.bincount(said.series, said.count * years[said.month])
    blocks = [slice(start, start + _SERIES_AT_ONCE) for start in range(0, len(series), _SERIES_AT_ONCE)]

    # A log-likelihood is a weighted sum of these rows: one for each community, the time, and the prior.
    terms = np.vstack([-np.log(exposure), _SLOPES, -(_SLOPES**2) / (2 * _PRIOR**2)])
    weights = sparse.hstack([totals, times[:, None], np.ones((len(series), 1))], format="csr")

    def log_likelihood(block: slice) -> Floats:
        return np.asarray(weights[block] @ terms)

    best = np.concatenate([log_likelihood(block).argmax(axis=1) for block in blocks])
    dispersion, voices = _dispersion(said, read, totals, best, tilts, exposure), totals.sum(axis=1)
    # Only the scatter beyond Poisson's is estimated, so only that costs degrees of freedom (Satterthwaite).
    freedom = np.bincount(said.series) * (dispersion / (dispersion - 1).clip(1e-3)) ** 2
    dispersion *= 1 + 1 / voices  # the likelihood ratio runs a little high on few counts
    quantile = special.stdtrit(freedom, 0.975)
    slope, low, high, t = np.hstack(
        [_estimates(log_likelihood(block), dispersion[block], quantile[block]) for block in blocks]
    )
    p = 2 * special.stdtr(freedom, -np.abs(t))
    q = multipletests(p, method="fdr_bh")[1]
    return Fit(series, voices, np.exp(slope), np.exp(low), np.exp(high), p, q)


def _testable(said: Voices, read: sparse.csr_array) -> tuple[Voices, Places]:
    """The cells that can show a change, in the series that have enough; and those series' own numbers."""
    if not len(said.series):
        return said, said.series
    tells = (np.diff(read.indptr)[said.community] > 1) & (read[said.community, said.month] > 0)
    tells &= np.bincount(said.series, said.count * tells)[said.series] > FEWEST_VOICES - 1e-6
    series, places = np.unique(said.series[tells], return_inverse=True)
    return Voices(places, said.community[tells], said.month[tells], said.count[tells]), series


def _dispersion(
    said: Voices,
    read: sparse.csr_array,
    totals: sparse.csr_array,
    best: Places,
    tilts: Floats,
    exposure: Floats,
) -> Floats:
    """How many times more the cells scatter round the fit than Poisson counts would; at least 1.

    Thirty voices in one thread are less evidence than thirty apart. Unlike Pearson's statistic, this ratio of
    sums is not ruled by the many cells in which next to nothing is expected.
    """
    slope = best[said.series]
    share = read[said.community, said.month] * tilts[said.month, slope] / exposure[said.community, slope]
    expected = totals[said.series, said.community] * share
    squares = np.bincount(said.series, said.count * (said.count - 2 * expected))
    # The chance that two voices of a community fall in one month, which accounts for the empty cells too.
    levels = totals.tocoo()
    coincidence = ((read * read) @ tilts**2 / exposure**2)[levels.col, best[levels.row]]
    squares += np.bincount(levels.row, levels.data**2 * coincidence)
    poisson = np.bincount(levels.row, levels.data * (1 - coincidence))
    return np.asarray(squares / poisson.clip(1e-9)).clip(1)


def _estimates(curves: Floats, dispersion: Floats, quantile: Floats) -> Floats:
    """From each log-likelihood: the best slope, the ends of its profile interval, and the t of no change."""
    rows, middles = np.arange(len(curves)), (_SLOPES[1:] + _SLOPES[:-1]) / 2

    def descent(at: Places) -> Floats:
        return np.asarray((curves[rows, at] - curves[rows, at + 1]) / (_SLOPES[at + 1] - _SLOPES[at]))

    slope, nearest = _crossing(descent, middles, 0), curves.argmax(axis=1)
    inner = np.clip(nearest, 1, len(middles) - 1)
    curvature = (descent(inner - 1) - descent(inner)) / (middles[inner] - middles[inner - 1])
    top = curves[rows, nearest] - curvature * (slope - _SLOPES[nearest]) ** 2 / 2

    def root(at: Places) -> Floats:
        """The deviance's signed root is nearly straight in the slope, so it can be interpolated."""
        deviance = 2 * (top - curves[rows, at]).clip(0) / dispersion
        return np.asarray(np.sign(_SLOPES[at] - slope) * np.sqrt(deviance))

    low, high = (_crossing(lambda at: root(at) / quantile, _SLOPES, level) for level in (-1, 1))
    return np.array([slope, low, high, root(np.array([len(_SLOPES) // 2]))])


def _crossing(rising: Callable[[Places], Floats], points: Floats, level: float) -> Floats:
    """Where each series passes a level, by bisection. `rising` gives their values, each at its own point."""
    before, after = np.array([0]), np.array([len(points) - 1])
    while (after - before > 1).any():
        middle = (before + after) // 2
        is_below = (rising(middle) < level) | (middle == before)
        before, after = np.where(is_below, middle, before), np.where(is_below, after, middle)
    below, above = rising(before), rising(after)
    part = np.clip((level - below) / (above - below).clip(1e-12), 0, 1)
    crossing: Floats = points[before] + part * (points[after] - points[before])
    return crossing
