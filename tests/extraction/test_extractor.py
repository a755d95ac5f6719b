"""What holds of any sentence and any group."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.english.verbalize import verbalize
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.normalise import normalise
from folkgraph.extraction.reader import Reader
from folkgraph.schema.records import Extraction, Passage, Reading, Triple
from folkgraph.schema.settings.root import Settings
from tests.extraction.test_claims import CLAIMS

ENTITIES = {
    "add": ["korean", "nurse", "woman", "millennial"],
    "groups": {"angler": {"members": ["fly fishers"], "singulars": ["fly fisher"]}},
}
FRAMES = [
    "Why do {} love rye bread?",
    "why arent {} fond of rain",
    "Most {} in Ohio rarely drink tea.",
    "How come {} judge strangers?",
]
WORDS = (
    "Germans German Chinese US Islam women why how do are can't have love been not never most 5% u/someone"
)
MARKS = "\" ' , , - ( ) ? . : ; / 's > * … 😀"
SCRAPS = [
    *sorted(phrases("prepositions", "coordinators", "relatives", "degrees")),
    *f"{WORDS} {MARKS} all only got no be your average do".split(),
]


@pytest.mark.parametrize(
    ("members", "entity"),
    [
        ("Koreans", "korean"),
        ("nurses", "nurse"),
        ("women", "woman"),
        ("millennials", "millennial"),
        ("fly fishers", "angler"),
    ],
)
def test_the_rules_treat_every_group_alike(extractor, members, entity):
    theirs = Reader(Settings(entities=ENTITIES)).read_posts([frame.format(members) for frame in FRAMES])
    for own, german in zip(
        theirs, extractor.read_posts([frame.format("Germans") for frame in FRAMES]), strict=True
    ):
        (claim,), (model,) = own.claims, german.claims
        subject = model.triple.subject.replace("Germans", members)
        assert claim.triple == replace(model.triple, entity=entity, subject=subject)


def test_a_new_entity_takes_no_claim_from_another():
    (reading,) = Reader(Settings(entities=ENTITIES)).read_posts(["Indian women love cricket."])
    assert {claim.triple.entity for claim in reading.claims} == {"indian", "woman"}


def test_a_reading_does_not_depend_on_its_batch(extractor):
    texts = list(CLAIMS)
    assert extractor.read_posts(texts[::-1])[::-1] == [extractor.read_posts([text])[0] for text in texts]


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(
                ["", "Why do Germans", "Why are Germans", "Germans are", "Germans think", "How is US"]
            ),
            st.lists(st.sampled_from(SCRAPS) | st.text(max_size=4), max_size=9).map(" ".join),
        ).map(" ".join),
        min_size=20,
        max_size=20,
    )
)
def test_any_text_gives_claims_or_a_reason(extractor, texts):
    for reading in extractor.read_posts(texts):
        assert bool(reading.statements) != bool(reading.dropped)
        for claim in reading.statements:
            assert claim.triple.subject and claim.triple.predicate
            assert "someone" not in verbalize(claim.triple) + claim.statement


def test_a_passage_holds_what_surrounds_its_sentence(extractor):
    post = "Hello. I work with Germans. They are tidy. Ask u/lee.\n\nThey left."
    [[passed, kept]] = extractor.passages([post])
    assert passed == Passage("I work with Germans.", dropped="not_subject")
    assert (kept.before, kept.text) == ("Hello.\nI work with Germans.", "They are tidy.")
    assert kept.after == "Ask [user].\nThey left."


def test_the_fingerprint_follows_what_changes_a_reading():
    changes = [{}, {"extraction": {"max_words": 9}}, {"models": {"parser": "en_core_web_sm"}}]
    assert len({Reader(Settings(**change)).fingerprint for change in changes}) == len(changes)
    for change in ({"extraction": {"mask_by_type": True}}, {"entities": ENTITIES}):
        assert Reader(Settings(**change)).fingerprint == Reader(Settings()).fingerprint


def test_the_normaliser_gives_each_group_its_statement_and_counts_what_it_leaves_out():
    def said(predicate, object):
        triple = Triple("woman", "Indian women", predicate, object, False)
        return Extraction(triple, "", "asserted", groups=("indian",))

    reading = normalise(Reading((said("don't like", " rain"), said("like", "[user]"))), "other")
    assert [each.triple for each in reading.statements] == [
        Triple(entity, "Indian women", "like", "rain", True) for entity in ("woman", "indian")
    ]
    assert {(each.extractor, each.groups) for each in reading.statements} == {("other", ("indian", "woman"))}
    assert reading.discarded == ("names_user",)


def test_the_command_answers_every_line_with_one_line(tmp_path):
    lines = ["Germans love bread. Why do Hindus fast?", "", "Cats\u2028purr", "Do Germans sing?"]
    sent = "\r\n".join(lines).encode("utf-8-sig") + b"\n\xff"
    result = CliRunner().invoke(app, ["extract", "-w", str(tmp_path)], input=sent)
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [answer["text"] for answer in answers] == [*lines, "\ufffd"]
    assert [answer["dropped"] for answer in answers] == [
        None,
        "no_entity",
        "no_entity",
        None,
        "no_entity",
    ]
    assert [(mention["predicate"], mention["stance"]) for mention in answers[3]["mentions"]] == [
        ("sing", "asks")
    ]
    assert answers[0]["claims"][1] == {
        "entity": "hindu",
        "subject": "Hindus",
        "predicate": "fast",
        "object": "",
        "negated": False,
        "statement": "Hindus fast.",
        "quantifier": None,
        "mode": "presupposed",
        "template": "Why do <SUB>",
        "scope": "people",
        "groups": ["hindu"],
        "language": "en",
    }
