"""Changing one table of a TOML file that a person also edits."""

import tomllib
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError


def with_table(text: str, name: str, table: dict[str, Any]) -> str:
    """The text with these values for the table `name`. Other tables keep their comments and layout."""
    wanted = tomllib.loads(text) | {name: table}
    with suppress(ValueError, TOMLKitError):
        _assign(document := tomlkit.parse(text), wanted)
        if tomllib.loads(edited := document.as_string()) == wanted:
            return edited
    # tomlkit misplaces new keys in a table that is inline, dotted or scattered, so that is written anew.
    document = tomlkit.parse(text)
    del document[name]
    return f"{document.as_string()}\n{tomlkit.dumps({name: table})}"


def _assign(written: Any, values: dict[str, Any]) -> None:
    """Touch only what differs, so that the comments beside the rest stay."""
    for key in written.keys() - values.keys():
        del written[key]
    for key, value in values.items():
        old = written.get(key)
        if isinstance(old, dict):
            _assign(old, value)
        elif isinstance(old, list) and old == value[: len(old)]:
            old.extend(value[len(old) :])
        elif old != value:
            written[key] = value
