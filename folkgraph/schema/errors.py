"""Failures that the user can mend."""

import sqlite3
from collections.abc import Iterable
from difflib import get_close_matches


class FolkgraphError(Exception):
    """Its message is one line that names the cause; commands and endpoints show it as it is."""

    def __reduce__(self) -> tuple[object, ...]:
        """Cross to another process as it is, whatever arguments a subclass's `__init__` takes."""
        return Exception.__new__, (type(self), *self.args), vars(self)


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
    spellings = {each.lower(): each for each in known}
    nearest = get_close_matches(name.lower(), spellings, n=1)
    hint = f"; did you mean {spellings[nearest[0]]!r}?" if nearest else ""
    return FolkgraphError(f"unknown {kind} {name!r}{hint}")


def one_line(error: BaseException) -> str | None:
    """The message of a failure that is not folkgraph's fault, such as bad input or a full disk; else None.

    >>> one_line(FileNotFoundError(2, "No such file or directory", "posts.csv"))
    'posts.csv: no such file or directory'
    """
    if isinstance(error, OSError) and error.filename and error.strerror:
        return " ".join(f"{error.filename}: {error.strerror.lower()}".split())
    # DuckDB's classes are named, since importing them would slow every command.
    of_the_machine = type(error).__name__ in ("IOException", "OutOfMemoryException")
    if of_the_machine or isinstance(error, FolkgraphError | OSError | MemoryError | sqlite3.DatabaseError):
        return " ".join(str(error).split()) or "out of memory"
    return None
