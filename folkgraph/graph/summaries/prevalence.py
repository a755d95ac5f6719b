"""Support as a rate: the posts that make a claim, per thousand posts scanned.

A raw count mostly measures how much of a community or a year was ingested. The graph holds only the posts
that make a claim, so the number scanned comes from the census that is published beside it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.narrowing import statement_filter
from folkgraph.graph.query.periods import period
from folkgraph.graph.query.reader import Graph
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.workspace import Workspace


class Cell(NamedTuple):
    """A number of distinct posts. A post has one community and one month, so cells can be added."""

    community: str | None
    month: str | None  # such as 2016-03
    posts: int


Grouping = Literal["all", "community", "year", "month"]

_GROUP_NAMES: dict[Grouping, Callable[[Cell], str | None]] = {
    "all": lambda _: "all",
    "community": lambda cell: cell.community,
    "year": lambda cell: cell.month and cell.month[:4],
    "month": lambda cell: cell.month,
}


@dataclass(frozen=True, slots=True)
class Rate:
    name: str
    support: int
    scanned: int

    @property
    def per_thousand(self) -> float | None:
        return 1000 * self.support / self.scanned if self.scanned else None


class Scope:
    """One community or all, over a span of months, with the posts that were scanned there."""

    def __init__(
        self, ws: Workspace, community: str | None = None, since: str | None = None, until: str | None = None
    ) -> None:
        self._community = (community or "").lower()
        self._first, self._end = _month(since, 0) if since else "", _month(until, 1) if until else "~"
        self._undated_too = not (since or until)
        self._census = _census(ws)
        self._scanned: dict[Grouping, Counter[str | None]] = {}

    def rates(self, posts: Iterable[Cell], by: Grouping, said_only: bool = False) -> list[Rate]:
        """For each group in which something was scanned or said, in the order of their names."""
        if by not in self._scanned:
            self._scanned[by] = self._sums(self._census, by)
        support, scanned = self._sums(posts, by), self._scanned[by]
        names = support.keys() if said_only else {*support, *scanned}
        return [Rate(name, support[name], scanned[name]) for name in sorted(filter(None, names))]

    def total(self, posts: Iterable[Cell]) -> Rate:
        return next(iter(self.rates(posts, "all")), Rate("all", 0, 0))

    def by_community(self, posts: Iterable[Cell]) -> list[Rate]:
        """The communities where something was said, by support."""
        rates = self.rates(posts, "community", said_only=True)
        return sorted(rates, key=lambda rate: -rate.support)

    def _sums(self, cells: Iterable[Cell], by: Grouping) -> Counter[str | None]:
        sums = Counter[str | None]()
        for cell in filter(self._holds, cells):
            sums[_GROUP_NAMES[by](cell)] += cell.posts
        return sums

    def _holds(self, cell: Cell) -> bool:
        in_time = self._first <= cell.month < self._end if cell.month else self._undated_too
        return in_time and self._community in ("", (cell.community or "").lower())


def count_posts(graph: Graph, where: Where | None) -> list[Cell]:
    """The posts that make a claim that passes the filter, and meet what it asks of posts."""
    if where:
        return _count(graph, "''", where, [""])[""]
    cells = "RETURN p.community AS community, p.month AS month, count(*) AS posts"
    return [Cell(**row) for row in graph.query(f"MATCH (p:Post) WHERE p.statement_count > 0 {cells}")]


def count_posts_of(graph: Graph, kind: str, where: Where | None, ids: list[str]) -> dict[str, list[Cell]]:
    """The same for each of some claims or entities."""
    return _count(graph, "c.entity" if kind == "Entity" else "c.id", where, ids)


def _count(graph: Graph, parent: str, where: Where | None, ids: list[str]) -> dict[str, list[Cell]]:
    """For each id, the posts of the claims `c` for which the SQL `parent` gives that id."""
    from folkgraph.graph.query.tables import open_tables  # most requests need no DuckDB

    cells: dict[str, list[Cell]] = defaultdict(list)
    if not graph.snapshot.version:
        return cells
    with open_tables(graph) as tables:
        counts = tables.db.execute(f"""
            SELECT {parent}, community, month, count(DISTINCT p.id) FROM {tables.passing("Claim", where)} c
            JOIN {tables.table("SUPPORTS")} made ON made.target = c.id
            JOIN {tables.passing("Statement", statement_filter(where))} s ON s.id = made.source
            JOIN {tables.table("Post")} p ON p.id = s.post
            WHERE {parent} IN {tables.value(ids)} GROUP BY ALL
        """)
        for id, *cell in counts.fetchall():
            cells[id].append(Cell(*cell))
    return cells


def _census(ws: Workspace) -> Sequence[Cell]:
    folder = ws.graph_folder()
    # Scanning more posts changes the census even where it leaves the graph, and so its folder, as it was.
    return _read_census(file := folder / "census.parquet", file.stat().st_mtime_ns) if folder else ()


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
