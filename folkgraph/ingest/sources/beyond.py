"""Searching a dump again, for a few more names."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

_BEGINNING = 8  # letters of a word; more would only make the pattern slower


@dataclass(frozen=True)
class Beyond:
    known: str  # the pattern of the earlier search, whose posts are left out
    aliases: Collection[str]  # the new ones

    def sifted(self, lines: pa.Table) -> pa.Table:
        """The lines of JSON that may hold a new alias. The others need not be parsed."""
        return lines.filter(pc.match_substring_regex(lines["f0"], self._words))

    @cached_property
    def _words(self) -> str:
        return rough_pattern(self.aliases)


def rough_pattern(aliases: Collection[str]) -> str:
    """A quick pattern for all texts that hold an alias, and some others, even in JSON.

    JSON may escape any other character than an ASCII letter.
    """
    longest = (max(re.findall("[A-Za-z]*", alias), key=len) for alias in aliases)
    return f"(?i){'|'.join(sorted({word[:_BEGINNING] for word in longest}))}"
