"""The JSON that users write: demographics, topics and hypotheses."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.splits.index.store import comparable

_BETWEEN_TERMS = r"[;|\n\r\t\u2028\uff1b\uff5c]"
_COMMAS = r"[,\uff0c\u3001]"


def split_terms(terms: str | Sequence[str]) -> tuple[str, ...]:
    r"""Semicolons, bars and lines always separate terms. Commas do too, but not in the items of a list.

    >>> split_terms("oy vey; nosh\nschlep"), split_terms("['oy vey', 'nosh']"), split_terms(["oy, vey|nosh"])
    (('oy vey', 'nosh', 'schlep'), ('oy vey', 'nosh'), ('oy, vey', 'nosh'))
    """
    if isinstance(terms, str):  # a list that pandas saved in a cell has brackets and quotes
        parts = re.split(f"{_BETWEEN_TERMS}|{_COMMAS}", terms.strip(" []"))
        return tuple(filter(None, (part.strip(" '\"“”") for part in parts)))
    return tuple(filter(None, map(str.strip, re.split(_BETWEEN_TERMS, "|".join(terms)))))


#: A list of words and phrases, or one text that separates them.
Terms = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda terms: split_terms(terms) if isinstance(terms, str) else terms),
    AfterValidator(split_terms),
]


class UserObject(BaseModel):
    """An object that a user wrote. Fields of their own are ignored, but a misspelt one of ours is not."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    @classmethod
    def read(cls, fields: object, where: str) -> Self:
        if not isinstance(fields, dict):
            raise FolkgraphError(f"{where}: expected an object with {', '.join(list(cls.model_fields)[:4])}…")
        try:
            given = zip(_field_names(cls, tuple(fields)), fields.values(), strict=True)
            return cls.model_validate({name: value for name, value in given if value is not None})
        except FolkgraphError as error:
            raise FolkgraphError(f"{where}: {error}") from None
        except ValidationError as error:
            first = error.errors()[0]
            cause = first["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
            raise FolkgraphError(": ".join([where, *map(str, first["loc"][:1]), cause])) from None


@lru_cache  # the lines of a batch have the same fields
def _field_names(model: type[UserObject], typed: tuple[object, ...]) -> list[str]:
    names = [re.sub("[ -]", "_", comparable(str(name))) for name in typed]
    for name in names:
        if name in model.model_fields:
            if names.count(name) > 1:
                raise FolkgraphError(f"{name!r} is given twice")
        elif get_close_matches(name, model.model_fields.keys() - names, cutoff=0.85):
            raise unknown("field", name, model.model_fields)
    return names


def json_values(content: bytes, source: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value of a file, with the line that it starts on."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, position = 1, 0
    try:
        text = content.decode(json.detect_encoding(content))
        while True:
            start = position
            while position < len(text) and text[position].isspace():
                position += 1
            if position == len(text):
                return
            line += text.count("\n", start, position)
            value, end = decoder.raw_decode(text, position)
            yield line, value
            line, position = line + text.count("\n", position, end), end
    except json.JSONDecodeError as error:
        raise FolkgraphError(f"{source}, line {error.lineno}: not JSON: {error.msg}") from None
    except UnicodeDecodeError:
        raise FolkgraphError(f"{source} is not Unicode text: save it as UTF-8") from None
    except RecursionError:
        raise FolkgraphError(f"{source}, line {line}: nested too deeply") from None
    except ValueError as error:
        raise FolkgraphError(f"{source}, line {line}: {error}") from None


def json_object(path: Path, shape: str) -> dict[str, Any]:
    values = [value for _, value in json_values(path.read_bytes(), str(path))]
    if len(values) != 1 or not isinstance(values[0], dict) or not values[0]:
        raise FolkgraphError(f"{path}: expected one JSON object, such as {shape}")
    return values[0]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON's own rule, that the last one wins, would drop a topic or a demographic without a word."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise ValueError(f"{name!r} is given twice")
        fields[name] = value
    return fields
