"""How large a lift must be before a pair of splits is likely to show it."""

import numpy as np
from scipy.special import betaincinv

from folkgraph.analysis.lift import cut_sizes, upper_tail

POWER = 0.8
#: The p that one hypothesis needs for q < 0.05, in a batch of ten of which the rest are false.
ALPHA = 0.005


def detectable_lift(targets: int, others: int) -> float | None:
    """The least true lift at the first cut that passes in `POWER` of studies, or None where none can pass.

    It takes posts as independent, so the test by authors needs somewhat more.

    >>> round(detectable_lift(10_000, 10_000), 2), detectable_lift(1000, 200)
    (1.35, None)
    """
    cut = cut_sizes(targets + others).item(0)
    passing = np.flatnonzero(upper_tail(targets, others, cut) <= ALPHA)
    if not len(passing):
        return None
    share_at_top = betaincinv(passing[0], cut - passing[0] + 1, POWER)
    return float(share_at_top * (targets + others) / targets)
