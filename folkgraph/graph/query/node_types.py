"""The kinds of thing that can be read: their properties, their links and their usual order."""

from dataclasses import dataclass

from folkgraph.schema.graph import NODES, TABLES, Property

#: Properties and directions (True for descending), the first deciding most.
Order = tuple[tuple[str, bool], ...]

#: Ids of an entity's or a predicate's first claims in the usual order, stored to spare sorting them all.
SHORTLIST = "top_claims"

#: Properties that no node lacks. Sorting on any other has to place the nulls.
ALWAYS_SET = frozenset(
    {"id", "name", "entity", "subject", "predicate", "object", "negated", "lemma", "text", "support"}
    | {"derivation", "sentiment", "sentence", "mode", "claim_count", "term", "count", "pmi", "alpha", "z"}
)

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


def _one(relationship: str, target: str) -> Link:
    return Link(f"-[:{relationship}]->", target, TABLES[relationship].help, many=False)


def _incoming(relationship: str, source: str, help: str) -> Link:
    return Link(f"<-[:{relationship}]-", source, help)


LINKS: dict[str, dict[str, Link]] = {
    "Claim": {
        "about": _one("ABOUT", "Entity"),
        "concept": _one("HAS_OBJECT", "Concept"),
        "statements": _incoming("SUPPORTS", "Statement", "The statements that make it."),
        "contradictions": Link("-[:CONTRADICTS]->", "Claim", "Its negations and opposites."),
        "mentions": Link("-[:MENTIONS]->", "Entity", "Other groups named in its object."),
        "ratings": _incoming("RATES", "Rating", "Ratings of any of its wordings."),
        "hypotheses": _incoming("DERIVED_FROM", "Hypothesis", "Hypotheses made from it."),
    },
    "Entity": {
        "claims": _incoming("ABOUT", "Claim", "What posts claim about it."),
        "mentioned_in": _incoming("MENTIONS", "Claim", "Claims about other groups that name it."),
        "associations": Link("", ASSOCIATION, "The words of the statements about it."),
        "hypotheses": _incoming("TARGETS", "Hypothesis", "Hypotheses about its own language."),
    },
    "Statement": {"claim": _one("SUPPORTS", "Claim"), "post": _one("FOUND_IN", "Post")},
    "Post": {"statements": _incoming("FOUND_IN", "Statement", "The statements found in it.")},
    "Predicate": {"claims": _incoming("HAS_PREDICATE", "Claim", "The claims with this verb.")},
    "Concept": {"claims": _incoming("HAS_OBJECT", "Claim", "The claims with this object.")},
    "Rating": {"claim": _one("RATES", "Claim")},
    "Hypothesis": {
        "target_entity": _one("TARGETS", "Entity"),
        "contrast_entity": _one("CONTRASTS", "Entity"),
        "claim": _one("DERIVED_FROM", "Claim"),
    },
    "Topic": {"hypotheses": _incoming("ON_TOPIC", "Hypothesis", "The hypotheses tested on it.")},
    ASSOCIATION: {},
}

PROPERTIES: dict[str, dict[str, Property]] = {
    node.name: {property.name: property for property in node.properties if property.name != SHORTLIST}
    for node in NODES
    if node.name in LINKS
} | {
    ASSOCIATION: {
        "id": Property("id", "STRING", "The id of its term."),
        "term": Property("term", "STRING", "The lower-cased word."),
        **{property.name: property for property in TABLES["ASSOCIATED_WITH"].properties},
    }
}

#: The order of a list that asks for none. The id breaks ties, and orders the kinds not named here.
USUAL_ORDER: dict[str, Order] = {
    "Claim": (("support", True),),
    "Predicate": (("claim_count", True),),
    "Concept": (("claim_count", True),),
    ASSOCIATION: (("alpha", True),),
}


def value_of(kind: str, variable: str, name: str) -> str:
    """The Cypher for a property.

    >>> value_of("Claim", "c", "support"), value_of("Association", "a", "term")
    ('c.support', 'a_term.text')
    """
    if kind == ASSOCIATION and name in ("id", "term"):
        return f"{variable}_term.{'text' if name == 'term' else name}"
    return f"{variable}.{name}"
