"""What `schema.graph` can say about a node, a relationship or a property."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

#: Spelt as both DuckDB and LadybugDB accept them. Times are in UTC. A property name has one type in all
#: tables: LadybugDB misreads the values in a path otherwise.
Type = Literal["STRING", "INT64", "DOUBLE", "BOOLEAN", "TIMESTAMP", "STRING[]"]


@dataclass(frozen=True, slots=True)
class Property:
    name: str
    type: Type
    help: str
    _: KW_ONLY
    required: bool = False  # in every table that has a property of this name
    choices: tuple[str, ...] = ()
    probability: bool = False
    indexed: bool = False  # queries look nodes up by it
    exported: bool = True  # unless it only serves queries
    computed: bool = False  # at publishing, so a build lacks it
    shortcut: bool = False  # it holds the ids of nodes that a link leads to, which spares following it


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    help: str
    properties: tuple[Property, ...]
    _: KW_ONLY
    plural: str | None = None  # names its list in GraphQL and its table in a build
    order: str | None = None  # its lists start with the highest value of this property
    look: tuple[str, int] = ("#EEEEEE", 35)  # its colour and diameter in Neo4j Browser
    caption: str = "name"
    #: For a node that the pipeline builds: the further columns of its table, which are not published.
    built: dict[str, str] | None = field(default=None, hash=False)


@dataclass(frozen=True, slots=True)
class Relationship:
    name: str  # of its table
    source: str
    target: str
    help: str
    properties: tuple[Property, ...] = ()
    _: KW_ONLY
    #: The column of the source's table that holds the one target's id. Without it, there may be many.
    column: str | None = None
    required: bool = False
    field: str | None = None  # of the source in GraphQL
    back: tuple[str, str] | None = None  # the target's field, and its help
    shares: str | None = None  # the name of another relationship, whose type it has in the stores and RDF

    @property
    def type(self) -> str:
        return self.shares or self.name
