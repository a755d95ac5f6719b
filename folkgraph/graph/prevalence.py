"""Support as a rate: the posts that make a claim, per thousand posts scanned.

A raw count mostly measures how much of a community or a year was ingested. The graph holds only the posts
that make a claim, so the number scanned comes from the census that is published beside it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from folkgraph.graph.filters import Parameters, Where, condition
from folkgraph.graph.periods import period
from folkgraph.graph.reader import Graph
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.workspace import Workspace


class Cell(NamedTuple):
    """A number of distinct posts. A post has one community and one month, so cells can be added."""

    community: str | None
    month: str | None  # such as 2016-03
    posts: int


@dataclass(frozen=True, slots=True)
class Rate:
    name: str
    support: int
    scanned: int

    @property
    def per_thousand(self) -> float | None:
        return 1000 * self.support / self.scanned if self.scanned else None


class Tally:
    """Posts that make some claims, and posts scanned, within one community and span of months."""

    def __init__(
        self,
        posts: Iterable[Cell],
        scanned: Iterable[Cell],
        community: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> None:
        first, end = _month(since, 0) if since else "", _month(until, 1) if until else "~"

        def within(cell: Cell) -> bool:
            in_time = first <= cell.month < end if cell.month else not (since or until)
            return in_time and (not community or (cell.community or "").lower() == community.lower())

        self._posts, self._scanned = list(filter(within, posts)), list(filter(within, scanned))

    def total(self) -> Rate:
        return Rate("", sum(cell.posts for cell in self._posts), sum(cell.posts for cell in self._scanned))

    def by_period(self, length: int) -> list[Rate]:
        """Periods are named by the first `length` characters of their months."""
        return self._by(lambda cell: cell.month and cell.month[:length])

    def by_community(self) -> list[Rate]:
        rates = [rate for rate in self._by(lambda cell: cell.community) if rate.support]
        return sorted(rates, key=lambda rate: -rate.support)

    def _by(self, key: Callable[[Cell], str | None]) -> list[Rate]:
        support, scanned = Counter[str | None](), Counter[str | None]()
        for counts, cells in (support, self._posts), (scanned, self._scanned):
            for cell in cells:
                counts[key(cell)] += cell.posts
        return [
            Rate(name, support[name], scanned[name]) for name in sorted(filter(None, {*support, *scanned}))
        ]


def census(ws: Workspace) -> Sequence[Cell]:
    folder = ws.graph_folder()
    # Scanning more posts changes the census even where it leaves the graph, and so its folder, as it was.
    return _read_census(file := folder / "census.parquet", file.stat().st_mtime_ns) if folder else ()


def count_posts(graph: Graph, where: Where | None) -> list[Cell]:
    """The posts that make a claim that passes the filter."""
    return _count(graph, "MATCH (c:Claim)", "''", where, {})[""]


def count_posts_of(graph: Graph, kind: str, where: Where | None, ids: list[str]) -> dict[str, list[Cell]]:
    """The same for each of some claims or entities."""
    claims = "(c:Claim {id: i}) OPTIONAL MATCH (c)"
    if kind == "Entity":
        claims = "(e:Entity {id: i}) OPTIONAL MATCH (e)<-[:ABOUT]-(c:Claim)"
    return _count(graph, f"UNWIND $ids AS i MATCH {claims}", "i", where, {"ids": ids})


def _count(
    graph: Graph, claims: str, key: str, where: Where | None, parameters: Parameters
) -> dict[str, list[Cell]]:
    rows = graph.query(
        f"{claims}<-[:SUPPORTS]-(s:Statement) WHERE {condition('Claim', 'c', where, parameters)} "
        "OPTIONAL MATCH (s)-[:FOUND_IN]->(p:Post) "
        f"RETURN {key} AS parent, p.community AS community, p.month AS month, count(DISTINCT p.id) AS posts",
        parameters,
    )
    cells = defaultdict(list)
    for row in rows:
        cells[row["parent"]].append(Cell(row["community"], row["month"], row["posts"]))
    return cells


@lru_cache(maxsize=1)
def _read_census(file: Path, _modified: int) -> list[Cell]:
    import duckdb

    with duckdb.connect() as db:
        rows = db.read_parquet(str(file)).select("community, strftime(month, '%Y-%m'), posts").fetchall()
    return [Cell(*row) for row in rows]


def _month(text: str, end: int) -> str:
    start, following = period(text)
    if (following - start).days == 1:
        raise FolkgraphError(f"posts scanned are counted by month: give a year or a month, not {text!r}")
    return (start, following)[end].isoformat()[:7]
