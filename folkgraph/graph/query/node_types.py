"""The kinds of thing that can be read: their properties, their links and their usual order."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from folkgraph.schema.graph import NODES, RELATIONSHIPS, TABLES, columns
from folkgraph.schema.tables import Property, Relationship

#: Properties and directions (True for descending), the first deciding most.
Order = tuple[tuple[str, bool], ...]

#: For each order, the property with an entity's or a predicate's first claims, which spares sorting them all.
SHORTLISTS: dict[Order, str] = {
    (("voices", True), ("id", False)): "top_voiced",
    (("support", True), ("id", False)): "top_claims",
}

#: A claim's counts under the filter of the list that it is in, and what they are without one.
MATCHING = {"matching_support": "support", "matching_voices": "voices"}

#: Kinds that are a node together with the properties of the relationship that leads to it.
ASSOCIATION, EXPRESSION = "Association", "Expression"
REACHED_BY = {ASSOCIATION: ("ASSOCIATED_WITH", "Term"), EXPRESSION: ("EXPRESSES", "Trait")}
_ON_RELATIONSHIP = {
    kind: {part.name: part for part in TABLES[name].properties} for kind, (name, _) in REACHED_BY.items()
}


@dataclass(frozen=True, eq=False)
class Link:
    relationship: Relationship
    target: str  # a kind
    help: str
    outgoing: bool = True

    @property
    def source(self) -> str:
        return self.relationship.source if self.outgoing else self.relationship.target

    @property
    def many(self) -> bool:
        return not (self.outgoing and self.relationship.column)

    @property
    def ends(self) -> tuple[str, str]:
        """The columns of the relationship's table: where the link starts, and where it leads."""
        return ("source", "target") if self.outgoing else ("target", "source")

    @cached_property
    def key(self) -> str | None:
        """The property of the relationship's source that always holds its target's id, if there is one."""
        link = self.relationship
        return link.column if link.required and link.column in columns(link.source) else None

    def follow(self, source: str, target: str) -> str:
        """Cypher that goes on to the one node at its end. LadybugDB finds an id faster than a neighbour."""
        if self.key:
            id = f"{target}_key"
            return f"UNWIND [{source}.{self.key}] AS {id} MATCH ({target}:{self.target} {{id: {id}}})"
        return f"OPTIONAL MATCH {self.pattern(source, target)}"

    def pattern(self, source: str, target: str) -> str:
        """
        >>> LINKS["Claim"]["about"].pattern("c", "e")
        '(c)-[:ABOUT]->(e:Entity)'
        """
        type = self.relationship.type
        if self.target in REACHED_BY:
            return f"({source})-[{target}:{type}]->({target}_node:{self.relationship.target})"
        arrow = f"-[:{type}]->" if self.outgoing else f"<-[:{type}]-"
        return f"({source}){arrow}({target}:{self.target})"


PROPERTIES: dict[str, dict[str, Property]] = {
    node.name: {part.name: part for part in node.properties if not part.shortcut}
    for node in NODES
    if node.plural
}
PROPERTIES[ASSOCIATION] = {
    "id": Property("id", "STRING", "The id of its term.", required=True),
    "term": Property("term", "STRING", "The lower-cased word.", required=True),
} | _ON_RELATIONSHIP[ASSOCIATION]
PROPERTIES[EXPRESSION] = PROPERTIES["Trait"] | _ON_RELATIONSHIP[EXPRESSION]

#: Properties that no node lacks. Sorting on any other has to place the nulls.
ALWAYS_SET = frozenset(name for kind in PROPERTIES.values() for name in kind if kind[name].required).union(
    MATCHING
)

#: The property whose highest values start a list that asks for no order. The id breaks ties.
USUAL_ORDER = {node.name: node.order for node in NODES if node.order} | {ASSOCIATION: "z"}


def _links(kind: str) -> Iterator[tuple[str, Link]]:
    reached = {type: name for name, (type, _) in REACHED_BY.items()}
    for link in RELATIONSHIPS:
        if link.source == kind and link.field:
            yield link.field, Link(link, reached.get(link.type, link.target), link.help)
        if link.target == kind and link.back:
            yield link.back[0], Link(link, link.source, link.back[1], outgoing=False)


LINKS = {kind: dict(_links(kind)) for kind in PROPERTIES}
EVIDENCE = LINKS["Claim"]["statements"]


def value_of(kind: str, variable: str, name: str) -> str:
    """The Cypher for a property.

    >>> value_of("Claim", "c", "support"), value_of("Association", "a", "term")
    ('c.support', 'a_node.text')
    """
    if kind in REACHED_BY and name not in _ON_RELATIONSHIP[kind]:
        return f"{variable}_node.{'text' if name == 'term' else name}"
    return name if name in MATCHING else f"{variable}.{name}"
