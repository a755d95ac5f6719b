"""Sentences that make no claim, by reason. All are invented."""

import re
from pathlib import Path

import pytest

from folkgraph import extraction
from folkgraph.extraction.grammar.templates import MAY_FIT, TEMPLATES
from folkgraph.extraction.reader import Reader
from folkgraph.schema.records import Passage
from folkgraph.schema.settings.root import Settings

DROPS = {
    "no_entity": ["", "Cats love boxes.", "Please join us."],
    "bot": ["Germans love bread.\n\n*I am a bot, and this action was performed automatically.*"],
    "too_long": ["Germans love " + "very " * 60 + "dark bread.", "Germans love " + "a," * 200],
    "other_sense": [
        "Why are French fries so salty?",
        "Why is German so hard?",
        "German verbs are tricky.",
        "Native Americans are good riders.",
        "Non-Christians enjoy carols.",
        "Why do non Christians enjoy carols?",
        "r/atheism is busy.",
    ],
    "not_subject": [
        "Why do tourists love Germans?",
        "Chinese Malaysians love durian.",
        "I met some Germans.",
    ],
    "open_question": [
        "How do Germans feel about rain?",
        "How is France seen abroad?",
        "How can Indians help their parents?",
    ],
    "past_tense": [
        "Why did Germans love bread?",
        "Germans loved bread.",
    ],
    "modal": ["Germans might love rye.", "Germans are going to love rye."],
    "conditional": ["If it rains, Germans stay home.", "Germans stay home if it rains."],
    "imperative": ["Germans feel free to answer below."],
    "individual": [
        "My German friend loves bread.",
        "Why are two Germans at the door?",
        "The Indian guy is kind.",
    ],
    "not_general": [
        "Germany Opens New Railway Line",
        "India launches a second moon probe",
        "China is building a new dam.",
        "Americans are stuck at the airport tonight.",
    ],
    "incomplete": ["Why do Germans seem?", "Americans tend to think.", "Germans are obsessed with getting"],
    "vague_object": ["Why do Germans love it?", "Germans hate those people."],
    "personal_pronoun": ["Why do Germans stare at me?", "Americans adore him and his dog."],
    "names_user": [
        "Germans love u/some_body.",
        "Why do Germans follow @somebody?",
        "Germans like @anna bake.",
    ],
}


@pytest.mark.parametrize(("reason", "text"), [(reason, text) for reason in DROPS for text in DROPS[reason]])
def test_reason(read, reason, text):
    reading = read(text)
    assert (reading.claims, reading.dropped) == ((), reason)


def test_a_verb_that_does_not_agree_with_its_subject_is_in_the_past():
    (reading,) = Reader(Settings()).read([Passage("Sadly China let the plan fail.")])  # past the screen
    assert reading.dropped == "past_tense"


@pytest.mark.parametrize(
    "text",
    [
        "I don't think Germans love bread.",
        "It is a myth that Germans love bread.",
        "Imagine Germans love bread.",
        "Professor says Germans are tidy",
        "What makes Germans tidy is their schooling.",
        "The bread Germans love is dark.",
    ],
)
def test_an_embedded_clause_is_no_claim(read, text):
    assert not read(text).claims


def test_the_papers_selection_is_one_setting():
    extractor = Reader(Settings(extraction={"templates_only": True}))
    fits, does_not = extractor.read_posts(["Why do Germans love bread?", "Germans love bread."])
    assert (len(fits.claims), does_not.dropped) == (1, "no_template")


@pytest.mark.parametrize("template", TEMPLATES)
def test_no_template_is_lost_before_the_parse(template):
    assert MAY_FIT.search(template.upper())


@pytest.mark.parametrize(
    "text",
    [
        "The French army in Spain.",
        "The French revolution basically.",
        "Consider the trust Germans have in science.",
        "The one thing Germans long for is sunshine.",
    ],
)
def test_a_noun_phrase_makes_no_claim(read, text):
    assert not read(text).statements


def test_the_manual_explains_every_reason():
    package = Path(extraction.__file__).parent
    source = "".join(file.read_text(encoding="utf-8") for file in package.rglob("*.py"))
    manual = (package.parents[1] / "docs" / "extraction.md").read_text(encoding="utf-8")
    reasons = {*re.findall(r'Dropped\("(\w+)"', source), *DROPS}
    assert {reason for reason in reasons if f"`{reason}`" not in manual} == set()
