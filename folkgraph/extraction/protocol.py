"""What an extractor does. To add one, write such a class and name it in `reader.EXTRACTORS`."""

from collections.abc import Sequence
from typing import Protocol

from folkgraph.schema.records import Passage, Reading


class Extractor(Protocol):
    """From a post's text to statements, in two steps, so that the dear one is cached passage by passage.

    It is made from the settings and a `Progress`, and making it loads no model.
    """

    @property
    def fingerprint(self) -> str:
        """Changes with anything that could change a reading, except the groups."""

    def prepare(self) -> None:
        """Fetch what `read` needs, so that a first download shows its progress."""

    def passages(self, texts: Sequence[str]) -> list[list[Passage]]:
        """For each post, the parts that are worth reading, and those that are `dropped` at once."""

    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        """One reading for each passage. What comes of one never depends on the others."""
