"""The records that pass between the stages of the pipeline."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from folkgraph.schema.identifiers import triple_id

SENTIMENTS = ("negative", "neutral", "positive")

Mode = Literal["presupposed", "asserted", "imported"]


@dataclass(frozen=True, slots=True, order=True)
class Triple:
    """What is said about an entity, in the words of the source.

    The predicate holds no negation, but keeps modals and frequency words ("can speak", "rarely eat").
    The subject holds no quantifier. The object is empty after a verb that needs none.
    """

    entity: str
    subject: str
    predicate: str
    object: str
    negated: bool

    @property
    def id(self) -> str:
        return triple_id(self.entity, self.subject, self.predicate, self.object, self.negated)


@dataclass(frozen=True, slots=True)
class Extraction:
    """One claim that a sentence makes."""

    triple: Triple
    statement: str  # the sentence's declarative form
    mode: Mode
    quantifier: str | None = None  # "some", "most"
    template: str | None = None  # the row of the paper's table 1 that the sentence fits
    complete: bool = True  # only a complete triple may represent a cluster


@dataclass(frozen=True, slots=True)
class Reading:
    """What came of one sentence: claims, or the reason why there are none."""

    claims: tuple[Extraction, ...] = ()
    dropped: str | None = None


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a statement was found."""

    id: str
    platform: str
    community: str | None = None
    created: datetime | None = None  # in UTC, without a time zone
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Stated:
    """What an exported graph says of a claim, which an import keeps."""

    text: str
    negative: float
    neutral: float
    positive: float
    acceptability: float | None
    authors: int


@dataclass(frozen=True, slots=True)
class Imported:
    """A statement of a published graph. It skips filters and clustering, and counts once."""

    extraction: Extraction
    sentence: str
    origin: Origin  # a row of a table stands for its own post
    claim: Triple  # the claim it supports: its own triple, unless the source had clustered it
    votes: str | None = None  # the source's own ratings of it, as a JSON object
    stated: Stated | None = None
