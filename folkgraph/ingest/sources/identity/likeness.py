"""Whether two records of the same wording are one post, though one may have lost or gained columns."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from datetime import datetime, time, timedelta
from typing import NamedTuple


class Marks(NamedTuple):
    """What a record says of its post beside the text. None stands for what it does not say."""

    id_kind: str
    row_mark: int | None
    link_mark: int | None
    platform: str | None
    community: str | None
    authors: list[str]  # the pseudonyms of one person
    created: datetime | None


#: The SQL for the fields of `Marks`, from a table that has `person`.
MARKS = """id_kind, row_mark, link_mark, nullif(platform, 'file'), lower(community),
    list_sort(list_distinct([author, account, person])), created"""


def may_be_one(one: Marks, other: Marks) -> bool:
    """Whether nothing tells two records apart. A platform's post is never known by its wording alone."""
    kinds = {one.id_kind, other.id_kind}
    return (
        all(a is None or b is None or a == b for a, b in zip(one[1:5], other[1:5], strict=True))
        and not (one.authors and other.authors and set(one.authors).isdisjoint(other.authors))
        and (one.created is None or other.created is None or _same_time(one.created, other.created))
        and (kinds != {"native", "table"} or have_a_mark_in_common(one, other))
    )


def have_a_mark_in_common(one: Marks, other: Marks) -> bool:
    telling = ("row_mark", "link_mark", "authors", "created")
    return any(getattr(one, name) and getattr(other, name) for name in telling)


def link(copies: Iterable[tuple[int, list[int], Marks]]) -> Iterator[tuple[int, int]]:
    """Of records of one wording, each a token with its files and marks: the tokens that join another.

    Two rows of one file are never joined, so forty equal rows and their forty copies are forty posts.
    """
    posts: dict[frozenset[int], deque[tuple[int, Marks]]] = defaultdict(deque)
    for token, parts, marks in sorted(copies, key=lambda copy: _fullest_first(copy[2])):
        files = frozenset(parts)
        found = (
            (others, post)
            for others in list(posts)
            if others.isdisjoint(files)
            for post in posts[others]
            if not marks.id_kind == post[1].id_kind == "native" and may_be_one(marks, post[1])
        )
        if match := next(found, None):
            others, (first, known) = match
            posts[others].remove((first, known))
            posts[others | files].append((first, together(known, marks)))
            yield token, first
        else:
            posts[files].append((token, marks))


def _fullest_first(marks: Marks) -> tuple[bool, int, timedelta]:
    return marks.id_kind != "native", -sum(map(bool, marks)), _precision(marks.created)


def together(known: Marks, new: Marks) -> Marks:
    """What two copies of a post say between them."""
    both = Marks(*(old or other for old, other in zip(known, new, strict=True)))  # type: ignore[arg-type]
    return both._replace(created=min(known.created, new.created, key=_precision))


def _same_time(one: datetime, other: datetime) -> bool:
    """A spreadsheet saves a time as it shows it: without the seconds, or as the day alone."""
    if time() in (one.time(), other.time()) and one.date() == other.date():
        return True
    return abs(one - other) < timedelta(seconds=1 if one.second and other.second else 60)


def _precision(created: datetime | None) -> timedelta:
    if created is None:
        return timedelta.max
    return timedelta(days=1) if created.time() == time() else timedelta(seconds=1 if created.second else 60)
