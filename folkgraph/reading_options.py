"""The options of `ingest`, as Python's keywords."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypedDict

from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.schema.errors import unknown


class ReadingOptions(TypedDict, total=False):
    text_column: str | int
    id_column: str
    author_column: str
    community_column: str
    time_column: str
    url_column: str
    date_format: str
    keep_column: str | Sequence[str]
    community: str
    platform: str
    source: str
    encoding: str


def chosen(choice: ColumnChoice, options: ReadingOptions) -> ColumnChoice:
    fields: dict[str, Any] = {}
    for name, value in options.items():
        if name not in ReadingOptions.__annotations__:
            raise unknown("option", name, ReadingOptions.__annotations__)
        field = (
            f"{name}_name" if name in ("community", "platform", "source") else name.removesuffix("_column")
        )
        fields[field] = str(value) if isinstance(value, int) else value
    return replace(choice, **fields)
