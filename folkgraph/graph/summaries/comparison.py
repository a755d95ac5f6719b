"""The terms that set two sets of statements apart: of two entities, communities, sources or periods."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from folkgraph.graph.query.filters import Parameters, Where
from folkgraph.graph.query.listings import is_one_test
from folkgraph.graph.query.reader import Graph
from folkgraph.graph.summaries.counts import undated_posts
from folkgraph.workspace.workspace import Workspace


class TermContrast(NamedTuple):
    term: str
    count_a: int
    count_b: int
    voices_a: int
    voices_b: int
    z: float  # above 0 where the first side uses it more


@dataclass(frozen=True, slots=True)
class Usage:
    """The terms of some statements, counted as an entity's associations are."""

    counts: Counter[str]
    voices: Counter[str]
    all_voices: int
    total: int


class Side:
    """The statements that pass a filter."""

    def __init__(self, ws: Workspace, graph: Graph, where: Where) -> None:
        self._ws, self._graph, self.where = ws, graph, where

    @property
    def statements(self) -> int:
        return self._graph.count("Statement", self.where)

    @property
    def voices(self) -> int:
        return self.usage.all_voices

    @property
    def undated_posts(self) -> int:
        return undated_posts(self._graph, "Statement", self.where)

    def claims_behind(self, term: str | None, trait: str | None, holds: bool | None) -> Where:
        """The filter for the claims that a term, or a side of a trait, was counted from."""
        side = {"trait": {"eq": trait}, **({} if holds is None else {"holds": {"eq": holds}})}
        return {
            "statements": {"some": {"terms": {"includes": term}, "AND": [self.where]}},
            "findings": {"some": side} if trait else None,
        }

    @cached_property
    def usage(self) -> Usage:
        name = is_one_test(self.where) and (self.where.get("entity") or {}).get("eq")
        if name and (entity := self._graph.node("Entity", self._graph.names.entity(name))):
            rows = self._graph.query(
                "MATCH (e:Entity {id: $id})-[a:ASSOCIATED_WITH]->(t:Term) "
                "RETURN t.text AS term, a.count AS uses, a.voices AS voices",
                {"id": entity["id"]},
            )
            counts, voices = (Counter({row["term"]: row[key] for row in rows}) for key in ("uses", "voices"))
            return Usage(counts, voices, entity["voices"], entity["term_total"])
        return self._count()

    def _count(self) -> Usage:
        from folkgraph.analysis.associations import MOST_TERMS

        parameters: Parameters = {}
        passes = self._graph.condition("Statement", "s", self.where, parameters)
        cypher = f"MATCH (s:Statement) WHERE {passes} RETURN s.id AS id, s.terms AS terms"
        said: dict[str, list[str]] = defaultdict(list)
        if rows := self._graph.query(cypher, parameters):
            file = self._ws.folder("graphs") / str(self._graph.snapshot.version) / "same_voice.parquet"
            earlier = _same_voice(file, file.stat().st_mtime_ns)
            for row in rows:
                said[earlier.get(row["id"], row["id"])] += row["terms"] or ()
        distinct = list(map(set, said.values()))
        return Usage(
            Counter(term for terms in said.values() for term in terms),
            Counter(term for terms in distinct for term in terms),
            len(said),
            sum(min(len(terms), MOST_TERMS) for terms in distinct),
        )


def contrast(a: Side, b: Side) -> list[TermContrast]:
    """Every term of either side with the log-odds z-score of its voices, the most distinctive first."""
    import numpy as np

    from folkgraph.analysis.associations import log_odds_z

    here, there = a.usage, b.usage
    if not (here.counts and there.counts):
        return []
    terms = sorted(here.counts.keys() | there.counts.keys())
    tallies = here.counts, there.counts, here.voices, there.voices
    columns = [[tally.get(term, 0) for term in terms] for tally in tallies]
    scores = log_odds_z(np.array(columns[2:], float), np.array([here.total, there.total], float))[0]
    rows = map(TermContrast, terms, *columns, scores.tolist())
    return sorted(rows, key=lambda row: -abs(row.z))


@lru_cache(maxsize=1)
def _same_voice(file: Path, _modified: int) -> dict[str, str]:
    """For each later statement of a voice, its first. No store holds this, since it would profile authors."""
    import duckdb

    with duckdb.connect() as db:
        return dict(db.read_parquet(str(file)).fetchall())
