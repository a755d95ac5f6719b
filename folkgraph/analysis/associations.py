"""How strongly words are tied to entities.

Each function takes `counts`, a matrix with a row for each entity and a column for each word, and returns
a matrix of the same shape.
"""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

#: The weight of the prior in `log_odds_z`, in words.
PRIOR_WORDS = 500
#: The most terms that one voice adds to a total, or a prolific author would make all other words look rare.
MOST_TERMS = 50


def pmi(counts: Matrix, statements: Matrix) -> Matrix:
    """Pointwise mutual information in bits (StereoKG, eq. 1), and 0 for a pair never seen.

    `statements` holds each entity's number of statements, which gives its probability. These are the
    values that the paper's section 4.1 prints as α.

    >>> pmi(np.array([[2.0, 1.0], [0.0, 3.0]]), np.array([1.0, 3.0])).round(2).tolist()
    [[2.0, 0.0], [0.0, 0.0]]
    """
    expected = np.outer(statements / statements.sum(), counts.sum(axis=0))
    ratio = np.divide(counts, expected, out=np.ones_like(counts), where=counts > 0)
    return np.asarray(np.log2(ratio))


def alpha(counts: Matrix, statements: Matrix) -> Matrix:
    """StereoKG's association score (eq. 2): PMI less its sum over the other entities, times the count."""
    own = pmi(counts, statements)
    others = own.sum(axis=0) - own
    return np.asarray((own - others) * counts)


def log_odds_z(counts: Matrix, words: Matrix | None = None) -> Matrix:
    """The z-score of each word's log-odds in a row against all the other rows.

    This is Monroe, Colaresi and Quinn's measure (2008) with an informative Dirichlet prior: each side
    starts with `PRIOR_WORDS` words in the proportions of the whole, so a word seen once scores little.
    Where `counts` has only some of the columns, `words` holds each row's sum over all of them.
    """
    overall, own = counts.sum(axis=0), (counts.sum(axis=1) if words is None else words)[:, None]
    return log_odds_score(counts, overall, own, own.sum())


def log_odds_score(counts: Matrix, overall: Matrix, own: Matrix, total: Matrix) -> Matrix:
    """The same z-score for single cells: `counts` of a row's `own` words, and `overall` of the `total`."""
    with np.errstate(divide="ignore", invalid="ignore"):
        prior = PRIOR_WORDS * overall / total
        here, elsewhere = counts + prior, overall - counts + prior
        difference = _log_odds(here, own + PRIOR_WORDS) - _log_odds(elsewhere, total - own + PRIOR_WORDS)
        z = difference / np.sqrt(1 / here + 1 / elsewhere)
    return np.where((overall > 0) & (overall < total), z, 0.0)  # the only word has no odds


def _log_odds(counts: Matrix, totals: Matrix) -> Matrix:
    return np.asarray(np.log(counts / (totals - counts)))
