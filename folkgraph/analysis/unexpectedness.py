"""Whether raters agree on what is unexpected, and what triviality saves them (SPLITS!, sections 5.2, 6.1)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from folkgraph.analysis.lift import more_often

#: The rows of the paper's table 3. The first is the baseline, which inspects everything.
EFFORT_SHARES = (1.0, 0.1, 0.2, 0.3, 0.4, 0.5)


def icc_2k(ratings: NDArray[np.float64]) -> float | None:
    """ICC(2,k): how reliable an item's mean rating is, with items and raters both drawn at random.

    A row is an item, a column a rater, and NaN a rating not made. The variances are estimated by fitting
    constants (Henderson's third method), which is Shrout and Fleiss's formula where nothing is missing.
    None where too few items were rated twice.

    >>> round(icc_2k(np.array([[1.0, 2], [3, 5], [4, 4]])), 3)
    0.815
    """
    items, raters = np.nonzero(~np.isnan(ratings))
    scores = ratings[items, raters]
    by_item, by_rater = (np.unique(each, return_inverse=True)[1] for each in (items, raters))
    if not len(scores):
        return None
    n, r = by_item.max() + 1, by_rater.max() + 1
    dummies = np.column_stack([_centred(column, by_item) for column in np.eye(r)[by_rater].T])
    effects, _, rank, _ = np.linalg.lstsq(dummies, _centred(scores, by_item), rcond=1e-9)
    if n < 2 or not rank or len(scores) <= n + rank:
        return None
    residual = np.square(_centred(scores, by_item) - dummies @ effects).sum()
    error = residual / (len(scores) - n - rank)
    beyond_raters = np.square(_centred(scores, by_rater)).sum() - residual
    beyond_items = np.square(_centred(scores, by_item)).sum() - residual
    of_items = (beyond_raters - (n + rank - r) * error) / (len(scores) - r)
    of_raters = (beyond_items - rank * error) / (len(scores) - n)
    total = of_items + (of_raters + error) * np.mean(1 / np.bincount(by_item))
    return float(of_items / total) if total > 1e-12 else None


def _centred(values: NDArray[np.float64], groups: NDArray[np.integer]) -> NDArray[np.float64]:
    return np.asarray(values - (np.bincount(groups, values) / np.bincount(groups))[groups])


@dataclass(frozen=True)
class Effort:
    """The outcome of inspecting only the least trivial `share` of the hypotheses."""

    share: float
    precision: float
    recall: float
    f1: float
    effort: float | None  # hypotheses inspected for each promising one
    speed_up: float
    p_value: float | None  # that as many promising ones would be found by chance


def effort(trivialities: NDArray[np.float64], promising: NDArray[np.bool_], share: float) -> Effort:
    """A row of table 3. At least one hypothesis must be promising."""
    chosen = trivialities <= np.quantile(trivialities, share)
    inspected, found, in_all = int(chosen.sum()), int(promising[chosen].sum()), int(promising.sum())
    passed_over = len(chosen) - inspected
    return Effort(
        share=share,
        precision=found / inspected,
        recall=found / in_all,
        f1=2 * found / (inspected + in_all),
        effort=inspected / found if found else None,
        speed_up=found / inspected / (in_all / len(chosen)),
        p_value=more_often(found, inspected, in_all - found, passed_over) if passed_over else None,
    )
