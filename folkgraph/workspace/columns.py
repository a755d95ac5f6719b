"""The columns of a record. A dataclass declares them, and every table of such records follows it."""

from dataclasses import is_dataclass
from datetime import datetime
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import pyarrow as pa

_PLAIN = {
    str: pa.string(),
    bool: pa.bool_(),
    int: pa.int64(),
    float: pa.float64(),
    datetime: pa.timestamp("us"),
}
_IN_SQL = {str: "STRING", bool: "BOOLEAN"}


def arrow_fields(record: type) -> dict[str, pa.DataType]:
    return {name: _arrow_type(hint) for name, hint in get_type_hints(record).items()}


def sql_columns(record: type) -> str:
    """
    >>> from folkgraph.schema.records import Triple
    >>> sql_columns(Triple)
    'entity STRING, subject STRING, predicate STRING, object STRING, negated BOOLEAN'
    """
    return ", ".join(f"{name} {_IN_SQL[hint]}" for name, hint in get_type_hints(record).items())


def _arrow_type(hint: Any) -> pa.DataType:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):  # with None
        return _arrow_type(arguments[0])
    if origin in (tuple, list):
        return pa.list_(_arrow_type(arguments[0]))
    if origin is dict:
        return pa.map_(*map(_arrow_type, arguments))
    if origin is Literal:
        return pa.string()
    return pa.struct(arrow_fields(hint)) if is_dataclass(hint) and isinstance(hint, type) else _PLAIN[hint]
