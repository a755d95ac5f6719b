import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkgraph.english.predicates import predicate_lemma, third_person, verb_lemma
from folkgraph.english.verbalize import negate, verbalize
from folkgraph.extraction.normalise import published_triple
from folkgraph.schema.records import Triple

NEGATIONS = {
    "love": "do not love",
    "relies on": "does not rely on",
    "are": "are not",
    "has": "does not have",
    "has been": "has not been",
    "are buying": "are not buying",
    "can swim": "cannot swim",
    "do": "do not do",
    "always tip": "do not always tip",
    "often tip": "often do not tip",
    "ever tips": "never tips",
    "still write": "no longer write",
}
PARTICIPLES = """love:loving hate:hated hope:hoping hop:hopping stop:stopped visit:visiting open:opened
offer:offering prefer:preferred create:creating treat:treated use:using focus:focused miss:missing
try:tried play:playing die:dying agree:agreed need:needed bring:bringing change:changing belong:belonging
argue:arguing settle:settled travel:travelling control:controlled decide:deciding develop:developed
teach:taught ignore:ignoring honor:honored compete:competing eat:eaten write:writing go:going
become:becoming"""


@pytest.mark.parametrize(("predicate", "negative"), NEGATIONS.items())
def test_importing_a_negation_undoes_verbalizing_it(predicate, negative):
    assert negate(predicate) == negative
    assert published_triple("e", "they", negative, "it") == Triple("e", "they", predicate, "it", True)
    assert negate(negative) == negative
    assert predicate_lemma(negative) == predicate_lemma(predicate)


@pytest.mark.parametrize(
    ("predicate", "sentence"),
    [
        ("don't need", "Germans do not need tea."),
        ("cant brew", "Germans cannot brew tea."),
        ("still don't brew", "Germans do not brew tea."),
        ("do want", "Germans do want tea."),
    ],
)
def test_an_imported_triple_says_what_it_said(predicate, sentence):
    assert verbalize(published_triple("german", "germans", predicate, "tea ")) == sentence


@pytest.mark.parametrize(
    ("predicate", "negative"),
    [
        ("don't love", "do not love"),
        ("Doesn’t love", "does not love"),
        ("arent", "are not"),
        ("can't stand", "cannot stand"),
        ("really won't eat", "really will not eat"),
        ("try not to eat", "do not try not to eat"),
    ],
)
def test_a_negated_predicate_is_negated_once(predicate, negative):
    assert verbalize(Triple("german", "Germans", predicate, "it", True)) == f"Germans {negative} it."


def test_each_form_leads_back_to_its_verb():
    for verb, participle in (pair.split(":") for pair in PARTICIPLES.split()):
        assert (verb_lemma(participle), verb_lemma(third_person(verb))) == (verb, verb)


@given(st.text())
def test_any_filter_has_a_lemma(text):
    assert " " not in predicate_lemma(text)
