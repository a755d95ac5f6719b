"""Where a ranking of posts stops being about its topic (SPLITS!, appendix A.3)."""

from collections.abc import Callable
from math import isqrt

#: Two windows this near in place and in share differ by chance alone, so the search ends between them.
_NEAR_PLACE, _NEAR_SHARE = 1.6, 0.3


def cutoff(
    posts: int,
    on_topic: Callable[[slice], float],
    window: int,
    wanted: float,
    tolerance: float,
    least: int = 0,
) -> int:
    """How many posts to keep: all through the last window that is topical enough, found by binary search.

    `on_topic` gives the share of a window's posts that are on the topic. It is asked first about the window
    that ends at `least`, the fewest posts worth keeping, and the answer is 0 if that one fails.

    >>> topical = [True] * 500 + [False] * 500
    >>> cutoff(1000, lambda window: sum(topical[window]) / 100, window=100, wanted=0.8, tolerance=0)
    517
    """
    first, last = max(0, least - window), max(0, posts - window)  # where a window may still start
    start, kept, above, below = first, 0, 1.0, -1.0
    while posts and first <= last:
        end = min(start + window, posts)
        excess = round(on_topic(slice(start, end)) - wanted, 9)
        if abs(excess) <= tolerance:
            return end
        if excess > 0:
            kept, first, above = end, start + 1, excess
        else:
            last, below = start - 1, excess
        if last + window <= _NEAR_PLACE * kept and above - below <= _NEAR_SHARE:
            return kept + int(max(0, last + window - kept) * above / (above - below))
        # The geometric mean, since the cut-off mostly lies near the top.
        start = isqrt((first + window) * (last + window)) - window
    return kept
