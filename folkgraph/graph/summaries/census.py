"""The posts that were read. The graph holds only those that say something of a group, and counts the rest."""

from typing import Any

from folkgraph.graph.query.reader import Graph


def communities_read(graph: Graph) -> list[dict[str, Any]]:
    from folkgraph.graph.query.tables import open_tables  # most requests need no DuckDB

    if not graph.snapshot.version:
        return []
    with open_tables(graph) as tables:
        return tables.rows(f"""
            SELECT name, scanned, coalesce(support, 0) AS support, first, last FROM (
                SELECT community AS name, sum(posts)::INT64 AS scanned,
                       strftime(min(month), '%Y-%m') AS first, strftime(max(month), '%Y-%m') AS last
                FROM {tables.table("census")} GROUP BY name
            ) LEFT JOIN (
                SELECT community, count(*) AS support FROM {tables.table("Post")}
                WHERE statement_count > 0 GROUP BY community
            ) ON community IS NOT DISTINCT FROM name ORDER BY scanned DESC, name
        """)
