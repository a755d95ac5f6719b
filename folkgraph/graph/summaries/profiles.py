"""What is claimed about each entity, in sum: the shares of sentiment and the verbs."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from folkgraph.analysis.intervals import wilson
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.narrowing import statement_filter
from folkgraph.graph.query.reader import Graph
from folkgraph.schema.records import SENTIMENTS


@dataclass(frozen=True, slots=True)
class Share:
    sentiment: str
    count: int
    share: float | None = None
    low: float | None = None
    high: float | None = None


def sentiment_shares(graph: Graph, where: Where | None, entities: list[str]) -> dict[str, list[Share]]:
    """StereoKG's figure 2, with 95% intervals. Each claim counts once, whatever its support."""
    counts: dict[str, Counter[str]] = {entity: Counter() for entity in entities}
    if where:
        for row in _grouped(graph, where, entities, "sentiment"):
            counts[row["entity"]][row["sentiment"]] = row["claim_count"]
    else:
        for entity in graph.nodes("Entity", entities):
            counts[entity["id"]].update({name: entity[f"{name}_count"] for name in SENTIMENTS})
    return {
        entity: [_share(name, of[name], of.total()) for name in SENTIMENTS] for entity, of in counts.items()
    }


def predicates(graph: Graph, where: Where | None, entities: list[str]) -> dict[str, list[dict[str, Any]]]:
    """Each entity's verbs, those with the most claims first."""
    verbs: dict[str, list[dict[str, Any]]] = {entity: [] for entity in entities}
    for row in _grouped(graph, where, entities, "lemma"):
        verbs[row["entity"]].append(row)
    return verbs


def _share(sentiment: str, count: int, total: int) -> Share:
    return Share(sentiment, count, count / total, *wilson(count, total)) if total else Share(sentiment, 0)


def _grouped(graph: Graph, where: Where | None, entities: list[str], by: str) -> list[dict[str, Any]]:
    from folkgraph.graph.query.tables import open_tables  # most requests need no DuckDB

    with open_tables(graph) as tables:
        claims = f"(FROM {tables.passing('Claim', where)} WHERE entity IN {tables.value(entities)})"
        support = "support"
        if statement_filter(where):
            claims, support = tables.with_counts(claims, where), "matching_support"
        return tables.rows(f"""
            SELECT entity, {by}, count(*) AS claim_count, sum({support}) AS support FROM {claims}
            GROUP BY entity, {by} ORDER BY claim_count DESC, {by}
        """)
