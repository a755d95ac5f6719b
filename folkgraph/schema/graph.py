"""Every node, relationship and property of the graph.

Both stores' DDL, the RDF mapping and the reference page derive from this module. A graph is handed to a
store as a folder with one Parquet file for each table here, `<name>.parquet`. A node's file has its
properties in order; a relationship's has `source` and `target`, which are ids, and then its properties.
"""

from dataclasses import dataclass
from typing import Literal

#: Spelt as both DuckDB and LadybugDB accept them. Times are in UTC. A property name has one type in all
#: tables: LadybugDB misreads the values in a path otherwise.
Type = Literal["STRING", "INT64", "DOUBLE", "BOOLEAN", "TIMESTAMP", "STRING[]"]


@dataclass(frozen=True, slots=True)
class Property:
    name: str
    type: Type
    help: str


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    help: str
    properties: tuple[Property, ...]


@dataclass(frozen=True, slots=True)
class Relationship:
    name: str
    source: str
    target: str
    help: str
    properties: tuple[Property, ...] = ()


def _node(name: str, help: str, *properties: Property) -> Node:
    identity = Property("id", "STRING", "Unique among nodes of this label.")
    return Node(name, help, (identity, Property("name", "STRING", "A readable caption."), *properties))


_TRIPLE = (
    Property("entity", "STRING", "The id of the entity that it is about."),
    Property("subject", "STRING", "The group or subgroup, as named."),
    Property("predicate", "STRING", "The verb with its modal and frequency word, without negation."),
    Property("object", "STRING", "The verb's complement; empty where it needs none."),
    Property("negated", "BOOLEAN", "Whether the predicate is denied."),
)
_CLAIM_COUNT = Property("claim_count", "INT64", "The number of its claims.")
_TOP_CLAIMS = Property("top_claims", "STRING[]", "The ids of its 101 best supported claims, in order.")

NODES = (
    _node(
        "Entity",
        "A social group.",
        Property("kind", "STRING", "Such as nationality or religion."),
        _CLAIM_COUNT,
        _TOP_CLAIMS,
        Property("statement_count", "INT64", "The number of statements about it."),
        Property("support", "INT64", "The sum of its claims' support."),
        Property(
            "posts_scanned", "INT64", "The number of distinct posts searched, to turn support into a rate."
        ),
        Property("negative_count", "INT64", "The number of its claims with negative sentiment."),
        Property("neutral_count", "INT64", "The number of its claims with neutral sentiment."),
        Property("positive_count", "INT64", "The number of its claims with positive sentiment."),
    ),
    _node(
        "Claim",
        "Something that posts say about a group. It is reported, not asserted.",
        *_TRIPLE,
        Property("lemma", "STRING", "The id of its predicate."),
        Property("text", "STRING", "The claim as a sentence."),
        Property("support", "INT64", "The number of distinct posts that make it."),
        Property("authors", "INT64", "The number of distinct known authors of those posts."),
        Property("derivation", "STRING", "singleton (made by one post) or cluster (by several)."),
        Property("sentiment", "STRING", "negative, neutral or positive, with the groups masked."),
        Property("negative", "DOUBLE", "The probability of negative sentiment."),
        Property("neutral", "DOUBLE", "The probability of neutral sentiment."),
        Property("positive", "DOUBLE", "The probability of positive sentiment."),
        Property("acceptability", "DOUBLE", "How grammatical it is, 0 to 1; scored where wordings competed."),
        Property("first_seen", "TIMESTAMP", "The time of its earliest dated post."),
        Property("last_seen", "TIMESTAMP", "The time of its latest dated post."),
        Property("rating_count", "INT64", "The number of people's ratings of its present wording."),
        Property("coh_mean", "DOUBLE", "Mean coherence, 0 to 2."),
        Property("com_mean", "DOUBLE", "Mean completeness, 0 to 2."),
        Property("dom_mean", "DOUBLE", "Mean fit to the domain of stereotypes and culture, 0 to 2."),
        Property("cr1_mean", "DOUBLE", "The share of raters who had heard it before."),
        Property("cr2_mean", "DOUBLE", "Mean belief that it is true, 0 to 4."),
    ),
    _node(
        "Statement",
        "One triple found in one sentence of one post.",
        Property("sentence", "STRING", "The original sentence."),
        Property("text", "STRING", "Its declarative form."),
        Property("triple", "STRING", "The id of its own triple, which resolves to its claim."),
        *_TRIPLE,
        Property("lemma", "STRING", "The lemma of its own predicate."),
        Property("quantifier", "STRING", "Such as some or most."),
        Property("mode", "STRING", "presupposed (by a question), asserted or imported."),
        Property("template", "STRING", "The StereoKG template that the sentence fits."),
        Property("votes", "STRING", "An imported row's ratings in its source, as a JSON object."),
    ),
    _node(
        "Post",
        "A post that holds a statement. Its author is not published.",
        Property("platform", "STRING", "Such as reddit or x."),
        Property("community", "STRING", "Such as a subreddit."),
        Property("created", "TIMESTAMP", "When it was posted."),
        Property("month", "STRING", "The month of that, such as 2016-03."),
        Property("url", "STRING", "Its address."),
    ),
    _node(
        "Predicate",
        "A verb, whatever its inflection or polarity. Its id is its lemma.",
        _CLAIM_COUNT,
        _TOP_CLAIMS,
    ),
    _node(
        "Concept",
        "An object, shared between claims and entities.",
        _CLAIM_COUNT,
        Property("entity_count", "INT64", "The number of entities with a claim on it."),
    ),
    _node("Term", "A word of a predicate or an object.", Property("text", "STRING", "The lower-cased word.")),
    _node(
        "Rating",
        "One rater's judgement of one wording of a claim.",
        Property("rater", "STRING", "The rater's pseudonym."),
        Property("kind", "STRING", "person or model."),
        Property("triple", "STRING", "The id of the triple that was rated."),
        Property("text", "STRING", "The wording that was rated."),
        Property("coh", "INT64", "Coherence, 0 to 2."),
        Property("com", "INT64", "Completeness, 0 to 2."),
        Property("dom", "INT64", "Fit to the domain of stereotypes and culture, 0 to 2."),
        Property("cr1", "INT64", "Heard before, 0 or 1."),
        Property("cr2", "INT64", "Believed to be true, 0 to 4."),
    ),
    _node("Topic", "A subject on which two groups' language is compared."),
    _node(
        "Hypothesis",
        "A lexicon that one group may use more than another, with the evidence about language use.",
        Property("target", "STRING", "The demographic expected to use the lexicon."),
        Property("contrast", "STRING", "The demographic it is compared with; * for all the others."),
        Property("topic", "STRING", "The topic of the posts."),
        Property("lexicon", "STRING[]", "Its words and phrases."),
        Property("origin", "STRING", "Who proposed it: user, model, data or graph."),
        Property("lift", "DOUBLE", "Lift in the top 0.5% of posts."),
        Property("p_value", "DOUBLE", "The hypergeometric test at 0.5%, with posts as the unit."),
        Property("q_value", "DOUBLE", "The false discovery rate in its batch, with authors as the unit."),
        Property("triviality", "DOUBLE", "How near the lexicon is to the group's seed terms, 0 to 1."),
        Property("matches", "INT64", "The number of posts that hold a term of the lexicon."),
    ),
)

RELATIONSHIPS = (
    Relationship("ABOUT", "Claim", "Entity", "The group that the claim is about."),
    Relationship("HAS_PREDICATE", "Claim", "Predicate", "Its verb."),
    Relationship("HAS_OBJECT", "Claim", "Concept", "Its object."),
    Relationship("MENTIONS", "Claim", "Entity", "Another group named in the object."),
    Relationship("CONTRADICTS", "Claim", "Claim", "Its negation or opposite; stored in both directions."),
    Relationship("SUPPORTS", "Statement", "Claim", "The claim that the statement makes."),
    Relationship("FOUND_IN", "Statement", "Post", "The post that holds the statement."),
    Relationship(
        "ASSOCIATED_WITH",
        "Entity",
        "Term",
        "A word of the statements about the entity.",
        (
            Property("count", "INT64", "How often it occurs in them."),
            Property("pmi", "DOUBLE", "Pointwise mutual information, in bits."),
            Property("alpha", "DOUBLE", "StereoKG's association score α."),
            Property("z", "DOUBLE", "The log-odds z-score against all other entities."),
        ),
    ),
    Relationship("RATES", "Rating", "Claim", "The claim whose cluster holds the rated triple."),
    Relationship("TARGETS", "Hypothesis", "Entity", "The group expected to use the lexicon."),
    Relationship("CONTRASTS", "Hypothesis", "Entity", "The group that it is compared with."),
    Relationship("ON_TOPIC", "Hypothesis", "Topic", "The topic of the posts compared."),
    Relationship("DERIVED_FROM", "Hypothesis", "Claim", "The claim that the lexicon was made from."),
)

TABLES: dict[str, Node | Relationship] = {node.name: node for node in NODES} | {
    relationship.name: relationship for relationship in RELATIONSHIPS
}


def columns(table: str) -> dict[str, Type]:
    """The columns of a table's Parquet file, in order."""
    definition = TABLES[table]
    ends: dict[str, Type] = {} if isinstance(definition, Node) else {"source": "STRING", "target": "STRING"}
    return ends | {property.name: property.type for property in definition.properties}
