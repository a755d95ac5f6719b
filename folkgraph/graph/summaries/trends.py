"""What rises and falls: each finding's voices against the posts read, month by month."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from folkgraph.analysis.intervals import Interval, wilson
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.memory import Memory
from folkgraph.graph.query.reader import Graph
from folkgraph.schema.errors import FolkgraphError, unknown

if TYPE_CHECKING:  # every GraphQL query imports this module, and few need DuckDB
    from folkgraph.graph.summaries.findings import Findings

Direction = Literal["rising", "falling"]

# Every list and finding under one filter of posts shares a fit. By `Findings.version`.
_FITTED = Memory[dict[str, tuple[float, ...]]](8)

#: However often a voice speaks, it weighs 1 in all: a share in each month and community where it is heard.
_CELLS = """
    CREATE TABLE read AS
    SELECT community, month, posts, dense_rank() OVER (ORDER BY community) - 1 AS row,
        datediff('month', min(month) OVER (), month) AS step
    FROM {census} WHERE month IS NOT NULL;

    CREATE TABLE cells AS
    WITH heard AS (
        SELECT DISTINCT finding, sayer, row, step FROM testimony t
        JOIN read ON read.community IS NOT DISTINCT FROM t.community
            AND month = date_trunc('month', t.created)
        WHERE role = 'for' AND finding IN (SELECT id FROM {findings} WHERE voices >= {fewest})
    )
    SELECT finding, dense_rank() OVER (ORDER BY finding) - 1 AS series, row, step,
        sum(share::{exact})::DOUBLE AS voices
    FROM (SELECT *, 1 / count(*) OVER (PARTITION BY finding, sayer) AS share FROM heard)
    GROUP BY finding, row, step ORDER BY series, row, step
"""
#: `expected` is how many voices a period would have if each community kept its own rate throughout.
_COURSES = """
    WITH said AS (
        SELECT finding, sayer, community, strftime(created, $period) AS period FROM testimony
        WHERE role = 'for' AND created IS NOT NULL AND finding IN (SELECT unnest($ids))
    ),
    read AS (
        SELECT community, strftime(month, $period) AS period, sum(posts) AS posts FROM {census}
        WHERE month IS NOT NULL GROUP BY ALL
    ),
    levels AS (
        SELECT finding, community, count(DISTINCT (sayer, period)) AS voices FROM said GROUP BY ALL
    ),
    expectations AS (
        SELECT finding, period, sum(voices * share ORDER BY voices * share) AS expected FROM levels
        JOIN (SELECT *, posts / sum(posts) OVER (PARTITION BY community) AS share FROM read) shares
            ON shares.community IS NOT DISTINCT FROM levels.community
        GROUP BY ALL
    ),
    periods AS (
        SELECT unnest($ids) AS finding, period, sum(posts)::INT64 AS scanned FROM read GROUP BY period
    )
    SELECT finding, period, coalesce(voices, 0), scanned, coalesce(voices, 0) / nullif(expected, 0)
        * 1000 * sum(expected ORDER BY period) OVER whole / sum(scanned) OVER whole
    FROM (SELECT finding, period, count(DISTINCT sayer) AS voices FROM said GROUP BY ALL)
    FULL JOIN periods USING (finding, period) LEFT JOIN expectations USING (finding, period)
    WINDOW whole AS (PARTITION BY finding) ORDER BY period
"""
_NO_CENSUS = "(SELECT NULL::STRING AS community, NULL::DATE AS month, 0 AS posts)"


class UncountedError(FolkgraphError):
    """The posts read cannot be counted under a filter."""


@dataclass(frozen=True)
class Trend:
    id: str  # of the finding
    text: str
    entity: str
    trait: str
    change: float  # the ratio of a year's rate to the last
    interval: Interval
    q: float
    voices: int  # that it rests on


@dataclass(frozen=True)
class Period:
    period: str
    voices: int
    scanned: int | None
    adjusted: float | None  # per thousand

    @property
    def per_thousand(self) -> float | None:
        return 1000 * self.voices / self.scanned if self.scanned else None

    @property
    def interval(self) -> tuple[float | None, ...]:
        if not self.scanned:
            return None, None
        return tuple(1000 * end for end in wilson(min(self.voices, self.scanned), self.scanned))


def list_trends(graph: Graph, where: Where | None, direction: Direction | None = None) -> list[Trend]:
    """The findings that pass a filter on findings and can be tested, the surest change first."""
    if direction not in (None, *get_args(Direction)):
        raise unknown("direction", str(direction), get_args(Direction))
    if graph.snapshot.version is None:
        return []
    import pyarrow as pa

    from folkgraph.graph.summaries.findings import open_findings

    with open_findings(graph, where) as findings:
        fitted = _fitted(findings)
        findings.db.register("tested", pa.table({"id": pa.array(fitted, pa.string())}))
        tested = f"SELECT id, text, entity, trait FROM {findings.described} SEMI JOIN tested USING (id)"
        named = {row["id"]: row for row in findings.rows(tested)}
    return [
        Trend(**named[id], change=change, interval=(low, high), q=q, voices=round(voices))
        for id, (change, low, high, q, voices) in fitted.items()
        if id in named and direction in (None, "rising" if change > 1 else "falling")
    ]


def courses(
    graph: Graph, where: Where | None, by: Literal["month", "year"], ids: list[str]
) -> dict[str, list[Period]]:
    """For each finding, the periods in which it was said or posts were read, oldest first."""
    found = defaultdict(list)
    from folkgraph.graph.summaries.findings import open_findings

    with open_findings(graph, where) as findings:
        parameters = {"ids": ids, "period": "%Y" if by == "year" else "%Y-%m"}
        rows = findings.db.execute(_COURSES.format(census=findings.census or _NO_CENSUS), parameters)
        for finding, *period in rows.fetchall():
            found[finding].append(Period(*period))
    return found


def _fitted(findings: "Findings") -> dict[str, tuple[float, ...]]:
    """All findings are tested together, so that a q-value does not depend on which of them are listed."""
    if not findings.census:
        raise UncountedError(
            "a trend needs the posts read, which are counted only by community and by whole months: "
            "leave out the other filters on posts"
        )
    return _FITTED.recall(findings.version, lambda: _fit(findings))


def _fit(findings: "Findings") -> dict[str, tuple[float, ...]]:
    import numpy as np
    from scipy.sparse import csr_array  # slow to import

    from folkgraph.analysis.trends import FEWEST_VOICES, Voices, fit_trends
    from folkgraph.graph.query.in_sql import EXACT

    db = findings.db
    tables = {"census": findings.census, "findings": findings.table("Finding")}
    db.execute(_CELLS.format(**tables, fewest=FEWEST_VOICES, exact=EXACT))
    ids = [id for (id,) in db.execute("SELECT DISTINCT finding FROM cells ORDER BY finding").fetchall()]
    if not ids:
        return {}
    posts, *places = db.execute("SELECT posts::DOUBLE, row, step FROM read").fetchnumpy().values()
    said = Voices(*db.execute("SELECT * EXCLUDE finding FROM cells").fetchnumpy().values())
    fit = fit_trends(said, csr_array((posts, places)))
    rows = np.column_stack([fit.change, fit.low, fit.high, fit.q, fit.voices])
    order = np.argsort(fit.p, kind="stable")
    return dict(
        zip(map(ids.__getitem__, fit.series[order].tolist()), map(tuple, rows[order].tolist()), strict=True)
    )
