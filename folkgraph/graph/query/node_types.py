"""The kinds of thing that can be read: their properties, their links and their usual order."""

from collections.abc import Iterator
from dataclasses import dataclass

from folkgraph.schema.graph import NODES, RELATIONSHIPS, TABLES
from folkgraph.schema.tables import Property

#: Properties and directions (True for descending), the first deciding most.
Order = tuple[tuple[str, bool], ...]

#: For each order, the property with an entity's or a predicate's first claims, which spares sorting them all.
SHORTLISTS: dict[Order, str] = {
    (("voices", True), ("id", False)): "top_voiced",
    (("support", True), ("id", False)): "top_claims",
}

#: A claim's counts under the filter of the list that it is in, and what they are without one.
MATCHING = {"matching_support": "support", "matching_voices": "voices"}

#: An entity's term together with the figures on the relationship that leads to it.
ASSOCIATION = "Association"


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    arrow: str
    target: str
    help: str
    many: bool = True

    def pattern(self, source: str, target: str) -> str:
        """
        >>> Link("-[:ABOUT]->", "Entity", "").pattern("c", "e")
        '(c)-[:ABOUT]->(e:Entity)'
        """
        if self.target == ASSOCIATION:
            return f"({source})-[{target}:ASSOCIATED_WITH]->({target}_term:Term)"
        return f"({source}){self.arrow}({target}:{self.target})"


PROPERTIES: dict[str, dict[str, Property]] = {
    node.name: {part.name: part for part in node.properties if part.name not in SHORTLISTS.values()}
    for node in NODES
    if node.plural
} | {
    ASSOCIATION: {
        "id": Property("id", "STRING", "The id of its term.", required=True),
        "term": Property("term", "STRING", "The lower-cased word.", required=True),
        **{property.name: property for property in TABLES["ASSOCIATED_WITH"].properties},
    }
}

#: Properties that no node lacks. Sorting on any other has to place the nulls.
ALWAYS_SET = frozenset(name for kind in PROPERTIES.values() for name in kind if kind[name].required).union(
    MATCHING
)

#: The property whose highest values start a list that asks for no order. The id breaks ties.
USUAL_ORDER = {node.name: node.order for node in NODES if node.order} | {ASSOCIATION: "z"}


def _links(kind: str) -> Iterator[tuple[str, Link]]:
    for link in RELATIONSHIPS:
        if link.source == kind and link.field:
            yield link.field, Link(f"-[:{link.name}]->", link.target, link.help, many=not link.column)
        if link.target == kind and link.back:
            yield link.back[0], Link(f"<-[:{link.name}]-", link.source, link.back[1])


LINKS = {kind: dict(_links(kind)) for kind in PROPERTIES}
LINKS["Entity"]["associations"] = Link("", ASSOCIATION, "The words of the statements about it.")


def value_of(kind: str, variable: str, name: str) -> str:
    """The Cypher for a property.

    >>> value_of("Claim", "c", "support"), value_of("Association", "a", "term")
    ('c.support', 'a_term.text')
    """
    if kind == ASSOCIATION and name in ("id", "term"):
        return f"{variable}_term.{'text' if name == 'term' else name}"
    return name if name in MATCHING else f"{variable}.{name}"
