"""What a user can say about how a file is read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ColumnChoice:
    """The user's word on a file's columns. A role left at None is found by name; "none" does without it."""

    text: str | None = None  # a column's name, or its number counted from 1
    id: str | None = None
    author: str | None = None
    community: str | None = None
    time: str | None = None
    url: str | None = None
    date_format: str | None = None  # "day-first", "month-first", or a format for strptime
    keep: tuple[str, ...] = ()  # columns that are carried into the graph
    community_name: str | None = None  # of every post in the file
    platform_name: str | None = None
    source_name: str | None = None  # in place of the file's name
    encoding: str | None = None  # UTF-8 unless it is named

    def __post_init__(self) -> None:
        # JSON gives a list, and a Python caller may give one name.
        names = [self.keep] if isinstance(self.keep, str) else self.keep
        object.__setattr__(self, "keep", tuple(dict.fromkeys(names)))

    @property
    def roles(self) -> dict[str, str]:
        """The columns that the user has named, by role."""
        roles = ("text", "id", "author", "community", "time", "url")
        return {role: name for role in roles if (name := getattr(self, role))}
