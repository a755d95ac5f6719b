"""The records that pass between the stages of the pipeline."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, get_args

from folkgraph.schema.identifiers import triple_id

SENTIMENTS = ("negative", "neutral", "positive")

Mode = Literal["presupposed", "asserted", "imported"]

#: Whether the author means it. Only a statement that asserts supports a claim; any other is a mention.
Stance = Literal["asserts", "prescribes", "asks", "reports", "rejects"]
STANCES: tuple[Stance, ...] = get_args(Stance)

#: What a statement is about: the group's members, their customs or faith, or a country and its institutions.
Scope = Literal["people", "culture", "state"]
SCOPES: tuple[Scope, ...] = get_args(Scope)

_SEPARATOR = "\x1e"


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
    """One thing that a post says about a group."""

    triple: Triple
    statement: str  # the sentence's declarative form
    mode: Mode
    quantifier: str | None = None  # "some", "most"
    template: str | None = None  # the row of the paper's table 1 that the sentence fits
    complete: bool = True  # only a complete triple may represent a cluster
    extractor: str = "rules"
    stance: Stance = "asserts"
    scope: Scope = "people"
    language: str = "en"  # of the post; the triple is in English
    groups: tuple[str, ...] = ()  # all that its subject belongs to: "Black women" has two
    quote: str | None = None  # the words that say it, where the passage is more than a sentence


class Passage(NamedTuple):
    """A part of a post that is read by itself. It holds all of the post that its reading depends on."""

    text: str
    before: str = ""  # what the post says around it
    after: str = ""
    dropped: str = ""  # why it need not be read, where that was plain at once

    @property
    def packed(self) -> str:
        """The passage as one string, which its reading is cached under.

        >>> Passage.unpack(Passage("So it is.", after="Or not.").packed)
        Passage(text='So it is.', before='', after='Or not.', dropped='')
        """
        return _SEPARATOR.join([part.replace(_SEPARATOR, " ") for part in self])

    @classmethod
    def unpack(cls, packed: str) -> "Passage":
        return cls(*packed.split(_SEPARATOR))


@dataclass(frozen=True, slots=True)
class Reading:
    """What came of one passage: statements, or the reason why there are none."""

    statements: tuple[Extraction, ...] = ()
    dropped: str | None = None
    discarded: tuple[str, ...] = ()  # the reason for each further statement that was found and left out

    @property
    def claims(self) -> tuple[Extraction, ...]:
        return tuple(statement for statement in self.statements if statement.stance == "asserts")

    @property
    def mentions(self) -> tuple[Extraction, ...]:
        return tuple(statement for statement in self.statements if statement.stance != "asserts")


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a statement was found."""

    id: str
    platform: str
    community: str | None = None
    created: datetime | None = None  # in UTC, without a time zone
    url: str | None = None
    source: str | None = None
    row_id: str | None = None
    columns: dict[str, str] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class Stated:
    """What an exported graph says of a claim, which an import keeps."""

    text: str
    negative: float
    neutral: float
    positive: float
    acceptability: float | None
    authors: int
    warmth: float | None = None
    competence: float | None = None
    harm: float | None = None


@dataclass(frozen=True, slots=True)
class Expressed:
    """A side of a trait that an exported claim or mention expresses, with the trait's own description."""

    trait: str
    facet: str | None
    origin: str | None
    says: str
    denies: str
    holds: bool


@dataclass(frozen=True, slots=True)
class Imported:
    """A statement of a published graph. It skips filters and clustering, and counts once."""

    extraction: Extraction
    sentence: str
    origin: Origin  # a row of a table stands for its own post
    claim: Triple  # the claim it supports: its own triple, unless the source had clustered it
    votes: str | None = None  # the source's own ratings of it, as a JSON object
    stated: Stated | None = None
    voice: str | None = None  # the same for the statements of one sayer, where the source tells
    is_copy: bool = False
    traits: tuple[Expressed, ...] | None = None  # None where the source assigned no traits
