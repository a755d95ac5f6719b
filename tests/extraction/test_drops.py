"""Sentences that make no claim, by reason. All are invented."""

import re
from pathlib import Path

import pytest

from folkgraph import extraction
from folkgraph.extraction.reader import Reader
from folkgraph.schema.settings.root import Settings

DROPS = {
    "no_entity": ["", "Cats love boxes.", "Please join us."],
    "bot": ["Germans love bread.\n\n*I am a bot, and this action was performed automatically.*"],
    "quoted": [
        "> Germans love bread.",
        "&gt; Germans love bread.",
        'Fans chant "Germans love bread.',
        '"It is simple. Germans love bread."',
    ],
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
    "yes_no_question": ["Do Germans love bread?", "Germans love bread?"],
    "open_question": ["How do Germans feel about rain?", "How is France seen abroad?"],
    "past_tense": [
        "Why did Germans love bread?",
        "Germans loved bread.",
        "Germans were tidy.",
        "Sadly China let the plan fail.",
    ],
    "modal": ["Why should Germans love bread?", "Germans will love it.", "Germans are going to love rye."],
    "conditional": ["If it rains, Germans stay home.", "Germans stay home if it rains."],
    "reported": [
        "My uncle says Germans love bread.",
        "According to my uncle, Germans love bread.",
        "Germans love bread, a new survey finds.",
        "Senator Doe: Germans love bread",
    ],
    "denied": ["Not all Germans love bread."],
    "sarcasm": ["Germans are famous for their jokes /s"],
    "imperative": ["Germans feel free to answer below."],
    "individual": [
        "My German friend loves bread.",
        "Two Germans are at the door.",
        "The Indian guy is kind.",
    ],
    "headline": ["Germany Opens New Railway Line", "France signs trade deal"],
    "one_off": ["China is building a new bridge.", "Germans are busy this week."],
    "fragment": ["Why Germans love bread", "German bread for beginners"],
    "incomplete": ["Why do Germans seem?", "Americans tend to think."],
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


def test_the_manual_explains_every_reason():
    package = Path(extraction.__file__).parent
    source = "".join(file.read_text(encoding="utf-8") for file in package.rglob("*.py"))
    manual = (package.parents[1] / "docs" / "extraction.md").read_text(encoding="utf-8")
    reasons = {*re.findall(r'Dropped\("(\w+)"', source), *DROPS}
    assert {reason for reason in reasons if f"`{reason}`" not in manual} == set()
