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
from folkgraph.training.evaluation.minimal_pairs import PairedClaim, Variant
from folkgraph.workspace.outputs import check_output, output_file

#: A model's pseudo-log-likelihood of each sentence.
Scores = dict[Variant, float]


def check_pairs_file(path: Path, overwrite: bool) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise FolkgraphError(f"{path}: the name of the pairs' file must end in one of {', '.join(_WRITERS)}")
    check_output(path, overwrite)


def write_pairs(
    path: Path, cases: list[PairedClaim], scores: dict[str, Scores], graph: str, overwrite: bool
) -> None:
    """`scores` has those of the model, and then those of any baseline."""
    rows = []
    for claim, pairs in cases:
        for own, other in pairs:
            row: dict[str, Any] = {"claim": claim.id, "sentiment": claim.sentiment}
            row |= {"entity": own.entity, "text": own.text}
            row |= {"other_entity": other.entity, "other_text": other.text}
            for prefix, pll in zip(("", "baseline_"), scores.values(), strict=False):
                row |= {f"{prefix}pll": pll[own], f"{prefix}other_pll": pll[other]}
            rows.append(row | {"graph": graph})
    with output_file(path, overwrite) as draft:
        _WRITERS[path.suffix.lower()](draft, rows)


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
