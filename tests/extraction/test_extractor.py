"""What holds of any sentence and any group."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.english.verbalize import verbalize
from folkgraph.extraction.extractor import Extractor, extractor_fingerprint
from folkgraph.extraction.rules.lexicon import phrases
from folkgraph.extraction.sentences import candidate_sentences
from folkgraph.groups.matching import groups_of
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
    *f"{WORDS} {MARKS}".split(),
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
    theirs = Extractor(Settings(entities=ENTITIES)).read([frame.format(members) for frame in FRAMES])
    for own, german in zip(
        theirs, extractor.read([frame.format("Germans") for frame in FRAMES]), strict=True
    ):
        (claim,), (model,) = own.claims, german.claims
        subject = model.triple.subject.replace("Germans", members)
        assert claim.triple == replace(model.triple, entity=entity, subject=subject)


def test_a_new_entity_takes_no_claim_from_another():
    (reading,) = Extractor(Settings(entities=ENTITIES)).read(["Indian women love cricket."])
    assert {claim.triple.entity for claim in reading.claims} == {"indian", "woman"}


def test_a_reading_does_not_depend_on_its_batch(extractor):
    texts = list(CLAIMS)
    assert extractor.read_texts(texts[::-1])[::-1] == [extractor.read_texts([text])[0] for text in texts]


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
    for reading in extractor.read_texts(texts):
        assert bool(reading.claims) != bool(reading.dropped)
        for claim in reading.claims:
            assert claim.triple.subject and claim.triple.predicate
            assert "someone" not in verbalize(claim.triple) + claim.statement


def test_candidates_are_plain_sentences_without_users_or_links():
    post = (
        "@anna @ben Dr. Lee moved to the U.S. in May. Nice! Ask /u/lee or lee@example.org about Germans.\n"
        "```\nGermans = 1\n```\n"
        "1. See [this *French* page](https://example.org/x) or https://example.org/china"
    )
    assert candidate_sentences(post, groups_of(Settings())) == [
        "Dr. Lee moved to the U.S. in May.",
        "Ask [user] or [user] about Germans.",
        "See this French page or [link]",
    ]


def test_the_fingerprint_follows_what_changes_a_reading():
    changes = [
        {},
        {"entities": ENTITIES},
        {"extraction": {"max_words": 9}},
        {"models": {"parser": "en_core_web_sm"}},
    ]
    assert len({extractor_fingerprint(Settings(**change)) for change in changes}) == len(changes)
    assert extractor_fingerprint(Settings(extraction={"mask_by_type": True})) == extractor_fingerprint(
        Settings()
    )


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
        "yes_no_question",
        "no_entity",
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
    }
