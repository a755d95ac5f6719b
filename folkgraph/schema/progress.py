"""How long work reports on itself, to a terminal or to a job."""

from collections.abc import Callable

#: Called with the stage's name, the units done, and the units in all where that is known.
#: It may raise, which is how a job is cancelled.
Progress = Callable[[str, int, int | None], None]


def silent(stage: str, done: int, total: int | None) -> None:
    """Report to nobody."""
