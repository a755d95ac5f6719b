"""Findings under a filter, and the testimony behind them.

A finding's voices span its claims, and no store knows which claims share a voice. So whatever is counted
under a filter is counted in DuckDB, from `testimony.parquet` beside the graph's tables.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property
from typing import Any

import pyarrow as pa

from folkgraph.graph.build.findings import count_findings
from folkgraph.graph.query.filters import Where, utc
from folkgraph.graph.query.listings import Listing
from folkgraph.graph.query.memory import Memory
from folkgraph.graph.query.narrowing import conditions_of, split_finding_filter, tests_of, undated_instead
from folkgraph.graph.query.node_types import PROPERTIES
from folkgraph.graph.query.reader import Graph
from folkgraph.graph.query.scans import Scan
from folkgraph.graph.query.tables import Tables, open_tables
from folkgraph.schema.errors import FolkgraphError

# A page asks for several lists under one filter. By the SQL of the testimony, and when that was written.
_COUNTED = Memory[pa.Table](8)

#: What no filter on posts changes about a finding.
_DESCRIBING = ("id", "entity", "kind", "trait", "facet", "holds", "text", "about", "of_trait", "claims")


class Findings(Tables):
    """With the view `testimony`, under a filter's tests of posts and subgroups."""

    def __init__(self, tables: Tables, where: Where | None) -> None:
        super().__init__(tables.db, tables.graph, tables.folder)
        self._own, narrowing = split_finding_filter(where)
        of_groups = [part for part in conditions_of(narrowing) if "groups" in dict(tests_of(part))]
        if any(name != "groups" for name, _ in tests_of({"AND": of_groups})):
            raise FolkgraphError("OR and NOT cannot mix `groups` with filters on posts")
        self._of_posts = {"AND": [part for part in conditions_of(narrowing) if part not in of_groups]}
        self._subgroup = self.condition("Statement", "t", {"AND": of_groups})
        self._heard = (
            f"(FROM {self.table('testimony')} t WHERE {self.condition('Post', 't', self._of_posts)})"
        )
        self._is_narrowed = bool(narrowing)
        self.db.execute(f"CREATE VIEW testimony AS FROM {self._heard} t WHERE {self._subgroup}")

    @cached_property
    def chosen(self) -> str:
        """The name of a view of the findings that pass the filter, with their counts under it."""
        counted = self.table("Finding")
        if self._is_narrowed:
            self.db.register(counted := "counted_findings", _COUNTED.recall(self.version, self._count))
        self.db.execute(
            f"CREATE VIEW chosen AS FROM {counted} n WHERE {self.condition('Finding', 'n', self._own)}"
        )
        return "chosen"

    @property
    def described(self) -> str:
        """The same, for work that needs no counts. It may hold findings with no voice under the filter."""
        is_about_counts = any(name not in _DESCRIBING for name, _ in tests_of(self._own))
        return self.chosen if is_about_counts else self.passing("Finding", self._own)

    @cached_property
    def census(self) -> str | None:
        """The posts scanned under the filter. They are known by community and month, and under no other."""
        for name, tests in tests_of(self._of_posts):
            if name != "community" and not (name == "created" and all(map(_keeps_months, tests.items()))):
                return None
        census = f"(SELECT *, month::TIMESTAMP AS created FROM {self.table('census')}) t"
        return f"(FROM {census} WHERE {self.condition('Post', 't', self._of_posts)})"

    @property
    def version(self) -> tuple[str, str, int]:
        """Stands for the testimony, in what is remembered of it."""
        return self._heard, self._subgroup, (self.folder / "testimony.parquet").stat().st_mtime_ns

    def _count(self) -> pa.Table:
        scanned = None
        if self.census:
            scanned = self.rows(f"SELECT sum(posts)::INT64 AS posts FROM {self.census}")[0]["posts"] or 0
        return count_findings(self.db, self.table("Finding"), self._heard, scanned, self._subgroup)


@contextmanager
def open_findings(graph: Graph, where: Where | None) -> Iterator[Findings]:
    with open_tables(graph) as tables:
        yield Findings(tables, where)


def chosen_findings(graph: Graph, where: Where | None) -> pa.Table:
    with open_findings(graph, where) as findings:
        return findings.db.table(findings.chosen).to_arrow_table()


def undated_finding_posts(graph: Graph, where: Where | None) -> int:
    """The posts that assert a finding, and that a filter leaves out only because they have no date."""
    if (undated := undated_instead(where)) == where or not graph.snapshot.version:
        return 0
    with open_findings(graph, undated) as findings:
        said = f"role = 'for' AND created IS NULL AND finding IN (SELECT id FROM {findings.chosen})"
        return int(
            findings.rows(f"SELECT count(DISTINCT id) AS posts FROM testimony WHERE {said}")[0]["posts"]
        )


class NarrowedFindings(Scan):
    """Lists of findings whose filter names posts. No store has their counts."""

    def columns(self, listing: Listing) -> str:
        return ", ".join(PROPERTIES["Finding"])

    @contextmanager
    def passing(self, kind: str, where: Where | None) -> Iterator[tuple[Tables, str]]:
        with open_findings(self.graph, where) as findings:
            yield findings, findings.chosen


def _keeps_months(test: tuple[str, Any]) -> bool:
    """Whether a test of a time divides no month."""
    operator, time = test
    if time is None or operator == "isNull":
        return True
    if operator not in ("gte", "lt", "lte", "gt"):
        return False
    edge = utc(time)
    if operator in ("lte", "gt") and edge.year < 9999:  # the month's last second
        edge = edge.replace(microsecond=0) + timedelta(seconds=1)
    return edge == edge.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
