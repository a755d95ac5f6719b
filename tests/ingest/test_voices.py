from datetime import datetime, timedelta

import duckdb
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkgraph.ingest.stages.voices import RULES

SHORT = "Germans love bread."
TITLE = "Why do Germans love bread?"
LONG = "Germans love dark rye bread more than anything else on the table."
STORY = "I spent four long winters in a small town by the border, and I learned one thing there above all."
OTHER = (
    "My aunt runs a bakery by the river and has sold rolls to tourists since well before any of us were born."
)


def told(posts):
    """Each sentence's voice, and whether it is a copy. A post is (author, day, sentence, text around *)."""
    rows = [
        {
            "id": f"p{number}",
            "author": author,
            "created": day and datetime(2020, 1, 1) + timedelta(day),
            "sentence": sentence,
            "text": text.replace("*", sentence),
        }
        for number, (author, day, sentence, text) in enumerate(posts)
    ]
    types = dict.fromkeys(["id", "author", "url", "sentence", "text"], pa.string())
    with duckdb.connect() as db:
        db.register("given", pa.Table.from_pylist(rows, pa.schema(types | {"created": pa.timestamp("us")})))
        db.execute("""
            CREATE VIEW post_texts AS SELECT md5(text) AS key, text FROM given;
            CREATE VIEW origins AS SELECT id, author, created, url, md5(text) AS key FROM given;
            CREATE VIEW statements AS
            SELECT id AS post, sentence, 'asserted' AS mode, NULL::STRING AS voice, NULL::BOOL AS is_copy
            FROM given;
        """)
        db.execute(RULES.read_text())
        return db.execute("SELECT voice, is_copy FROM voiced ORDER BY post[2:]::INT").fetchall()


@pytest.mark.parametrize(
    ("posts", "voices", "copies"),
    [
        pytest.param([("ann", day, SHORT, "*") for day in (1, 2, 3)], 1, 0, id="one author"),
        pytest.param([(name, 1, SHORT, "*") for name in "abc"], 3, 0, id="a short text by three"),
        pytest.param([(None, None, TITLE, "*")] * 40, 40, 0, id="a survey"),
        pytest.param([(name, 1, LONG, "*") for name in ["a", "b", None]], 1, 2, id="a long sentence"),
        pytest.param([("a", 1, LONG, "*"), ("b", 2, LONG.upper()[:-1], "@c *")], 1, 1, id="shouted"),
        pytest.param([(name, 1, SHORT, f"{STORY} * {name}") for name in "abc"], 1, 2, id="signed copies"),
        pytest.param(
            [(name, 1, SHORT, f"{name}: * {STORY}") for name in "abc"], 1, 2, id="introduced copies"
        ),
        pytest.param([("a", 1, SHORT, f"* {STORY}"), ("b", 2, SHORT, f"* {OTHER}")], 2, 0, id="two stories"),
        pytest.param([(None, None, TITLE, "*"), ("a", 1, TITLE, f"*\n\n{STORY}")], 1, 1, id="a listed title"),
        pytest.param(
            [(None, None, TITLE, "*")] * 40 + [("a", 1, TITLE, "*")], 40, 1, id="a survey and a post"
        ),
    ],
)
def test_voices(posts, voices, copies):
    found = told(posts)
    assert (len({voice for voice, _ in found}), sum(is_copy for _, is_copy in found)) == (voices, copies)


def test_copying_joins_no_two_people():
    second = LONG.replace("rye", "wheat")
    posts = [("ann", 1, LONG, "*"), ("bob", 2, LONG, "*"), ("bob", 3, second, "*"), ("cy", 4, second, "*")]
    assert [voice for voice, _ in told([*posts, ("cy", 5, SHORT, "*")])] == ["ann", "ann", "bob", "bob", "cy"]


POSTS = st.tuples(
    st.sampled_from([None, "ann", "bob", "cy"]),
    st.integers(1, 5),
    st.sampled_from([SHORT, TITLE, LONG]),
    st.sampled_from(["*", f"* {STORY}", f"{OTHER} *"]),
)


@settings(max_examples=10)
@given(st.lists(POSTS, min_size=1, max_size=8))
def test_later_copies_of_long_posts_add_no_voice(posts):
    copies = [
        (f"copier{n}", 9, sentence, text) for n, (_, _, sentence, text) in enumerate(posts) if text != "*"
    ]
    before, after = told(posts), told(posts + copies)

    assert after[: len(posts)] == before
    assert all(is_copy and not voice.startswith("copier") for voice, is_copy in after[len(posts) :])
