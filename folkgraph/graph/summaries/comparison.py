"""The terms that set two sets of statements apart: of two entities, two communities or two periods."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from folkgraph.graph.build.terms import define_terms
from folkgraph.graph.query.filters import Parameters, Where, all_of, bind, condition, stored_value
from folkgraph.graph.query.listings import is_one_test
from folkgraph.graph.query.reader import Graph

_WORDING = "s.predicate, s.object, count(*)"


@dataclass(frozen=True, slots=True)
class TermContrast:
    term: str
    count_a: int
    count_b: int
    z: float  # above 0 where the first side uses it more


class Side:
    """The statements that pass a filter. Like an entity's associations, it counts each one's own words."""

    def __init__(self, graph: Graph, where: Where) -> None:
        self._graph, self._where = graph, where

    @property
    def statements(self) -> int:
        return self._graph.count("Statement", self._where)

    @cached_property
    def counts(self) -> Counter[str]:
        if is_one_test(self._where) and (entity := (self._where.get("entity") or {}).get("eq")):
            published = "MATCH (e:Entity {id: $id})-[a:ASSOCIATED_WITH]->(t:Term)"
            rows = self._graph.query(
                f"{published} RETURN t.text AS term, a.count AS uses", {"id": stored_value("entity", entity)}
            )
            return Counter({row["term"]: row["uses"] for row in rows})
        parameters: Parameters = {}
        passes = condition("Statement", "s", self._where, parameters)
        wordings = self._graph.query(f"MATCH (s:Statement) WHERE {passes} RETURN {_WORDING}", parameters)
        return _count(
            wordings, "SELECT term, sum(uses) FROM wordings, unnest(terms) AS _(term) GROUP BY term"
        )

    def claims(self, term: str) -> list[str]:
        """The ids of the claims behind a term, those with most statements that use it first."""
        parameters: Parameters = {}
        # The store need only pass on the statements that hold the term's longest run of plain letters.
        letters = max(re.findall("[a-z0-9]+", term), key=len, default=None)
        words = "toLower(s.predicate + ' ' + s.object)"
        holds = f"{words} CONTAINS {bind(parameters, letters)}" if letters else "true"
        passes = all_of([holds, condition("Statement", "s", self._where, parameters)])
        wordings = self._graph.query(
            f"MATCH (s:Statement) WHERE {passes} OPTIONAL MATCH (s)-[:SUPPORTS]->(c:Claim) "
            f"RETURN {_WORDING}, c.id",
            parameters,
        )
        uses = _count(wordings, "SELECT claim, sum(uses) FROM wordings WHERE ? IN terms GROUP BY claim", term)
        return sorted(filter(None, uses), key=lambda claim: (-uses[claim], claim))


def contrast(a: Side, b: Side) -> list[TermContrast]:
    """Every term of either side with its log-odds z-score, the most distinctive first."""
    import numpy as np

    from folkgraph.analysis.associations import log_odds_z

    here, there = a.counts, b.counts
    if not (here and there):
        return []
    terms = sorted(here.keys() | there.keys())
    scores = log_odds_z(np.array([[side[term] for term in terms] for side in (here, there)], dtype=float))[0]
    rows = [
        TermContrast(term, here[term], there[term], z) for term, z in zip(terms, scores.tolist(), strict=True)
    ]
    return sorted(rows, key=lambda row: -abs(row.z))


def _count(wordings: list[dict[str, Any]], select: str, *values: str) -> Counter[str]:
    """Run SQL for keys and counts over `wordings`, whose columns are claim, terms and uses."""
    import duckdb

    # One JSON text crosses into DuckDB many times faster than a list does.
    rows = json.dumps([[*wording.values()] for wording in wordings])
    table = """SELECT row[4] AS claim, terms(row[1], row[2]) AS terms, row[3]::INT64 AS uses
        FROM unnest(?::JSON::STRING[][]) AS _(row)"""
    with duckdb.connect() as db:
        define_terms(db)
        return Counter(dict(db.execute(f"WITH wordings AS ({table}) {select}", [rows, *values]).fetchall()))
