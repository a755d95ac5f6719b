"""What the miner needs of a live service."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from folkgraph.schema.entities import Entity
from folkgraph.schema.errors import FolkgraphError


@dataclass(frozen=True)
class Search:
    """For posts that hold any of some phrases."""

    phrases: tuple[str, ...]
    community: str | None = None


@dataclass(frozen=True)
class Bookmark:
    """Results come newest first. A post's place in that order is a number: its time, or on X its id."""

    since: int = 0  # the place up to which earlier runs have everything
    token: str | None = None  # of the next page
    newest: int = 0  # the place of this pass's first result
    seen: int = 0  # the number of results in this pass
    finished: bool = False  # in a run that was then interrupted


@dataclass(frozen=True)
class Page:
    posts: list[dict[str, Any]]  # as the readers of files know them
    newest: int
    token: str | None


class Service(Protocol):
    name: str
    cap: int | None  # the number of results from which a search may have been cut short

    def searches(self, entity: Entity) -> Iterator[Search]: ...

    def fetch(self, search: Search, bookmark: Bookmark) -> Page:
        """Raises BusyError, ClosedError, or a FolkgraphError for what waiting will not mend."""

    def close(self) -> None: ...


class BusyError(Exception):
    """A rate limit or a passing fault. `seconds` is how long to wait, where the service said."""

    def __init__(self, cause: str, seconds: float | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds


class ClosedError(Exception):
    """The community cannot be searched."""


def credential(name: str, how_to_get: str) -> str:
    value = os.environ.get(name, "").strip()
    if not value:
        raise FolkgraphError(f"{name} is not set: {how_to_get}")
    if not (value.isascii() and value.isprintable()):  # an HTTP library would quote it in its error
        raise FolkgraphError(f"{name} holds characters that no credential has; copy it again")
    return value


def header_number(headers: Mapping[str, str], name: str) -> float | None:
    value = headers.get(name, "")
    return float(value) if value.replace(".", "", 1).isdecimal() else None
