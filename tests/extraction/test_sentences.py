# ruff: noqa: E501
import time
from unittest.mock import patch

import duckdb
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from folkgraph.extraction import sentences
from folkgraph.extraction.sentences import bot_signatures, post_sentences
from folkgraph.groups.matching import groups_of
from folkgraph.schema.settings.root import Settings


def shown(text):
    return " // ".join("> " * each.quoted + each.text for each in post_sentences([text])[0])


QUOTES = {
    "> Danes hum.\nFinns sing.\n\nNo.": "> Danes hum. // > Finns sing. // No.",
    "&gt; Danes hum.\r\n&gt; Finns sing.\r\n\r\nNo.": "> Danes hum. // > Finns sing. // No.",
    "- > Danes hum.\n\n> > Finns sing.": "> Danes hum. // > Finns sing.",
    ">be me\n>Danes hum\nFinns sing": "> be me // > Danes hum // Finns sing",
    ">>1234 (OP)\nDanes hum": "Danes hum",
    ">!Danes hum!<": "Danes hum",
    "<blockquote><p>Danes hum.</p><p>Finns sing.</p></blockquote><p>No.</p>": "> Danes hum. // > Finns sing. // No.",
    "<p>&gt; Danes hum<br>No</p>": "> Danes hum // No",
    '<a href="#p1" class="quotelink">&gt;&gt;1</a><br><span class="quote">&gt;Danes hum</span><br>No': "> Danes hum // No",
    "He said “Look. Danes hum.” No.": 'He said "Look. // > Danes hum." // No.',
}
MARKUP = {
    "# Danes\n1. **Danes** _really_ ~~sing~~ hum\n* `Finns` ^sing": "Danes // Danes really hum // Finns sing",
    "```\nDanes = 1\n\nFinns = 2\n```\nNo.": "No.",
    "[Danes][1] hum [well](https://example.org/a_(b)).\n\n[1]: https://example.org": "Danes hum well.",
    "    Danes hum if 1 < 2 and <so on>.": "Danes hum if 1 < 2 and <so on>.",
    "<p>Danes don&#39;t <b>h</b>um &amp; <del>never</del> sing</p><p>No</p>": "Danes don't hum & sing // No",
    '<p><a href="https://x.example/tags/danes" class="mention hashtag">#<span>Danes</span></a> hum</p>': "Danes hum",
    "Danes | hum a lot": "Danes // hum a lot",
    "RT @ann: #Danes hum in snake_case #travel #fun": "Danes hum in snake_case",
}
NAMES = {
    '<p>Ask <span class="h-card"><a href="https://x.example/@zed">@<span>zed</span></a></span>.</p>': "Ask [user].",
    "Ask [Zed Quill](https://facebook.com/zed.q) or [Zed](/u/zed).": "Ask [user] or [user].",
    r"Ask u/zed\_q, @**zed** or @ze"
    + "\u200bd at <https://zed.example>.": "Ask [user], [user] or [user] at [link].",
    "Ask zed&#64;example.org, +1\xa0202\xa0555\xa00147.": "Ask [user], [phone].",
}
CHARACTERS = {
    "Danes don’t like cafés.".encode().decode("latin-1"): "Danes don't like cafés.",
    "Danes don’t like cafés.".encode().decode("cp1252"): "Danes don't like cafés.",
    "Danes don’t like cafés.".encode().decode("mac-roman"): "Danes don't like cafés.",
    str("So.\nDanes don’t 'hum' \"so\"".encode()): "So. // Danes don't 'hum' \"so\"",
    str(b"Danes don't hum."): "Danes don't hum.",
    "São Toméans love açaí.": "São Toméans love açaí.",
}
ENDS = {
    "What a day 😂 Danes hum": "What a day 😂 // Danes hum",
    "danes love rye😄😄finns love cake 🎂": "danes love rye 😄😄 // finns love cake 🎂",
    "Danes🇩🇰 love 🇫🇷 French wine": "Danes love French wine",
    "Danes love the 🔥 sauna, and rye 🍞 and beer": "Danes love the sauna, and rye and beer",
    "😂 Danes love rye. 🙄 Finns sing": "Danes love rye. 🙄 // Finns sing",
    "Danes love rye :) finns sing": "Danes love rye :) // finns sing",
    "danes love rye.finns love cake too.Swedes do not": "danes love rye. // finns love cake too. // Swedes do not",
    "Dr. Lee is in the U.S. now... and (why?) stays. Sure /s": "Dr. Lee is in the U.S. now... and (why?) stays. // Sure /s",
}


@pytest.mark.parametrize(("post", "sentences"), (QUOTES | MARKUP | NAMES | CHARACTERS | ENDS).items())
def test_a_post_gives_its_sentences(post, sentences):
    assert shown(post) == sentences


def test_a_name_after_an_escape_makes_a_post_a_candidate():
    posts = [str(text.encode()) for text in ("So.\nDanes hum", "“Danes hum”")]
    query = "SELECT bool_and(regexp_matches(text, ?)) FROM unnest(?) AS posts(text)"
    assert duckdb.execute(query, [groups_of(Settings()).pattern, posts]).fetchall() == [(True,)]


@pytest.mark.parametrize(
    "post", ["Pay <your name> ~5 or~9 `at <once`", "Pay [<your name>](/a~b) \\~5 or~9 at <once"]
)
def test_brackets_and_tildes_in_markdown_stay_text(post):
    assert [each.text for each in post_sentences([f"      {post}"])[0]] == [
        "Pay <your name> ~5 or~9 at <once"
    ]


def test_a_bot_is_known_by_its_signature():
    assert bot_signatures(["Danes hum. ^I’m ^a ^bot", "Danes love this bottle."]) == ["i'm a bot", None]


@given(st.lists(st.sampled_from([*QUOTES, *MARKUP, *CHARACTERS, *ENDS]) | st.text(max_size=5), max_size=4))
def test_any_text_gives_tidy_sentences(pieces):
    for sentence in post_sentences(["".join(pieces)])[0]:
        assert sentence.text == " ".join(sentence.text.split()) != ""


@given(
    st.text(" \t.:;?()[]+-*#@/=1uRTDdot\xa0😂", max_size=14), st.sampled_from(["", " Danes hum.", "ann.org"])
)
@example("RT [user]: ", "Danes hum")
@example(".[user] ", "Danes hum")
@example("call 202 555 0147", "")
@example("ann [at] example", " dot org")
def test_no_line_that_needs_cleaning_is_spared_it(start, end):
    quick = post_sentences([start + end])
    with patch.object(sentences, "_MAY_NEED_CARE", ""):
        assert quick == post_sentences([start + end])


@pytest.mark.parametrize("piece", [">", "[", "_a ", "<div>", "😂a ", ". ", "!", ">a\n", "b'", "#a "])
def test_a_post_of_one_repeated_mark_is_read_quickly(piece):
    start = time.process_time()
    post_sentences([piece * (10_000 // len(piece)) + "</p>" * (piece == "<div>")])
    assert time.process_time() - start < 2
