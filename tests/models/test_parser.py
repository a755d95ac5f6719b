import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from folkgraph.english.tokens import PARSER_TOKEN
from folkgraph.ingest.pipeline import DEMO_POSTS
from folkgraph.models.parsing import batched
from folkgraph.models.parsing.by_spacy import SpacyParser
from folkgraph.models.roles.parser import Parser, fetch_parser
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.toolchain import conda

SENTENCES = [["They", "love", "bread", "."], ["It", "is", "a", "long", "way", "home", "."], ["Yes"]]


LIFTED = ["A", "man", "came", "in", "yesterday", "who", "was", "tall", ",", "more", "so", "than", "I", "."]
WORDS = [*LIFTED, "They", "Why", "do", "n't", "love", "that", "and", "?", "3.5", "😂", "COS", "zxqv", "NOUN"]


@pytest.fixture(scope="module")
def by_spacy():
    unused = ["ner", "lemmatizer", "attribute_ruler"]
    return SpacyParser(spacy.load(fetch_parser("en_core_web_md"), exclude=unused))


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=30), min_size=1, max_size=40))
@example([LIFTED, ["What", "did", "you", "say", "that", "they", "were", "talking", "about", "?"]] * 30)
def test_the_parses_are_those_of_spacy_itself(by_spacy, sentences):
    for own, its in zip(
        Parser(ModelSettings(precision="fp32")).parse(sentences), by_spacy.parse(sentences), strict=True
    ):
        assert (own.tags, own.relations, own.heads) == (its.tags, its.relations, its.heads)
        assert own.scores == pytest.approx(its.scores, abs=1e-3)


def test_int8_changes_few_tags_and_heads():
    posts = [json.loads(line) for line in DEMO_POSTS.read_text("utf-8").splitlines()]
    sentences = [PARSER_TOKEN.findall(post["text"]) for post in posts]
    quick, exact = (Parser(ModelSettings(precision=each)).parse(sentences) for each in ("auto", "fp32"))
    for name in ("tags", "heads"):
        own, its = (np.concatenate([getattr(parse, name) for parse in parses]) for parses in (quick, exact))
        assert len(own) > 1000
        assert np.mean(own == its) > 0.98


def test_forgetting_the_words_that_were_embedded_changes_no_parse(monkeypatch):
    own = Parser(ModelSettings())
    before = own.parse(SENTENCES)
    monkeypatch.setattr(batched, "_MOST_WORDS", 0)
    own.parse([WORDS])
    assert all(
        np.array_equal(one.scores, other.scores)
        for one, other in zip(before, own.parse(SENTENCES), strict=True)
    )


def test_a_pipeline_of_another_build_is_run_by_spacy(tmp_path):
    shutil.copytree(fetch_parser("en_core_web_md"), tmp_path, dirs_exist_ok=True)
    config = tmp_path / "config.cfg"
    config.write_text(config.read_text().replace("learn_tokens = false", "learn_tokens = true"))
    own = Parser(ModelSettings(parser=str(tmp_path)))
    assert own.parse(SENTENCES)[0].heads == [1, 1, 1, 1]
    assert isinstance(own._loaded, SpacyParser)


def test_a_parse_is_the_same_alone_and_in_a_batch():
    own = Parser(ModelSettings())
    together = own.parse(SENTENCES)
    assert (together[0].relations, together[0].heads) == (["nsubj", "ROOT", "dobj", "punct"], [1, 1, 1, 1])
    for words, parse in zip(SENTENCES, together, strict=True):
        assert np.array_equal(own.parse([words])[0].scores, parse.scores)


def test_two_first_uses_download_once_and_then_need_no_network(tmp_path, monkeypatch):
    monkeypatch.setattr(conda, "user_cache_path", lambda name: tmp_path)
    reports = []
    with ThreadPoolExecutor() as pool:
        (folder,) = set(
            pool.map(fetch_parser, ["en_core_web_sm"] * 2, [lambda *report: reports.append(report)] * 2)
        )
    assert sum(done == total for _, done, total in reports) == 1
    monkeypatch.setitem(sys.modules, "rattler", None)
    assert fetch_parser("en_core_web_sm") == folder
    assert Parser(ModelSettings(parser=str(folder))).parse(SENTENCES)[0].tags[:2] == ["PRP", "VBP"]


def test_a_parser_that_cannot_be_had_is_named_with_its_setting(tmp_path):
    for name in ("stanza", str(tmp_path)):
        with pytest.raises(FolkgraphError, match=rf"the parser {name} .*`parser` under \[models\]"):
            Parser(ModelSettings(parser=name)).parse(SENTENCES)
