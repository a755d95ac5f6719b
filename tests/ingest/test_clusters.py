from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkgraph.english.verbalize import verbalize
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.clustering.judge import Difference, ParaphraseJudge
from folkgraph.ingest.clustering.labels import label, overstating
from folkgraph.ingest.clustering.neighbours import near_pairs
from folkgraph.ingest.clusters import cluster, clustering_fingerprint, contradictions
from folkgraph.models.roles.embedder import Embedder
from folkgraph.models.roles.entailment import Entailment
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings

DEFAULT = Settings()


def triple(text):
    """From "verb object", after an optional "subject:" and "not"; an underscore joins a predicate's words."""
    subject, _, said = text.rpartition(": ")
    predicate, _, rest = said.removeprefix("not ").partition(" ")
    return Triple("german", subject or "Germans", predicate.replace("_", " "), rest, said.startswith("not "))


def prepared(texts):
    triples = [triple(text) for text in texts]
    return triples, Embedder(DEFAULT.models).embed([verbalize(each) for each in triples])


def clusters(texts, options=DEFAULT):
    labels = cluster(*prepared(texts), [1] * len(texts), options)
    return {frozenset(np.array(texts)[labels == label].tolist()) for label in labels}


PARAPHRASES = [
    ("love bread", "German people: love bread"),
    ("love bread", "the Germans: really love their bread"),
    ("love bread", "like bread"),
    ("are punctual", "are on time"),
    ("are religious", "are devout"),
    ("are angry", "get angry"),
    ("are good at maths", "excel at maths"),
    ("are afraid of debt", "fear debt"),
    ("love cars", "love automobiles"),
    ("like eating cake", "like to eat cake"),
    ("not eat horse", "not consume horse"),
    ("rarely_tip", "seldom_tip"),
    ("have 2 kids", "have two children"),
    ("admire the USA", "admire America"),
    ("Women: are tall", "Females: are tall"),
    ("Black people: are tall", "blacks: tend_to be tall"),
    ("Black women: are tall", "black females: are tall"),
    ("teenagers: are rich", "teens: are extraordinarily rich people"),
    ("are more polite", "are way more polite"),
    ("collect cheap shoes", "collect inexpensive shoes"),
    ("German food: is heavy", "German cuisine: is heavy"),
]
OPPOSITES = [
    ("are punctual", "not are punctual"),
    ("love football", "hate football"),
    ("German beer: is cheap", "German beer: is expensive"),
    ("are polite", "are impolite"),
    ("are happy", "are unhappy"),
    ("pay more tax", "pay less tax"),
    ("vote for reform", "vote against reform"),
    ("often_tip", "rarely_tip"),
    ("jaywalk", "not ever_jaywalk"),
    ("have humour", "have no humour"),
    ("love cars", "not like cars"),
    ("are liberal", "are conservative"),
    ("raise prices", "lower prices"),
    # In no list:
    ("are flexible", "are rigid"),
    ("welcome tourists", "shun tourists"),
    ("trust banks", "distrust banks"),
    ("are literate", "are illiterate"),
]
MERELY_DIFFERENT = [
    ("admire the French", "admire the Chinese"),
    ("admire the French", "admire France"),
    ("prefer tea to coffee", "prefer coffee to tea"),
    ("teach Americans to help Indians", "teach Indians to help Americans"),
    ("envy neighbours", "are envied by neighbours"),
    ("are embarrassed", "are embarrassing"),
    ("are happy", "are happier"),
    ("German men: are tall", "German women: are tall"),
    ("are tall", "German men: are tall"),
    ("East Germans: are thrifty", "West Germans: are thrifty"),
    ("are rich", "Germany: is rich"),
    ("French people: are chic", "Frenchwomen: are chic"),
    ("admire actors", "admire actresses"),
    ("Black people: are tall", "African Americans: are tall"),
    ("women: are tall", "Black women: are tall"),
    ("Koreans: are tall", "South Koreans: are tall"),
    ("Latinos: are tall", "Latinas: are tall"),
    ("are nice to people", "are nice to"),
    ("are cheap", "are small"),
    ("need old cars", "want old cars"),
    ("eat pork", "eat beef"),
    ("eat pork", "eat meat"),
    ("love dogs", "love cats"),
    ("love cars", "love fast cars"),
    ("have eyes", "have pretty eyes"),
    ("rest on Saturday", "rest on Sunday"),
    ("work 35 hours a week", "work 40 hours a week"),
    ("tip 5%", "tip $5"),
    ("always_recycle", "sometimes_recycle"),
    ("can_swim", "must_swim"),
    ("pray", "not always_pray"),
    ("not are rich", "not are poor"),
    ("drink beer", "only_drink beer"),
]


@pytest.mark.parametrize("pair", PARAPHRASES, ids=" = ".join)
def test_paraphrases_join(pair):
    assert len(clusters(pair)) == 1
    assert contradictions(*prepared(pair), DEFAULT) == []


@pytest.mark.parametrize("method", ["paraphrase", "community_detection"])
def test_entities_that_share_their_wordings_get_what_each_would_alone(method):
    options = Settings(clustering={"method": method})
    ours, vectors = prepared([text for pair in (*PARAPHRASES[:5], *OPPOSITES[-5:]) for text in pair])
    both, size = [*ours, *(replace(each, entity="woman") for each in ours)], len(ours)
    alone = cluster(ours, vectors, [1] * size, options)
    together = cluster(both, np.tile(vectors, (2, 1)), [1] * 2 * size, options)
    assert (together[:, None] == together).tolist() == np.kron(np.eye(2), alone[:, None] == alone).tolist()
    links = contradictions(ours, vectors, options)
    assert len(links) >= 5
    assert contradictions(both, np.tile(vectors, (2, 1)), options) == [
        *links,
        *((one + size, other + size) for one, other in links),
    ]


@pytest.mark.parametrize("pair", OPPOSITES, ids=" / ".join)
def test_opposites_stay_apart_and_are_linked(pair):
    assert len(clusters(pair)) == 2
    assert contradictions(*prepared(pair), DEFAULT) == [(0, 1)]


@pytest.mark.parametrize("pair", MERELY_DIFFERENT, ids=" / ".join)
def test_different_claims_stay_apart_and_are_not_linked(pair):
    assert len(clusters(pair)) == 2
    assert contradictions(*prepared(pair), DEFAULT) == []


def test_things_of_different_qualities_are_different_claims():
    qualities, things = (
        ["loud", "big", "heavy", "cheap", "small"],
        ["churches", "cake", "books", "shoes", "movies"],
    )
    texts = [f"collect {quality} {thing}" for quality in qualities for thing in things]
    assert len(clusters(texts)) == len(texts)


def test_a_label_is_no_stronger_than_most_of_its_cluster():
    texts = ["love bread", "like bread", "are extremely rude", "are rude", "are generally rude", "adore cake"]
    triples, labels = list(map(triple, texts)), [0, 0, 1, 1, 1, 2]
    assert overstating(triples, [1, 1, 1, 1, 3, 1], labels) == [True, False, True, True, False, False]
    assert overstating(triples, [2, 1, 1, 3, 1, 1], labels) == [False, False, True, False, False, False]


@pytest.mark.parametrize(
    ("text", "quantifiers", "expected"),
    [
        ("professors: are terrible", ["some", "a few", None], "Some professors are terrible."),
        ("Professors: are terrible", ["some", None], "Some professors are terrible."),
        ("professors: are terrible", ["some", None, "all"], "Professors are terrible."),
        ("the Germans: love tea", ["so many", "most", "a lot"], "Many Germans love tea."),
        ("Germans: not love tea", ["few"], "Most Germans do not love tea."),
        ("Germans: love tea", ["the vast majority", "90%", "almost all"], "Most Germans love tea."),
        ("few women: stay", ["few"], "Few women stay."),
        ("only 2% of Germans: ski", ["only 2%"], "Only 2% of Germans ski."),
        ("German food: is heavy", ["a lot"], "Much German food is heavy."),
    ],
)
def test_a_label_covers_no_more_of_a_group_than_most_of_its_statements(text, quantifiers, expected):
    assert label(triple(text), quantifiers, groups_of(DEFAULT)) == expected


def test_paraphrases_of_paraphrases_do_not_chain(monkeypatch):
    def scores(_, pairs):
        return np.array([["cars" in premise + hypothesis, 0, 0] for premise, hypothesis in pairs], np.float32)

    monkeypatch.setattr(Entailment, "scores", scores)
    found = clusters(["love autos", "love cars", "love vehicles"], Settings(clustering={"threshold": 0.5}))
    assert found == {frozenset({"love autos", "love cars"}), frozenset({"love vehicles"})}


EVERYTHING = sorted({text for pair in PARAPHRASES[:8] + OPPOSITES[:5] for text in pair})


@settings(max_examples=10)
@given(st.permutations(EVERYTHING))
def test_order_does_not_matter(texts):
    def linked(texts):
        return {frozenset((texts[i], texts[j])) for i, j in contradictions(*prepared(texts), DEFAULT)}

    assert clusters(texts) == clusters(EVERYTHING)
    assert linked(texts) == linked(EVERYTHING)


def test_nothing_to_cluster():
    assert len(cluster([], np.empty((0, 0), np.float32), [], DEFAULT)) == 0
    assert contradictions([], np.empty((0, 0), np.float32), DEFAULT) == []


def test_the_papers_method_goes_by_cosine_alone():
    texts = ["are punctual", "not are punctual", "grow turnips", "fly kites"]
    paper = Settings(preset="paper")
    assert clusters(texts, paper) == {frozenset(texts[:2]), frozenset(texts[2:3]), frozenset(texts[3:])}
    assert clusters(texts[::-1], paper) == clusters(texts, paper)
    assert clustering_fingerprint(paper) != clustering_fingerprint(DEFAULT)


def unit_vectors(count, families, spread):
    random = np.random.default_rng(0)
    vectors = random.normal(size=(families, 24))[random.integers(families, size=count)]
    vectors += random.normal(scale=spread, size=vectors.shape)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def test_exact_search_finds_every_near_pair():
    vectors = unit_vectors(200, 100, 0.3)
    expected = [[i, j] for i, j in combinations(range(200), 2) if vectors[i] @ vectors[j] >= 0.9]
    assert near_pairs(vectors, 0.9).tolist() == expected != []


def test_search_in_cells_keeps_nearly_all_pairs():
    vectors = unit_vectors(10_000, 4_000, 0.3)
    exact, found = ({*map(tuple, near_pairs(vectors, 0.9, exact).tolist())} for exact in (True, False))
    assert len(exact & found) >= 0.95 * len(exact) > 1000


def test_pairs_stay_linear_when_everything_is_near():
    assert len(near_pairs(unit_vectors(1000, 1, 0.01), 0.9)) <= 10 * 1000


def test_a_swap_that_opposes_nothing_is_soon_given_up_and_one_that_does_is_not():
    objects = [f"{word} {n}" for n in range(20) for word in ("rich", "poor", "here", "there")]
    triples = [Triple("german", "Germans", "are", object, False) for object in objects]
    pairs = [
        Difference(n, n + 1, (objects[n][:4],), (objects[n + 1][:4],)) for n in range(0, len(objects), 2)
    ]
    asked = []

    def entail(sentences):
        asked.extend(sentences)
        return np.array([[1, 0, 1] if "here" not in premise else [0, 1, 0] for premise, _ in sentences])

    assert sorted(pair.first for pair in ParaphraseJudge(triples, entail, 0.9).opposites(pairs)) == [
        *range(0, 80, 4)
    ]
    assert sum("here" in premise for premise, _ in asked) == 5
