"""What is claimed about each entity, in sum: the shares of sentiment and the verbs."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from folkgraph.analysis.intervals import wilson
from folkgraph.graph.query.filters import Parameters, Where
from folkgraph.graph.query.listings import counted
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
    parameters: Parameters = {}
    passes = graph.condition("Claim", "n", {"entity": {"in": entities}, "AND": [where or {}]}, parameters)
    narrowed = statement_filter(where)
    counts = counted(graph.names, where, parameters, "n") if narrowed else ""
    return graph.query(
        f"MATCH (n:Claim) WHERE {passes} {counts} RETURN n.entity AS entity, n.{by} AS {by}, "
        f"count(*) AS claim_count, sum({'matching_support' if narrowed else 'n.support'}) AS support "
        f"ORDER BY claim_count DESC, {by}",
        parameters,
    )
