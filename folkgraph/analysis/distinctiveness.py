"""Whether a thing is said more of one group than of the others."""

import numpy as np

from folkgraph.analysis.associations import Matrix
from folkgraph.analysis.lift import q_values

#: A group, or a side of a trait, with fewer voices in all is not tested, and so costs the others no power.
LEAST_VOICES = 5


def excess_q(counts: Matrix, overall: Matrix, own: Matrix, total: Matrix, tests: int) -> Matrix:
    """The q-value of each count, where a group has `own` of the `total` voices and a thing `overall`.

    The test is exact and one-sided: each voice for the thing falls to the group with the chance own / total.
    `tests` is the number of pairs of a group and a thing that could have been tested. Most were never said,
    and correcting only for those that were would find the luckiest of them distinctive.

    >>> excess_q(*np.array([[9.0, 1], [10, 10], [20, 20], [200, 200]]), tests=50).round(4).tolist()
    [0.0, 1.0]
    """
    from scipy.special import betainc

    tested = (overall >= LEAST_VOICES) & (own >= LEAST_VOICES)
    p = np.where(counts > 0, betainc(np.maximum(counts, 1), overall - counts + 1, own / total), 1)[tested]
    q = np.ones(len(counts))
    q[tested] = np.minimum(np.array(q_values(p.tolist())) * max(tests / max(len(p), 1), 1), 1)
    return q
