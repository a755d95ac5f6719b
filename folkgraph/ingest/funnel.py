"""The funnel: how many records reached each stage, and why the others did not."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Funnel:
    """Counts for the whole workspace."""

    posts: int  # every record read
    candidates: int  # sentences that name an entity, and imported rows
    statements: int
    clusters: int  # claims that several posts make
    claims: int
    dropped: dict[str, int]


@dataclass(frozen=True)
class SourceReport:
    """What came of reading one of the files given."""

    path: str
    posts: int
    problems: list[str]  # where its bad lines are


@dataclass(frozen=True)
class Outcome(Funnel):
    """The funnel, with news of the run that led to it."""

    sources: list[SourceReport]
    gone: list[str]  # registered files that needed reading again, and have gone or changed
