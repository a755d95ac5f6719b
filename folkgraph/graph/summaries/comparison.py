"""The terms that set two sets of statements apart: of two entities, communities, sources or periods."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from folkgraph.analysis.associations import MOST_TERMS, log_odds_z
from folkgraph.graph.build.term_index import TERM_INDEX
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.reader import Graph
from folkgraph.graph.query.tables import open_tables
from folkgraph.graph.summaries.counts import undated_posts


class TermContrast(NamedTuple):
    term: str
    count_a: int
    count_b: int
    voices_a: int
    voices_b: int
    z: float  # above 0 where the first side uses it more


@dataclass(frozen=True, slots=True)
class Usage:
    statements: int
    all_voices: int
    counts: NDArray[np.intp]  # of each of the graph's terms
    voices: NDArray[np.intp]
    total: int  # of the voices' distinct terms


class Side:
    """The statements that pass a filter."""

    def __init__(self, graph: Graph, where: Where) -> None:
        self.graph, self.where = graph, where

    @property
    def statements(self) -> int:
        return self.usage.statements

    @property
    def voices(self) -> int:
        return self.usage.all_voices

    @property
    def undated_posts(self) -> int:
        return undated_posts(self.graph, "Statement", self.where)

    def claims_behind(self, term: str | None, trait: str | None, holds: bool | None) -> Where:
        """The filter for the claims that a term, or a side of a trait, was counted from."""
        side = {"trait": {"eq": trait}, **({} if holds is None else {"holds": {"eq": holds}})}
        return {
            "statements": {"some": {"terms": {"includes": term}, "AND": [self.where]}},
            "findings": {"some": side} if trait else None,
        }

    @cached_property
    def usage(self) -> Usage:
        return _count(self.graph, self.where)


def contrast(first: Side, second: Side, commonest: bool, span: slice) -> tuple[int, list[TermContrast]]:
    """How many terms the two sides have, and a span of them, each with the log-odds z-score of its voices.

    The most distinctive come first, or else those with most voices.
    """
    a, b, folder = first.usage, second.usage, first.graph.snapshot.folder
    if not (folder and a.total and b.total):
        return 0, []
    used = np.flatnonzero(a.counts + b.counts)
    counts, voices = np.array([a.counts, b.counts])[:, used], np.array([a.voices, b.voices])[:, used]
    z = log_odds_z(voices.astype(float), np.array([a.total, b.total], float))[0]
    # Terms that tie stay in the order of the alphabet.
    page = np.lexsort((-abs(z), -voices.sum(axis=0) * commonest))[span]
    terms = pq.read_table(folder / "Term.parquet", columns=["text"])[0].take(used[page])
    return len(used), list(
        map(TermContrast, terms.to_pylist(), *(row[page].tolist() for row in (*counts, *voices, z)))
    )


def _count(graph: Graph, where: Where) -> Usage:
    if not graph.snapshot.version:
        return Usage(0, 0, np.zeros(0, int), np.zeros(0, int), 0)
    with open_tables(graph) as tables:
        passing = f"FROM {tables.table('Statement')} n WHERE {tables.condition('Statement', 'n', where)}"
        [places] = tables.db.sql(f"SELECT file_row_number {passing}").fetchnumpy().values()
    index = pq.read_table(tables.folder / TERM_INDEX).take(np.sort(places))
    width = pq.read_metadata(tables.folder / "Term.parquet").num_rows
    voices, lists = index["voice"].to_numpy(), index["terms"].combine_chunks()
    terms = lists.flatten().to_numpy()
    # Each pair of a voice and a term as one number, so that sorting finds the distinct ones.
    pairs = np.repeat(voices.astype(np.int64) << 32, lists.value_lengths())
    pairs |= terms
    pairs.sort()
    distinct = pairs[np.r_[True, pairs[1:] != pairs[:-1]][: len(pairs)]]
    return Usage(
        statements=len(places),
        all_voices=int(np.count_nonzero(np.bincount(voices))),
        counts=np.bincount(terms, minlength=width),
        voices=np.bincount(distinct & 0xFFFFFFFF, minlength=width),
        total=int(np.bincount(distinct >> 32).clip(max=MOST_TERMS).sum()),
    )
