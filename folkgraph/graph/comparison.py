"""The terms that set two sets of statements apart: of two entities, two communities or two periods."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from folkgraph.graph.filters import Parameters, Where, condition
from folkgraph.graph.reader import Graph
from folkgraph.graph.terms import define_terms


@dataclass(frozen=True, slots=True)
class TermContrast:
    term: str
    count_a: int
    count_b: int
    z: float  # above 0 where the first side uses it more


class Side:
    """The statements that pass a filter. Like an entity's associations, it counts each one's own words."""

    def __init__(self, graph: Graph, where: Where) -> None:
        parameters: Parameters = {}
        passes = condition("Statement", "s", where, parameters)
        self._wordings = graph.query(
            f"MATCH (s:Statement)-[:SUPPORTS]->(c:Claim) WHERE {passes} "
            "RETURN c.id AS claim, s.predicate AS predicate, s.object AS object, count(*) AS uses",
            parameters,
        )
        self.statements: int = sum(wording["uses"] for wording in self._wordings)

    def counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for wording, terms in zip(self._wordings, self._terms, strict=True):
            for term in terms:
                counts[term] += wording["uses"]
        return counts

    def claims(self, term: str) -> list[str]:
        """The ids of the claims behind a term, those with most statements that use it first."""
        uses: Counter[str] = Counter()
        for wording, terms in zip(self._wordings, self._terms, strict=True):
            if term in terms:
                uses[wording["claim"]] += wording["uses"]
        return sorted(uses, key=lambda claim: (-uses[claim], claim))

    @cached_property
    def _terms(self) -> list[list[str]]:
        import duckdb

        # One JSON text crosses into DuckDB many times faster than a list does.
        pairs = json.dumps([[wording["predicate"], wording["object"]] for wording in self._wordings])
        with duckdb.connect() as db:
            define_terms(db)
            split = "SELECT terms(pair[1], pair[2]) FROM unnest(?::JSON::VARCHAR[][]) AS wordings(pair)"
            return [terms for (terms,) in db.execute(split, [pairs]).fetchall()]


def contrast(a: Side, b: Side) -> list[TermContrast]:
    """Every term of either side with its log-odds z-score, the most distinctive first."""
    import numpy as np

    from folkgraph.analysis.associations import log_odds_z

    here, there = a.counts(), b.counts()
    if not (here and there):
        return []
    terms = sorted(here.keys() | there.keys())
    scores = log_odds_z(np.array([[side[term] for term in terms] for side in (here, there)], dtype=float))[0]
    rows = [
        TermContrast(term, here[term], there[term], z) for term, z in zip(terms, scores.tolist(), strict=True)
    ]
    return sorted(rows, key=lambda row: -abs(row.z))
