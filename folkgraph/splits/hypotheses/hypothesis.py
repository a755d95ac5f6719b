"""Hypotheses: "the target uses this lexicon more than the contrast does, on this topic"."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Literal

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import Field, field_validator

from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.user_json import Terms, UserObject, json_values

MOST_TERMS = 20_000  # above the largest published lexica
LONGEST_TERM = 1000  # characters

_SHEETS = {".csv", ".tsv", ".xlsx"}

Name = Annotated[str, Field(min_length=1)]


class Hypothesis(UserObject):
    """What SPLITS! calls a potential sociocultural linguistic phenomenon."""

    target: Name
    contrast: Name
    topic: Name
    lexicon: Terms
    seed_terms: Terms = ()  # in place of the target's own
    origin: Literal["user", "model", "data", "graph"] = "user"
    held_out: bool = False  # it was chosen by half of the authors, so only the other half can test it
    claim: str | None = None  # the id of the claim that it was made from
    prompt: str | None = None  # what a model was told: a level of context, or "paper"
    theme: str | None = None  # what a proposal is about, for whoever reads it. It is not saved.

    @field_validator("lexicon")
    @classmethod
    def _within_limits(cls, terms: tuple[str, ...]) -> tuple[str, ...]:
        if not 0 < len(terms) <= MOST_TERMS or max(map(len, terms)) > LONGEST_TERM:
            raise ValueError(f"needs 1 to {MOST_TERMS:,} terms of at most {LONGEST_TERM:,} characters")
        return terms

    @property
    def needs_other_half(self) -> bool:
        return self.held_out or self.origin == "data"


def read_hypotheses(path: Path) -> dict[str, Hypothesis]:
    """By where each stands: JSON lines, a JSON list or a table. `-` is standard input."""
    found = {where: Hypothesis.read(fields, where) for where, fields in _records(path)}
    if not found:
        raise FolkgraphError(f"{path} holds no hypothesis")
    return found


def numbered_hypotheses(written: Iterable[Mapping[str, object]]) -> dict[str, Hypothesis]:
    placed = {f"hypothesis {number}": dict(fields) for number, fields in enumerate(written, 1)}
    return {where: Hypothesis.read(fields, where) for where, fields in placed.items()}


def _records(path: Path) -> Iterator[tuple[str, object]]:
    if path.suffix.lower() in _SHEETS:
        from folkgraph.ingest.sources.sheets import read_sheet

        required, optional = (
            ["target", "contrast", "topic", "lexicon"],
            ["seed_terms", "origin", "held_out", "claim", "prompt"],
        )
        for row in read_sheet(path, required, optional):
            yield f"{path}, row {row.number}", {name: row[name] or None for name in required + optional}
        return
    if path.suffix.lower() == ".parquet":  # whose cells may be lists
        try:
            rows = pq.ParquetFile(path).read().to_pylist()
        except pa.ArrowException as error:
            raise FolkgraphError(f"{path} is not Parquet, or is damaged ({error})") from None
        yield from ((f"{path}, row {number}", fields) for number, fields in enumerate(rows, 1))
        return
    piped = str(path) == "-"
    source = "standard input" if piped else str(path)
    previous, place = 0, 0
    for line, value in json_values(sys.stdin.buffer.read() if piped else path.read_bytes(), source):
        for fields in value if isinstance(value, list) else [value]:
            previous, place = line, place + 1 if line == previous else 1
            item = f", item {place}" if place > 1 or isinstance(value, list) else ""
            yield f"{source}, line {line}{item}", fields
