"""How warm, competent and harmful some statements make their groups seem."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from folkgraph.analysis.intervals import difference_interval
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.in_sql import EXACT
from folkgraph.graph.query.reader import Graph
from folkgraph.graph.query.tables import open_tables
from folkgraph.schema.graph import MEASURES


@dataclass(frozen=True, slots=True)
class ScoreContrast:
    measure: str
    mean_a: float
    mean_b: float
    difference: float
    low: float
    high: float


def scored_voices(table: Callable[[str], str], chosen: str, by: str = "sayer") -> str:
    """SQL for each voice's mean over its distinct claims on people and culture, as an entity's are counted.

    `table` gives the SQL for a table of the graph, and `chosen` is a condition on the statement `s`.
    """
    means = ", ".join(f"avg({name}::{EXACT}) AS {name}" for name in MEASURES)
    return f"""
        SELECT {by}, {means} FROM (
            SELECT DISTINCT made.target AS id, coalesce(sayer, s.id) AS sayer
            FROM (FROM {table("Statement")} s WHERE {chosen}) s
            JOIN {table("SUPPORTS")} made ON made.source = s.id
            LEFT JOIN {table("same_voice")} later ON later.id = s.id
        ) JOIN {table("Claim")} USING (id)
        WHERE scope IS DISTINCT FROM 'state' AND warmth IS NOT NULL GROUP BY ALL"""


def contrast_scores(graph: Graph, a: Where, b: Where) -> list[ScoreContrast]:
    """Two sets of statements on each measure; nothing unless each has two voices."""
    if not graph.snapshot.version:
        return []
    with open_tables(graph) as tables:
        first, second = (
            tables.db.sql(scored_voices(tables.table, tables.condition("Statement", "s", where))).fetchnumpy()
            for where in (a, b)
        )
    if min(len(first["sayer"]), len(second["sayer"])) < 2:
        return []
    contrasts = []
    for name in MEASURES:
        scores_a, scores_b = np.sort(first[name]), np.sort(second[name])  # DuckDB's order varies
        mean_a, mean_b = float(scores_a.mean()), float(scores_b.mean())
        interval = difference_interval(scores_a, scores_b)
        contrasts.append(ScoreContrast(name, mean_a, mean_b, mean_a - mean_b, *interval))
    return contrasts
