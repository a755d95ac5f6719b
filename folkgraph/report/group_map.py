"""Where the groups, their intervals and their names go on the map of warmth and competence."""

import math
from dataclasses import dataclass

from folkgraph.report.facts import Row

_WIDTH, _HEIGHT = 780, 540
_MOST_GROUPS, _FEWEST_VOICES = 30, 5
_LETTER, _LINE = 6.6, 12  # the room that a name takes
_STEPS, _MOST_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5), 10


@dataclass(frozen=True)
class Point:
    group: Row
    x: tuple[float, ...]  # the mean, and the ends of its interval
    y: tuple[float, ...]
    label: tuple[float, float] | None  # None where there is no room, and only the table names it


@dataclass(frozen=True)
class Axis:
    """It spans the groups' intervals and 0, with room to spare, from one round number to another."""

    measure: str
    length: int
    ticks: list[float]  # from the left, or from the top

    @classmethod
    def of(cls, measure: str, groups: list[Row], length: int, falling: bool = False) -> "Axis":
        low = min([0, *(group[f"{measure}_low"] for group in groups)]) - 0.005
        high = max([0, *(group[f"{measure}_high"] for group in groups)]) + 0.005
        step = next(step for step in _STEPS if (high - low) / step <= _MOST_STEPS)
        ticks = [count * step for count in range(math.floor(low / step), math.ceil(high / step) + 1)]
        return cls(measure, length, sorted(ticks, reverse=falling))

    def place(self, value: float) -> float:
        return round(self.length * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 1)

    def places(self, group: Row) -> tuple[float, ...]:
        return tuple(self.place(group[f"{self.measure}{end}"]) for end in ("", "_low", "_high"))


@dataclass(frozen=True)
class GroupMap:
    points: list[Point]
    x: Axis
    y: Axis


def group_map(groups: list[Row]) -> GroupMap:
    """The groups with most voices get the best places for their names."""
    scored = (group for group in groups if (group["scored"] or 0) >= _FEWEST_VOICES)
    shown = sorted(scored, key=lambda group: -group["scored"])[:_MOST_GROUPS]
    across, up = Axis.of("competence", shown, _WIDTH), Axis.of("warmth", shown, _HEIGHT, falling=True)
    places = [(across.places(group), up.places(group)) for group in shown]
    taken = [(x[0] - 4, y[0] + 4, 8.0) for x, y in places]  # the left, base and width of each dot or name
    points = []
    for group, (x, y) in zip(shown, places, strict=True):
        width = len(group["name"]) * _LETTER
        tried = [(left, y[0] + down) for down in (-3, 12, 4) for left in (x[0] + 6, x[0] - 6 - width)]
        if label := next((place for place in tried if _is_free(*place, width, taken)), None):
            taken.append((*label, width))
        points.append(Point(group, x, y, label))
    return GroupMap(points, across, up)


def _is_free(left: float, base: float, width: float, taken: list[tuple[float, float, float]]) -> bool:
    return 0 <= left <= _WIDTH - width and not any(
        abs(base - y) < _LINE and x - width < left < x + length for x, y, length in taken
    )
