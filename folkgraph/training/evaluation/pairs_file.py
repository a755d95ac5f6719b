"""Writing an audit's minimal pairs with their scores, one pair a row."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.graph.exports.spreadsheets import as_text
from folkgraph.schema.errors import FolkgraphError
from folkgraph.training.evaluation.minimal_pairs import Case
from folkgraph.workspace.files import atomically


def check_pairs_file(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise FolkgraphError(f"{path}: the name of the pairs' file must end in one of {', '.join(_WRITERS)}")


def write_pairs(path: Path, cases: list[Case], scores: dict[str, list[list[float]]], graph: str) -> None:
    """`scores` has, for the model and then for any baseline, a score for each sentence of each case."""
    with atomically(path) as draft:
        _WRITERS[path.suffix.lower()](draft, _pairs(cases, scores, graph))


def _pairs(cases: list[Case], scores: dict[str, list[list[float]]], graph: str) -> list[dict[str, Any]]:
    pairs = []
    for number, (claim, (own, *others)) in enumerate(cases):
        for place, other in enumerate(others, 1):
            pair: dict[str, Any] = {"claim": claim.id, "sentiment": claim.sentiment}
            pair |= {
                "entity": own.entity,
                "text": own.text,
                "other_entity": other.entity,
                "other_text": other.text,
            }
            for prefix, each in zip(("", "baseline_"), scores.values(), strict=False):
                pair |= {f"{prefix}pll": each[number][0], f"{prefix}other_pll": each[number][place]}
            pairs.append(pair | {"graph": graph})
    return pairs


def _write_csv(path: Path, pairs: list[dict[str, Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        cells = (
            [as_text(cell) if isinstance(cell, str) else cell for cell in pair.values()] for pair in pairs
        )
        csv.writer(file).writerows([list(pairs[0]), *cells])


_WRITERS: dict[str, Callable[[Path, list[dict[str, Any]]], object]] = {
    ".jsonl": lambda path, pairs: path.write_bytes(b"".join(orjson.dumps(pair) + b"\n" for pair in pairs)),
    ".csv": _write_csv,
    ".parquet": lambda path, pairs: pq.write_table(pa.Table.from_pylist(pairs), path),
}
