"""The part of a long post that its keywords are in."""

import re
from collections.abc import Sequence

from folkgraph.english.tokens import search_words


def passages(posts: Sequence[str], keywords: Sequence[str], length: int) -> list[str]:
    """For each post, whole words of about `length` characters around the most of its distinct keywords.

    >>> passages(["A pan. Enough said of that. Now heat the oven and pan, and wait."], ["pan", "oven"], 24)
    ['heat the oven and pan, and wait.']
    """
    patterns = (r"[\W_]+".join(map(re.escape, search_words(keyword))) for keyword in keywords)
    pattern = re.compile(rf"\b(?:{'|'.join(filter(None, patterns))})\b")
    return [_passage(" ".join(post.split()), pattern, length) for post in posts]


def _passage(post: str, pattern: re.Pattern[str], length: int) -> str:
    if len(post) <= length:
        return post
    found = list(pattern.finditer(post.lower().replace("’", "'")))
    # No more keywords than characters fit in a passage, so the time stays in proportion to the post.
    runs = (
        [match for match in found[place : place + length] if match.end() - first.start() <= length] or [first]
        for place, first in enumerate(found)
    )
    best = max(runs, key=lambda run: len({match[0] for match in run}), default=None)
    middle = (best[0].start() + best[-1].end()) // 2 if best else 0
    start = max(0, min(middle - length // 2, len(post) - length))
    end = post.find(" ", start + length)
    return post[post.rfind(" ", 0, start + 1) + 1 : end if end > 0 else None]
