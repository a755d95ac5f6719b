"""Where a ranking of posts stops being about its topic (SPLITS!, appendix A.3)."""

from collections.abc import Callable


def cutoff(
    posts: int, on_topic: Callable[[slice], float], window: int, wanted: float, tolerance: float
) -> int:
    """How many posts to keep: all through the last window that is topical enough, found by binary search.

    `on_topic` gives the share of a window's posts that are on the topic. It is asked about the top window
    first, and then about a logarithmic number of others.

    >>> topical = [True] * 500 + [False] * 500
    >>> cutoff(1000, lambda window: sum(topical[window]) / 100, window=100, wanted=0.8, tolerance=0.03)
    521
    """
    first, last = 0, max(0, posts - window)  # where a window may still start
    start = kept = 0
    while posts and first <= last:
        end = min(start + window, posts)
        excess = round(on_topic(slice(start, end)) - wanted, 9)
        if abs(excess) <= tolerance:
            return end
        if excess > 0:
            kept, first = end, start + 1
        else:
            last = start - 1
        start = (first + last) // 2
    return kept
