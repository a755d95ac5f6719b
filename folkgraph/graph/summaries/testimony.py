"""Who says a finding and where: its quotations, its communities, and the traits that set two sides apart."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from folkgraph.analysis.associations import MOST_TERMS, log_odds_score
from folkgraph.analysis.distinctiveness import LEAST_VOICES, excess_q
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.reader import Graph, Row
from folkgraph.graph.summaries.findings import open_findings

Role = Literal["for", "against", "mention"]

_OF_THESE = "finding IN (SELECT unnest($ids))"


@dataclass(frozen=True, slots=True)
class TraitContrast:
    trait: str
    holds: bool
    name: str
    voices_a: int
    voices_b: int
    z: float
    q: float


def quotes(
    graph: Graph, where: Where | None, role: Role, span: slice, ids: list[str]
) -> dict[str, tuple[int, list[Row]]]:
    """For each finding, how many rows its count stands for, and a span of them, the best first.

    A row is a voice's best statement or rejection, or else one mention.
    """
    unit = "saying" if role == "mention" else "sayer"
    with open_findings(graph, where) as findings:
        pages = findings.rows(
            f"""SELECT finding, count(*) AS total,
                       list(best ORDER BY rank)[{span.start + 1:d}:{span.stop:d}] AS page FROM (
                    SELECT finding, min(rank) AS rank,
                           arg_min({{id: saying, asserts: stance = 'asserts'}}, rank) AS best
                    FROM testimony WHERE role = $role AND {_OF_THESE} GROUP BY finding, {unit}
                ) GROUP BY finding""",
            {"ids": ids, "role": role},
        )
    shown = [said for row in pages for said in row["page"]]
    nodes = {
        asserts: graph.by_id(kind, sorted({said["id"] for said in shown if said["asserts"] == asserts}))
        for kind, asserts in (("Statement", True), ("Mention", False))
    }
    return {
        row["finding"]: (row["total"], [nodes[said["asserts"]][said["id"]] for said in row["page"]])
        for row in pages
    }


def voices_by(
    graph: Graph, where: Where | None, by: Literal["community", "source"], ids: list[str]
) -> dict[str, list[dict[str, Any]]]:
    """Each finding's voices in each community or source, the most first."""
    with open_findings(graph, where) as findings:
        rows = findings.rows(
            f"""SELECT finding AS parent, {by} AS name, count(DISTINCT sayer) AS voices FROM testimony
                WHERE role = 'for' AND {_OF_THESE} AND name IS NOT NULL
                GROUP BY ALL ORDER BY voices DESC, name""",
            {"ids": ids},
        )
    return _by_parent(rows)


def subgroups(graph: Graph, entities: list[str]) -> dict[str, list[dict[str, Any]]]:
    """The other groups that the subjects of each entity's findings belong to, the most voiced first."""
    with open_findings(graph, None) as findings:
        rows = findings.rows(
            f"""SELECT entity AS parent, e.id, name, count(DISTINCT sayer) AS voices FROM (
                    SELECT entity, sayer, unnest(groups) AS other FROM testimony
                    WHERE role = 'for' AND entity IN (SELECT unnest($ids))
                ) JOIN {findings.table("Entity")} e ON e.id = other WHERE other <> entity
                GROUP BY entity, e.id, name ORDER BY 4 DESC, e.id""",
            {"ids": entities},
        )
    return _by_parent(rows)


def contrast_traits(graph: Graph, a: Where, b: Where) -> list[TraitContrast]:
    """Each side of a trait that either set asserts, the most distinctive first, and the untested last."""
    if not graph.snapshot.version:
        return []
    with open_findings(graph, None) as findings:
        sides = " UNION ALL ".join(
            f"""SELECT DISTINCT {first} AS first, trait, holds, sayer FROM testimony
                WHERE role = 'for' AND saying IN (SELECT id FROM {findings.table("Statement")} s
                    WHERE {findings.condition("Statement", "s", where)})"""
            for first, where in ((True, a), (False, b))
        )
        findings.db.execute(f"CREATE TABLE sides AS {sides}")
        rows = findings.db.execute(f"""
            SELECT trait, holds, if(holds, says, denies), voices_a, voices_b FROM (
                SELECT trait, holds, count(*) FILTER (first) AS voices_a,
                       count(*) FILTER (NOT first) AS voices_b
                FROM sides GROUP BY ALL
            ) JOIN {findings.table("Trait")} ON id = trait ORDER BY ALL
        """).fetchall()
        totals = findings.db.execute(f"""
            SELECT sum(least(said, {MOST_TERMS}))::DOUBLE
            FROM (SELECT first, count(*) AS said FROM sides GROUP BY first, sayer)
            GROUP BY first ORDER BY first DESC
        """).fetchall()
    if len(totals) < 2:
        return []
    voices = np.array([row[3:] for row in rows], float).T
    overall, own = np.broadcast_to(voices.sum(axis=0), voices.shape), np.broadcast_to(totals, voices.shape)
    margins = voices.ravel(), overall.ravel(), own.ravel(), np.full(voices.size, np.sum(totals))
    z = log_odds_score(*margins).reshape(voices.shape)[0]
    # Either side may have more, so each trait is two tests.
    q = excess_q(*margins, int((overall >= LEAST_VOICES).sum())).reshape(voices.shape).min(axis=0)
    found = (TraitContrast(*row, *scores) for row, *scores in zip(rows, z.tolist(), q.tolist(), strict=True))
    return sorted(found, key=lambda row: (row.voices_a + row.voices_b < LEAST_VOICES, -abs(row.z)))


def _by_parent(rows: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["parent"]].append(row)
    return grouped
