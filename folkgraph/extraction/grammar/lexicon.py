"""The word lists of `lists/*.toml`. Each is one string, with commas between its entries."""

import re
import tomllib
from functools import cache
from pathlib import Path

_LISTS: dict[str, str] = {
    name: entries
    for file in sorted(Path(__file__).with_name("lists").glob("*.toml"))
    for name, entries in tomllib.loads(file.read_text(encoding="utf-8")).items()
}


@cache
def phrases(*names: str) -> frozenset[str]:
    """The entries of one list, or of several together."""
    return frozenset(entry for name in names for entry in entries(name))


def pattern(*names: str) -> str:
    """A regular expression for any entry, the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(phrases(*names), key=lambda entry: (-len(entry), entry))))})"


def entries(name: str) -> list[str]:
    return [" ".join(entry.split()) for entry in _LISTS[name].split(",")]
