"""Finding the few claims of a large graph that contain some letters, without unpacking their table again."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import stringzilla

from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.memory import Memory
from folkgraph.graph.query.narrowing import conditions_of
from folkgraph.graph.query.tables import open_tables

if TYPE_CHECKING:
    from folkgraph.graph.query.reader import Graph

#: The store looks up so many claims sooner than DuckDB goes through a table.
FEW = 200
_SEARCHED = ("text", "subject", "object")


class _Column:
    """One property of every claim, end to end and in lower case."""

    def __init__(self, graph: "Graph", name: str) -> None:
        with open_tables(graph) as tables:
            rows = tables.db.sql(f"SELECT id, lower({name}) FROM {tables.table('Claim')}").to_arrow_table()
        self._ids, texts = (column.cast(pa.large_string()).combine_chunks() for column in rows.columns)
        _, starts, letters = texts.buffers()
        self._starts = np.frombuffer(starts, np.int64, len(texts))
        self._letters = stringzilla.Str(letters.to_pybytes())  # which searches ten times faster than bytes

    def few_with(self, letters: bytes) -> list[str] | None:
        places: list[int] = []
        place = -1
        while (place := self._letters.find(letters, place + 1)) >= 0:
            if len(places) == FEW:
                return None
            places.append(place)
        rows = np.unique(np.searchsorted(self._starts, places, side="right") - 1)
        return list(self._ids.take(rows).to_pylist())


# By a graph's hash and a property.
_COLUMNS = Memory[_Column](len(_SEARCHED))


def few_candidates(graph: "Graph", where: Where) -> list[str] | None:
    """The ids of a few claims among which are all that pass the filter, if it asks for rare letters."""
    for condition in conditions_of(where):
        for name in condition.keys() & _SEARCHED:
            letters = condition[name].get("contains")
            if letters and letters.isascii():  # which every engine puts in lower case alike
                column = _COLUMNS.recall((graph.snapshot.version, name), partial(_Column, graph, name))
                if (ids := column.few_with(letters.lower().encode())) is not None:
                    return ids
    return None
