"""Failures that the user can mend."""

from collections.abc import Iterable
from difflib import get_close_matches


class FolkgraphError(Exception):
    """Its message is one line that names the cause; commands and endpoints show it as it is."""


class MissingExtraError(FolkgraphError):
    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra: run pip install \".[{extra}]\" in folkgraph's source"
        )


def unknown(kind: str, name: str, known: Iterable[str]) -> FolkgraphError:
    """An error for a name that does not exist, with the nearest one that does.

    >>> unknown("entity", "germn", ["french", "german"])
    FolkgraphError("unknown entity 'germn'; did you mean 'german'?")
    """
    nearest = get_close_matches(name.lower(), list(known), n=1)
    hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
    return FolkgraphError(f"unknown {kind} {name!r}{hint}")
