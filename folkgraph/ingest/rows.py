"""Records as rows of tables. Their dataclasses declare the columns."""

from typing import Any

import pyarrow as pa

from folkgraph.schema.records import Extraction, Imported, Origin, Triple
from folkgraph.workspace.cache import Row
from folkgraph.workspace.columns import arrow_fields

#: A triple's columns, for SQL.
TRIPLE = ", ".join(arrow_fields(Triple))


def _columns(record: type, *left_out: str) -> dict[str, pa.DataType]:
    return {name: type for name, type in arrow_fields(record).items() if name not in left_out}


#: `triple` and `claim` are ids.
STATEMENT = pa.schema(
    _columns(Triple) | _columns(Extraction, "quote") | {"triple": pa.string(), "sentence": pa.string()}
)
IMPORTED = pa.schema(
    {field.name: field.type for field in STATEMENT}
    | _columns(Origin)
    | _columns(Imported, "extraction", "origin")
    | {"claim": pa.string(), "claim_triple": pa.struct(_columns(Triple))}
)


def statement_row(extraction: Extraction, sentence: str) -> Row:
    groups = extraction.groups or (extraction.triple.entity,)
    own = {"triple": extraction.triple.id, "sentence": extraction.quote or sentence, "groups": groups}
    return _row(extraction) | _row(extraction.triple) | own


def imported_row(imported: Imported) -> Row:
    nested = {
        "claim": imported.claim.id,
        "claim_triple": _row(imported.claim),
        "stated": imported.stated and _row(imported.stated),
        "traits": imported.traits and list(map(_row, imported.traits)),
    }
    statement = statement_row(imported.extraction, imported.sentence)
    return _row(imported) | _row(imported.origin) | statement | nested


def _row(record: Any) -> Row:
    """Ten times faster than `asdict`, which copies every value."""
    return {name: getattr(record, name) for name in record.__slots__}


def triples_in(rows: pa.Table) -> list[Triple]:
    return list(map(Triple, *(rows[name].to_pylist() for name in TRIPLE.split(", "))))
