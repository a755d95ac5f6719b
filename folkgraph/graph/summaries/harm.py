"""How harmful a term or a side of a trait is. No model scores those, so they take after what uses them."""

from statistics import fmean

from folkgraph.graph.query.memory import Memory
from folkgraph.graph.query.reader import Graph

# By the graph's version: the owner's, and the visitors'.
_OF_TERMS = Memory[dict[str, float | None]](2)


def of_side(graph: Graph, trait: str, holds: bool) -> float | None:
    findings = f"MATCH (f:Finding) WHERE f.holds = {str(holds).lower()}"
    harms = graph.remembered(f"{findings} RETURN f.trait AS key, collect(f.harm) AS value").get(trait)
    return fmean(harms) if harms else None  # a store's own mean depends on the order of its rows


def of_term(graph: Graph, term: str) -> float | None:
    return _OF_TERMS.recall(graph.snapshot.version, lambda: _of_terms(graph)).get(term)


def _of_terms(graph: Graph) -> dict[str, float | None]:
    """The upper quartile, since denials and long claims would dilute a mean."""
    from folkgraph.graph.query.tables import open_tables  # most requests need no DuckDB

    with open_tables(graph) as tables:
        quartiles = tables.db.execute(f"""
            SELECT term, quantile_cont(harm, 0.75) FROM (
                SELECT unnest(terms) AS term, harm FROM {tables.table("Statement")} s
                JOIN {tables.table("SUPPORTS")} ON source = s.id
                JOIN {tables.table("Claim")} c ON c.id = target
            ) GROUP BY term
        """)
        return dict(quartiles.fetchall())
