"""Lists that take going through a whole table, which DuckDB does many times faster than either store."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from folkgraph.graph.query.filters import Parameters, Where
from folkgraph.graph.query.listings import Listing
from folkgraph.graph.query.node_types import Link
from folkgraph.graph.query.ordering import beyond, order_by
from folkgraph.graph.query.reader import Batch, Graph, Row
from folkgraph.graph.query.substrings import few_candidates
from folkgraph.graph.query.tables import Tables, open_tables

_FEW_ROWS = 2000


class Scan:
    """Answers as `Graph` does."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def few_candidates(self, kind: str, where: Where | None) -> list[str] | None:
        """Some ids that hold all which pass, if there is a quicker way to them than a scan."""
        return few_candidates(self.graph, where) if kind == "Claim" and where else None

    def ids(self, kind: str, where: Where | None) -> list[str]:
        with self.passing(kind, where) as (tables, nodes):
            return [id for (id,) in tables.db.execute(f"SELECT id FROM {nodes} ORDER BY id").fetchall()]

    def count(self, kind: str, where: Where | None) -> int:
        with self.passing(kind, where) as (tables, nodes):
            return int(tables.rows(f"SELECT count(*) AS total FROM {nodes}")[0]["total"])

    def count_neighbours(self, link: Link, where: Where | None, ids: list[str]) -> dict[str, int]:
        with self.passing(link.target, where) as (tables, nodes):
            sql = f"SELECT parent, count(*) FROM {_with_parents(tables, nodes, link, ids)} GROUP BY parent"
            return dict(tables.db.execute(sql).fetchall())

    def find(self, listing: Listing) -> list[Row]:
        return list(map(Batch(self.graph, listing.kind, listing.where).add, self.pages(listing, None, [])))

    def neighbours(self, link: Link, listing: Listing, ids: list[str]) -> dict[str, list[Row]]:
        batch = Batch(self.graph, listing.kind, listing.where)
        pages: dict[str, list[Row]] = {}
        for row in self.pages(listing, link, ids):
            pages.setdefault(row["parent"], []).append(batch.add(row))
        return pages

    def pages(self, listing: Listing, link: Link | None, ids: list[str]) -> list[dict[str, Any]]:
        """The rows of one list or, with a link, those of each id's, with that id as their `parent`."""
        parameters: Parameters = {}
        later = beyond(listing.kind, "n", listing.order, listing.after, parameters)
        order, limit = order_by(listing.order), listing.limit
        cut = f"ORDER BY {order} LIMIT {limit:d}"
        if len(ids) > 1:
            place = f"row_number() OVER (PARTITION BY parent ORDER BY {order})"
            cut = f"QUALIFY {place} <= {limit:d} ORDER BY {order}"
        columns = self.columns(listing) + ", parent" * bool(link)
        with self.passing(listing.kind, listing.where) as (tables, nodes):
            if link:
                nodes = _with_parents(tables, nodes, link, ids)
            if listing.is_counted:
                nodes = tables.with_counts(nodes, listing.where)
            return tables.rows(f"SELECT {columns} FROM {nodes} n WHERE {later} {cut}", parameters)

    def columns(self, listing: Listing) -> str:
        """The store gives a few rows their other properties faster than DuckDB can unpack the columns."""
        return ", ".join(listing.columns if listing.limit > _FEW_ROWS else dict(listing.order))

    @contextmanager
    def passing(self, kind: str, where: Where | None) -> Iterator[tuple[Tables, str]]:
        with open_tables(self.graph) as tables:
            yield tables, tables.passing(kind, where)


def _with_parents(tables: Tables, nodes: str, link: Link, ids: list[str]) -> str:
    if key := link.key:
        return f"(SELECT *, {key} AS parent FROM {nodes} WHERE {key} IN {tables.value(ids)})"
    near, far = link.ends
    return f"""(SELECT n.*, link.{near} AS parent FROM {nodes} n
        JOIN {tables.table(link.relationship.name)} link ON link.{far} = n.id
        WHERE link.{near} IN {tables.value(ids)})"""
