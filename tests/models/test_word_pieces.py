import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from folkgraph.models.backends import word_pieces
from folkgraph.models.download import hub
from folkgraph.schema.settings.models import ModelSettings

PARTS = [
    " ",
    "  ",
    "\t",
    "\n",
    "\x00",
    "Danes",
    "unaffable",
    "[SEP]",
    "«",
    "é",
    "\u0301",
    "ΟΣ",
    "德国",
    "😂",
    "n't",
]


def tokenizer_of(name):
    tokenizer = Tokenizer.from_file(str(hub.fetch(name) / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(12)
    return tokenizer


@pytest.fixture(scope="module")
def bert():
    tokenizer = tokenizer_of(ModelSettings().embedder)
    return tokenizer, word_pieces.WordPieces(tokenizer)


@given(st.lists(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=20).map("".join), max_size=4))
@example(["", " a  b ", "a," * 20, "a " * 10, "a " * 11, "\x00a"])
def test_the_tokens_and_their_places_are_those_of_the_tokenizer(bert, texts):
    tokenizer, by_word = bert
    for own, its in zip(by_word.encode(texts), tokenizer.encode_batch(texts), strict=True):
        assert (own.ids, own.type_ids) == (its.ids, its.type_ids)
        assert all(own.token_to_chars(place) == its.token_to_chars(place) for place in range(len(its)))


def test_forgetting_words_harms_no_text_that_was_encoded_before(bert, monkeypatch):
    (before,) = bert[1].encode(["Danes hum"])
    monkeypatch.setattr(word_pieces, "_MOST_WORDS", 0)
    bert[1].encode(["Swedes sing"])
    assert before.token_to_chars(2) == (6, 9)


def test_a_tokenizer_that_reads_spaces_is_left_alone(bert):
    assert word_pieces.splits_at_spaces(bert[0])
    assert not word_pieces.splits_at_spaces(tokenizer_of(ModelSettings().entailment))
