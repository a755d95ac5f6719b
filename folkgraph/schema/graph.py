"""Every node, relationship and property of the graph.

The stores' DDL, a build's tables, GraphQL's types, RDF, exports, Neo4j Browser's style and the reference
page derive from this module. A graph is handed to a store as a folder with one Parquet file for each table
here, `<name>.parquet`. A node's file has its properties in order; a relationship's has `source` and
`target`, which are ids, and then its properties.
"""

from dataclasses import fields, replace
from functools import partial
from typing import Any, get_args

from folkgraph.schema.records import SCOPES, SENTIMENTS, STANCES, Mode, Triple
from folkgraph.schema.tables import Node, Property, Relationship, Type

_required = partial(Property, required=True)
_computed = partial(Property, computed=True)
_always_computed = partial(Property, required=True, computed=True)
_shortcut = partial(Property, computed=True, exported=False, shortcut=True)

#: A nested list's usual page, and one more to tell whether there is a next.
FIRST_STATEMENTS = 21


def _node(name: str, help: str, *properties: Property, **details: Any) -> Node:
    identity = _required("id", "STRING", "Unique among nodes of this label.")
    caption = _required("name", "STRING", "A readable caption.", computed=name != "Entity")
    return Node(name, help, (identity, caption, *properties), **details)


_TRIPLE_HELP = {
    "entity": "The id of the entity that it is about.",
    "subject": "The group or subgroup, as named.",
    "predicate": "The verb with its modal and frequency word, without negation.",
    "object": "The verb's complement; empty where it needs none.",
    "negated": "Whether the predicate is denied.",
}
TRIPLE = tuple(
    _required(part.name, "BOOLEAN" if part.type is bool else "STRING", _TRIPLE_HELP[part.name])
    for part in fields(Triple)
)
_CLAIM_COUNT = _always_computed("claim_count", "INT64", "The number of its claims.")
_VOICES = _always_computed("voices", "INT64", "The number of independent sayers of its claims.")
_SHORTLISTS = tuple(
    _shortcut(name, "STRING[]", f"The ids of its 101 claims with most {most}, in order.")
    for name, most in (("top_voiced", "voices"), ("top_claims", "support"))
)
_SCOPE = Property("scope", "STRING", "What it is about: people, culture or state.", choices=SCOPES)
_GROUPS = Property("groups", "STRING[]", "The ids of all the groups of its subject: Black women has two.")
#: What statements and mentions both have.
_SAYING = (
    _required("sentence", "STRING", "The original sentence."),
    _required("text", "STRING", "Its declarative form."),
    Property("triple", "STRING", "The id of its own triple, which resolves to its claim.", indexed=True),
    *TRIPLE,
    _required("lemma", "STRING", "The lemma of its own predicate."),
    Property("quantifier", "STRING", "Such as some or most."),
    _required("mode", "STRING", "presupposed (by a question), asserted or imported.", choices=get_args(Mode)),
    Property("template", "STRING", "The StereoKG template that the sentence fits."),
    Property("votes", "STRING", "An imported row's ratings in its source, as a JSON object."),
    Property(
        "stance",
        "STRING",
        "asserts, or for a mention: prescribes, asks, reports or rejects.",
        choices=STANCES,
    ),
    _SCOPE,
    _GROUPS,
    Property("extractor", "STRING", "What found it, such as rules."),
    Property("language", "STRING", "The language of its post, such as en. The triple is in English."),
    Property("is_copy", "BOOLEAN", "Whether it repeats a long text that an earlier post has."),
    _computed("terms", "STRING[]", "The words of its predicate and object, as written.", exported=False),
)
_BUILT_SAYING = {"claim": "STRING", "post": "STRING", "voice": "STRING"}
_MEASURES = {
    "warmth": "How warm it makes the group seem, -1 to 1.",
    "competence": "How competent it makes the group seem, -1 to 1.",
    "harm": "How offensive it is, 0 to 1.",
}
MEASURES = tuple(_MEASURES)
_FACET = Property("facet", "STRING", "The kind of trait, such as ability or morality.")
_HOLDS = _required("holds", "BOOLEAN", "Whether the trait is said to hold, or its opposite.")

NODES = (
    _node(
        "Entity",
        "A social group.",
        Property("kind", "STRING", "Such as nationality or religion."),
        _CLAIM_COUNT,
        *_SHORTLISTS,
        _computed("statement_count", "INT64", "The number of statements about it."),
        _always_computed("support", "INT64", "The sum of its claims' support."),
        _computed(
            "posts_scanned", "INT64", "The number of distinct posts searched, to turn support into a rate."
        ),
        *(
            _computed(f"{mood}_count", "INT64", f"The number of its claims with {mood} sentiment.")
            for mood in SENTIMENTS
        ),
        _VOICES,
        _computed("mention_count", "INT64", "The number of mentions of it."),
        _computed("term_total", "INT64", "The total that its terms' z-scores compare their voices with."),
        _computed("finding_count", "INT64", "The number of its findings."),
        _computed("scored_voices", "INT64", "The number of voices behind its warmth, competence and harm."),
        *(
            _computed(f"{measure}{suffix}", "DOUBLE", help.format(measure))
            for measure in MEASURES
            for suffix, help in (
                ("", "The mean over voices of the {} of their claims on its people and culture."),
                ("_low", "The lower end of the 95% interval of its {}."),
                ("_high", "The upper end of the 95% interval of its {}."),
            )
        ),
        plural="entities",
        look=("#1F4E79", 80),
        built={},
    ),
    _node(
        "Claim",
        "Something that posts say about a group. It is reported, not asserted.",
        *TRIPLE,
        _required("lemma", "STRING", "The id of its predicate.", indexed=True),
        _required("text", "STRING", "The claim as a sentence."),
        _always_computed("support", "INT64", "The number of distinct posts that make it."),
        _computed("authors", "INT64", "The number of distinct known authors of those posts."),
        _always_computed(
            "derivation",
            "STRING",
            "singleton (made by one post) or cluster (by several).",
            choices=("singleton", "cluster"),
        ),
        _always_computed(
            "sentiment",
            "STRING",
            "negative, neutral or positive, with the groups masked.",
            choices=SENTIMENTS,
        ),
        *(
            _required(mood, "DOUBLE", f"The probability of {mood} sentiment.", probability=True)
            for mood in SENTIMENTS
        ),
        Property(
            "acceptability",
            "DOUBLE",
            "How grammatical it is; scored where wordings competed.",
            probability=True,
        ),
        _computed("first_seen", "TIMESTAMP", "The time of its earliest dated post."),
        _computed("last_seen", "TIMESTAMP", "The time of its latest dated post."),
        _computed("rating_count", "INT64", "The number of people's ratings of its present wording."),
        _computed("coh_mean", "DOUBLE", "Mean coherence, 0 to 2."),
        _computed("com_mean", "DOUBLE", "Mean completeness, 0 to 2."),
        _computed("dom_mean", "DOUBLE", "Mean fit to the domain of stereotypes and culture, 0 to 2."),
        _computed("cr1_mean", "DOUBLE", "The share of raters who had heard it before."),
        _computed("cr2_mean", "DOUBLE", "Mean belief that it is true, 0 to 4."),
        _always_computed(
            "voices", "INT64", "Its independent sayers: an author or a copied text counts once."
        ),
        replace(_SCOPE, computed=True),
        replace(_GROUPS, computed=True),
        *(Property(measure, "DOUBLE", help) for measure, help in _MEASURES.items()),
        _shortcut("first_statements", "STRING[]", f"The ids of its first {FIRST_STATEMENTS} statements."),
        plural="claims",
        order="voices",
        look=("#F2C14E", 80),
        built={"mentions": "STRING[]", "stated_authors": "INT64"},
    ),
    _node(
        "Statement",
        "One triple that one sentence of one post asserts.",
        *_SAYING,
        _computed(
            "voice", "INT64", "Which of its claim's voices said it, from 1. It says nothing across claims."
        ),
        _computed("repeats", "INT64", "On a voice's earliest statement of the claim, how many more it has."),
        _shortcut("post", "STRING", "The id of its post."),
        plural="statements",
        look=("#F7E1A0", 50),
        built=_BUILT_SAYING,
    ),
    _node(
        "Mention",
        "A triple that a post voices without asserting it. It supports no claim.",
        *_SAYING,
        Property("harm", "DOUBLE", "How offensive the triple that it voices is, 0 to 1."),
        plural="mentions",
        look=("#F0C9B5", 50),
        built=_BUILT_SAYING,
    ),
    _node(
        "Post",
        "A post that holds a statement or a mention. Its author is not published.",
        _required("platform", "STRING", "Such as reddit or x."),
        Property("community", "STRING", "Such as a subreddit."),
        Property("created", "TIMESTAMP", "When it was posted."),
        _computed("month", "STRING", "The month of that, such as 2016-03."),
        Property("url", "STRING", "Its address."),
        Property("source", "STRING", "The name of the file that it was read from."),
        Property("row_id", "STRING", "Its own id there, as written."),
        _computed("statement_count", "INT64", "The number of statements in it; 0 if it has only mentions."),
        plural="posts",
        look=("#C9CED6", 35),
        built={"author": "STRING", "columns": "MAP(STRING, STRING)"},
    ),
    _node(
        "ColumnValue",
        "A label or a score in a column that was kept from the input. Its name is the column's.",
        _required("value", "STRING", "The cell, as written."),
        Property("number", "DOUBLE", "The same as a number, if it is one."),
        plural="column_values",
        look=("#D5E8C4", 35),
        caption="value",
    ),
    _node(
        "Trait",
        "Something that can be said of any group, with two sides.",
        _FACET,
        Property("origin", "STRING", "catalogue, emergent (from this graph's claims) or own."),
        _required("says", "STRING", "The side on which it holds, such as: are intelligent."),
        _required("denies", "STRING", "The other side, such as: are not intelligent."),
        _CLAIM_COUNT,
        _always_computed("voices", "INT64", "The number of independent sayers of its findings."),
        _computed("entity_count", "INT64", "The number of entities with a finding on it."),
        plural="traits",
        order="voices",
        look=("#3F8F6B", 65),
        built={},
    ),
    _node(
        "Finding",
        "One side of one trait, said of one group's people or culture. It is reported, not asserted.",
        TRIPLE[0],
        Property("kind", "STRING", "The kind of that entity."),
        _required("trait", "STRING", "The id of its trait."),
        _FACET,
        _HOLDS,
        _required("text", "STRING", "The finding as a sentence."),
        _always_computed("voices", "INT64", "The number of independent sayers who assert it."),
        Property("against", "INT64", "The number of those who assert the other side, or reject this one."),
        Property("mentions", "INT64", "The number of its mentions, of any stance."),
        Property("posts", "INT64", "The number of distinct posts that assert it."),
        Property("per_thousand", "DOUBLE", "Its voices per thousand posts scanned."),
        Property("low", "DOUBLE", "The lower end of that rate's 95% Wilson interval."),
        Property("high", "DOUBLE", "Its upper end."),
        _required("z", "DOUBLE", "The log-odds z-score of its voices against all other entities."),
        Property(
            "q",
            "DOUBLE",
            "The false discovery rate at which it is said more of this group.",
            probability=True,
        ),
        *(
            Property(measure, "DOUBLE", f"The mean over its voices of their claims' {measure}.")
            for measure in MEASURES
        ),
        Property("quotations", "STRING[]", "Up to three sentences that say it well, by different voices."),
        plural="findings",
        order="voices",
        look=("#E08A3C", 80),
    ),
    _node(
        "Predicate",
        "A verb, whatever its inflection or polarity. Its id is its lemma.",
        _CLAIM_COUNT,
        *_SHORTLISTS,
        _VOICES,
        plural="predicates",
        order="voices",
        look=("#7FB7A4", 50),
    ),
    _node(
        "Concept",
        "An object, shared between claims and entities.",
        _CLAIM_COUNT,
        Property("entity_count", "INT64", "The number of entities with a claim on it."),
        _VOICES,
        plural="concepts",
        order="voices",
        look=("#8FB8DE", 50),
    ),
    _node(
        "Term",
        "A word of a predicate or an object.",
        _required("text", "STRING", "The lower-cased word."),
        look=("#CDE3F5", 35),
    ),
    _node(
        "Rating",
        "One rater's judgement of one wording of a claim.",
        _required("rater", "STRING", "The rater's pseudonym."),
        Property("kind", "STRING", "person or model."),
        Property("triple", "STRING", "The id of the triple that was rated."),
        _required("text", "STRING", "The wording that was rated."),
        Property("coh", "INT64", "Coherence, 0 to 2."),
        Property("com", "INT64", "Completeness, 0 to 2."),
        Property("dom", "INT64", "Fit to the domain of stereotypes and culture, 0 to 2."),
        Property("cr1", "INT64", "Heard before, 0 or 1."),
        Property("cr2", "INT64", "Believed to be true, 0 to 4."),
        plural="ratings",
        look=("#D9B8E0", 35),
    ),
    _node(
        "Topic", "A subject on which two groups' language is compared.", plural="topics", look=("#B9A6D9", 50)
    ),
    _node(
        "Hypothesis",
        "A lexicon that one group may use more than another, with the evidence about language use.",
        Property("target", "STRING", "The demographic expected to use the lexicon."),
        Property("contrast", "STRING", "The demographic it is compared with; * for all the others."),
        Property("topic", "STRING", "The topic of the posts."),
        Property("lexicon", "STRING[]", "Its words and phrases."),
        Property("origin", "STRING", "Who proposed it: user, model, data or graph."),
        Property("lift", "DOUBLE", "Lift in the top 0.5% of posts."),
        Property(
            "p_value", "DOUBLE", "The hypergeometric test at 0.5%, with posts as the unit.", probability=True
        ),
        Property(
            "q_value",
            "DOUBLE",
            "The false discovery rate in its batch, with authors as the unit.",
            probability=True,
        ),
        Property("triviality", "DOUBLE", "How near the lexicon is to the group's seed terms, 0 to 1."),
        Property("matches", "INT64", "The number of posts that hold a term of the lexicon."),
        plural="hypotheses",
        look=("#6B4C9A", 65),
    ),
)

_SCORES = (
    _required("count", "INT64", "How often it occurs in them."),
    _required("voices", "INT64", "The number of independent sayers who use it there."),
    _required("pmi", "DOUBLE", "Pointwise mutual information, in bits."),
    _required("alpha", "DOUBLE", "StereoKG's association score α."),
    _required("z", "DOUBLE", "The log-odds z-score of its voices against all other entities."),
)

# fmt: off
RELATIONSHIPS = (
    Relationship("ABOUT", "Claim", "Entity", "The group that the claim is about.",
                 column="entity", required=True, field="about", back=("claims", "What posts claim of it.")),
    Relationship("HAS_PREDICATE", "Claim", "Predicate", "Its verb.",
                 column="lemma", required=True, back=("claims", "The claims with this verb.")),
    Relationship("HAS_OBJECT", "Claim", "Concept", "Its object.",
                 column="concept_id", field="concept", back=("claims", "The claims with this object.")),
    Relationship("MENTIONS", "Claim", "Entity", "Another group named in the object.",
                 field="mentions", back=("mentioned_in", "Claims about other groups that name it.")),
    Relationship("CONTRADICTS", "Claim", "Claim", "Its negation or opposite; stored in both directions.",
                 field="contradictions"),
    Relationship("SUPPORTS", "Statement", "Claim", "The claim that the statement makes.",
                 column="claim", required=True, field="claim", back=("statements", "Its evidence.")),
    Relationship("FOUND_IN", "Statement", "Post", "The post that holds the statement.",
                 column="post", required=True, field="post", back=("statements", "The statements in it.")),
    Relationship("CONCERNS", "Mention", "Entity", "The group that the mention is about.",
                 column="entity", required=True, field="about", back=("mentions", "Said but not asserted.")),
    Relationship("APPEARS_IN", "Mention", "Post", "The post that holds the mention.",
                 column="post", required=True, field="post", back=("mentions", "The mentions in it.")),
    Relationship("REFERS_TO", "Mention", "Claim", "The claim that it voices, if some post asserts that.",
                 column="claim", field="claim", back=("mentioned_by", "Where it is voiced, not asserted.")),
    Relationship("HAS_VALUE", "Post", "ColumnValue", "Its cell in a kept column.",
                 field="columns", back=("posts", "The posts with this value.")),
    Relationship("EXPRESSES", "Claim", "Trait", "A trait that it says or denies of its group.", (_HOLDS,),
                 field="traits", back=("claims", "The claims that express either side.")),
    Relationship("MENTION_EXPRESSES", "Mention", "Trait", "A trait that it voices.", (_HOLDS,),
                 field="traits", shares="EXPRESSES"),
    Relationship("EVIDENCE_FOR", "Claim", "Finding", "A finding that it counts towards.",
                 field="findings", back=("claims", "The claims that assert it.")),
    Relationship("FINDING_ABOUT", "Finding", "Entity", "The group that the finding is about.", shares="ABOUT",
                 column="entity", required=True, field="about", back=("findings", "What is said of it.")),
    Relationship("OF_TRAIT", "Finding", "Trait", "Its trait.",
                 column="trait", required=True, field="of_trait", back=("findings", "Of whom it is said.")),
    Relationship("SHARES_VOICE", "Statement", "Statement", "Its voice's first in one of its findings."),
    Relationship("ASSOCIATED_WITH", "Entity", "Term", "A word of the statements about the entity.", _SCORES,
                 field="associations"),
    Relationship("RATES", "Rating", "Claim", "The claim whose cluster holds the rated triple.",
                 column="claim", required=True, field="claim", back=("ratings", "Of any of its wordings.")),
    Relationship("TARGETS", "Hypothesis", "Entity", "The group expected to use the lexicon.",
                 column="target_entity", field="target_entity", back=("hypotheses", "On its own language.")),
    Relationship("CONTRASTS", "Hypothesis", "Entity", "The group that it is compared with.",
                 column="contrast_entity", field="contrast_entity"),
    Relationship("ON_TOPIC", "Hypothesis", "Topic", "The topic of the posts compared.",
                 column="topic", back=("hypotheses", "The hypotheses tested on it.")),
    Relationship("DERIVED_FROM", "Hypothesis", "Claim", "The claim that the lexicon was made from.",
                 column="claim", field="claim", back=("hypotheses", "Hypotheses made from it.")),
)
# fmt: on

TABLES: dict[str, Node | Relationship] = {node.name: node for node in NODES} | {
    relationship.name: relationship for relationship in RELATIONSHIPS
}


def columns(table: str) -> dict[str, Type]:
    """The columns of a table's Parquet file, in order."""
    definition = TABLES[table]
    ends: dict[str, Type] = {} if isinstance(definition, Node) else {"source": "STRING", "target": "STRING"}
    return ends | {property.name: property.type for property in definition.properties}
