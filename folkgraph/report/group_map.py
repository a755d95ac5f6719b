"""Where the groups, their intervals and their names go on the map of warmth and competence."""

import math
from dataclasses import dataclass

from folkgraph.report.facts import Row

_SIDE = 560
_MOST_GROUPS, _FEWEST_VOICES = 30, 5
_LETTER, _LINE = 6.5, 13  # the room that a name takes


@dataclass(frozen=True)
class Point:
    group: Row
    x: tuple[float, ...]  # the mean, and the ends of its interval
    y: tuple[float, ...]
    label: tuple[float, float] | None  # None where there is no room, and only the table names it


@dataclass(frozen=True)
class GroupMap:
    points: list[Point]
    reach: float  # each axis runs from minus this to this
    side: int = _SIDE


def group_map(groups: list[Row]) -> GroupMap:
    """`groups` come with the most voiced first, and those get the best places for their names."""
    shown = [group for group in groups if (group["scored_voices"] or 0) >= _FEWEST_VOICES][:_MOST_GROUPS]
    farthest = max((abs(group[axis]) for group in shown for axis in ("warmth", "competence")), default=1)
    reach = min(1, math.ceil(farthest * 11 + 0.5) / 10)
    points: list[Point] = []
    for group in shown:
        x, y = _places(group, "competence", reach), _places(group, "warmth", -reach)
        width = len(group["name"]) * _LETTER
        tried = [(left, y[0] + down) for down in (-5, 14, -18, 27) for left in (x[0] + 6, x[0] - 6 - width)]
        free = (place for place in tried if _is_free(*place, width, points))
        points.append(Point(group, x, y, next(free, None)))
    return GroupMap(points, reach)


def _places(group: Row, axis: str, reach: float) -> tuple[float, ...]:
    shares = (group[f"{axis}{end}"] / reach for end in ("", "_low", "_high"))
    return tuple(round((1 + max(-1, min(1, share))) * _SIDE / 2, 1) for share in shares)


def _is_free(left: float, base: float, width: float, points: list[Point]) -> bool:
    taken = ((point.label, len(point.group["name"]) * _LETTER) for point in points if point.label)
    return 0 <= left <= _SIDE - width and not any(
        abs(base - y) < _LINE and x - width < left < x + length for (x, y), length in taken
    )
