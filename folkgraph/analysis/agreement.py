"""How far raters agree. Each measure is None where no item has two ratings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from itertools import combinations, product
from statistics import fmean

#: Each rater's score for each item that they rated.
Scores = Mapping[str, Mapping[Hashable, int]]
Distance = Callable[[int, int], float]


def nominal(one: int, other: int) -> float:
    return one != other


def interval(one: int, other: int) -> float:
    return (one - other) ** 2


def observed_agreement(scores: Scores) -> float | None:
    """StereoKG's OA: the share of their common items that two raters score alike, averaged over pairs.

    >>> observed_agreement({"a": {1: 2, 2: 0}, "b": {1: 2, 2: 1}})
    0.5
    """
    shares = [
        fmean(one[item] == other[item] for item in common)
        for one, other in combinations(scores.values(), 2)
        if (common := one.keys() & other.keys())
    ]
    return fmean(shares) if shares else None


def krippendorff_alpha(scores: Scores, distance: Distance = nominal) -> float | None:
    """One less the ratio of disagreement within items to disagreement among all scores.

    0 is chance and 1 is perfect. Where every score is the same it is 1, as in NLTK.
    """
    by_item: defaultdict[Hashable, Counter[int]] = defaultdict(Counter)
    for rated in scores.values():
        for item, score in rated.items():
            by_item[item][score] += 1
    units = [counts for counts in by_item.values() if counts.total() > 1]
    if not units:
        return None

    def disagreement(counts: Counter[int]) -> float:
        pairs = sum(counts[a] * counts[b] * distance(a, b) for a, b in product(counts, repeat=2))
        return pairs / (counts.total() - 1)

    expected = disagreement(sum(units, Counter()))
    return 1 - sum(map(disagreement, units)) / expected if expected else 1.0
