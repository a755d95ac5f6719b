"""Where the groups, their intervals and their names go on the map of warmth and competence."""

import math
from dataclasses import dataclass

from folkgraph.report.facts import Row

_SIDE = 560
_MOST_GROUPS, _FEWEST_VOICES = 30, 5
_LETTER, _LINE = 6.8, 11  # the room that a name takes


@dataclass(frozen=True)
class Point:
    group: Row
    x: tuple[float, ...]  # the mean, and the ends of its interval
    y: tuple[float, ...]
    label: tuple[float, float] | None  # None where there is no room, and only the table names it


@dataclass(frozen=True)
class Axis:
    """It spans the groups' means and 0, in twentieths."""

    name: str
    low: float
    high: float

    @classmethod
    def of(cls, name: str, groups: list[Row]) -> "Axis":
        means = [0, *(20 * group[name] for group in groups)]
        return cls(name, math.floor(min(means) - 0.3) / 20, math.ceil(max(means) + 0.3) / 20)

    def place(self, value: float) -> float:
        share = max(0, min(1, (value - self.low) / (self.high - self.low)))
        return round(_SIDE * (1 - share if self.name == "warmth" else share), 1)

    def places(self, group: Row) -> tuple[float, ...]:
        return tuple(self.place(group[f"{self.name}{end}"]) for end in ("", "_low", "_high"))


@dataclass(frozen=True)
class GroupMap:
    points: list[Point]
    x: Axis
    y: Axis
    side: int = _SIDE


def group_map(groups: list[Row]) -> GroupMap:
    """The groups with most voices get the best places for their names."""
    scored = (group for group in groups if (group["scored_voices"] or 0) >= _FEWEST_VOICES)
    shown = sorted(scored, key=lambda group: -group["scored_voices"])[:_MOST_GROUPS]
    across, up = Axis.of("competence", shown), Axis.of("warmth", shown)
    places = [(across.places(group), up.places(group)) for group in shown]
    taken = [(x[0] - 4, y[0] + 4, 8.0) for x, y in places]  # the left, base and width of each dot or name
    points = []
    for group, (x, y) in zip(shown, places, strict=True):
        width = len(group["name"]) * _LETTER
        tried = [(left, y[0] + down) for down in (4, -5, 13) for left in (x[0] + 6, x[0] - 6 - width)]
        if label := next((place for place in tried if _is_free(*place, width, taken)), None):
            taken.append((*label, width))
        points.append(Point(group, x, y, label))
    return GroupMap(points, across, up)


def _is_free(left: float, base: float, width: float, taken: list[tuple[float, float, float]]) -> bool:
    return 0 <= left <= _SIDE - width and not any(
        abs(base - y) < _LINE and x - width < left < x + length for x, y, length in taken
    )
