"""Changing one table of a TOML file that a person also edits."""

import re
from typing import Any

import tomlkit


def with_table(text: str, name: str, table: dict[str, Any]) -> str:
    """The text with these values for the table `name`. Comments and layout stay."""
    document = tomlkit.parse(text)
    # Among dotted keys, a new heading would capture the keys that follow it.
    is_dotted = re.search(rf"^\s*(?:{'|'.join([name, *table])})\s*\.", text, re.MULTILINE)
    if name in document:
        _assign(document[name], table, inline=bool(is_dotted))
    else:
        document[name] = table
    return document.as_string()


def _assign(written: Any, values: dict[str, Any], inline: bool) -> None:
    """Touch only what differs, so that the comments beside the rest stay."""
    for key in written.keys() - values.keys():
        del written[key]
    for key, value in values.items():
        old = written.get(key)
        if isinstance(value, dict) and old is None and inline:
            written[key] = tomlkit.inline_table()
            written[key].update(value)
        elif isinstance(old, dict):
            _assign(old, value, inline)
        elif isinstance(old, list) and old == value[: len(old)]:
            old.extend(value[len(old) :])
        elif old != value:
            written[key] = value
