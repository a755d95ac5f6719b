"""Counts of posts: those that a date leaves out, and those of each platform, source and kept column."""

from dataclasses import dataclass

from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.narrowing import statement_filter, undated_instead
from folkgraph.graph.query.node_types import LINKS
from folkgraph.graph.query.reader import Graph


@dataclass(frozen=True, slots=True)
class Facet:
    name: str
    posts: int


@dataclass(frozen=True, slots=True)
class KeptColumn:
    name: str
    numeric: bool
    min: float | None
    max: float | None


def undated_posts(graph: Graph, kind: str, where: Where | None) -> int:
    """The posts that a filter on claims, statements or mentions leaves out only because they have no date."""
    undated = undated_instead(where)
    if undated == where or not graph.snapshot.version:
        return 0
    if kind == "Claim":
        kind, undated = "Statement", {"claim": undated, **(statement_filter(undated) or {})}
    from folkgraph.graph.query.tables import open_tables  # most requests need no DuckDB

    with open_tables(graph) as tables:
        posts = tables.rows(f"""
            SELECT count(DISTINCT target) AS posts FROM {tables.table(LINKS[kind]["post"].relationship.name)}
            WHERE source IN (SELECT id FROM {tables.passing(kind, undated)})
                AND target IN (SELECT id FROM {tables.table("Post")} WHERE created IS NULL)
        """)
    return int(posts[0]["posts"])


def post_facets(graph: Graph, property: str) -> list[Facet]:
    """The values of `platform` or `source`, the commonest first."""
    counts = graph.remembered(
        f"MATCH (p:Post) WHERE p.{property} IS NOT NULL "
        f"RETURN p.{property} AS key, count(*) AS value ORDER BY value DESC, key"
    )
    return [Facet(*count) for count in counts.items()]


def kept_columns(graph: Graph) -> list[KeptColumn]:
    rows = graph.query(
        "MATCH (v:ColumnValue) RETURN v.name AS name, count(v.number) AS numbers, count(*) AS cells, "
        "min(v.number) AS low, max(v.number) AS high ORDER BY name"
    )
    # A column of scores may have "n/a" in a few cells.
    return [
        KeptColumn(row["name"], 2 * row["numbers"] > row["cells"], row["low"], row["high"]) for row in rows
    ]


def column_facets(graph: Graph, column: str) -> list[Facet]:
    """A kept column's values, the commonest first."""
    rows = graph.query(
        "MATCH (p:Post)-[:HAS_VALUE]->(v:ColumnValue) WHERE v.name = $name "
        "RETURN v.value AS name, count(*) AS posts ORDER BY posts DESC, name",
        {"name": column},
    )
    return [Facet(**row) for row in rows]
