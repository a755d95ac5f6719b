import csv
import io
from datetime import datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkgraph.ingest.sources.identity.forgetting import are_forgotten, erase, with_copies
from folkgraph.ingest.sources.identity.upgrade import upgrade_part
from folkgraph.ingest.sources.reader import read_posts
from folkgraph.schema.identifiers import pseudonym
from folkgraph.workspace.engine import engine
from tests.sources.reading import COMMENT, KEY, TEXT, Parts, lines

TWEET = 1_294_031_234_567_891_234
ORIGINAL = f"""tweet_id,username,created_at,text
{TWEET},ann,2020-08-13T10:11:12Z,"Germans don’t love ""fog"" &amp; rain"
{TWEET + 1},bo,2020-08-13T10:11:13Z,{TEXT}
{TWEET + 2},cy,2020-08-13T10:11:14Z,{TEXT}
{TWEET + 3},di,2020-08-13T10:11:15Z,Rye is fine.
"""


def table(rows):
    (writer := csv.DictWriter(text := io.StringIO(), list(rows[0]))).writeheader()
    writer.writerows(rows)
    return text.getvalue()


def saved(*without, **changes):
    """The original as it is saved again, without some columns and with others changed or added."""
    rows = list(csv.DictReader(io.StringIO(ORIGINAL)))
    changed = [row | {name: change(row) for name, change in changes.items()} for row in reversed(rows)]
    return table([{name: cell for name, cell in row.items() if name not in without} for row in changed])


def minutes(row):
    return f"8/13/2020 {row['created_at'][11:16]}"


SAVED_AGAIN = {
    "Excel's dates and ids": (ORIGINAL, saved(created_at=minutes, tweet_id=lambda _: "1.29403E+18")),
    "15 digits": (ORIGINAL, saved(tweet_id=lambda row: row["tweet_id"][:15] + "0000")),
    "only rounded ids": (ORIGINAL, saved("username", "created_at", tweet_id=lambda _: "1,29E+18")),
    "days without ids": (saved("tweet_id"), saved("tweet_id", created_at=lambda _: "13.08.2020")),
    "one more column": (saved("tweet_id"), saved("tweet_id", forum=lambda _: "Baking")),
    "authors added": (saved("tweet_id", "username", "created_at"), saved("tweet_id", "created_at")),
    "garbled": (saved("tweet_id"), saved("tweet_id", text=lambda row: row["text"].encode().decode("cp1252"))),
}


@pytest.fixture
def parts(tmp_path):
    return Parts(tmp_path)


def forget(parts, ids=(), authors=()):
    with engine(parts.folder) as db:
        meant = with_copies(db, parts.parts, set(ids), {pseudonym(KEY, name) for name in authors})
        parts.tombstones = meant.tombstones
        for part in parts.parts:
            erase(db, part, meant.tombstones)
    return meant


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_a_post_is_one_post_however_it_is_saved_and_stays_forgotten(parts, tmp_path_factory, way):
    first, again = SAVED_AGAIN[way]
    both = parts.add(first).add(again).gathered()
    assert (len(both.posts), both.counted, both.dropped) == (3, 4, {"duplicate_post": 3})
    assert forget(parts, both["id"][:2]).posts == set(both["id"][:2])
    later = Parts(tmp_path_factory.mktemp("later")).add(again)
    later.tombstones = parts.tombstones
    assert parts.gathered()["key"] == later.gathered()["key"] == both["key"][2:]


@pytest.mark.parametrize("name", ["submission_id", "id"])
def test_a_threads_id_merges_no_posts_and_gives_no_link(parts, name):
    rows = [("abc123", "ann", 0), ("abc123", "bo", 0), ("abc123", "ann", 100), ("xyz789", "cy", 0)]
    body = "".join(f"{id},{author},travel,{1_600_000_000 + time},{TEXT}\n" for id, author, time in rows)
    result = parts.add(f"{name},author,subreddit,created_utc,body\n{body}").gathered()
    assert (result["url"], result.counted) == ([None] * 4, 4)


@pytest.mark.parametrize("change", [{"author": "bo"}, {"created_utc": 1_700_000_000}])
def test_one_id_in_two_files_is_two_posts_if_authors_or_times_differ(parts, change):
    result = parts.add(lines(COMMENT)).add(lines(COMMENT | change)).gathered()
    assert (result["url"], result.counted) == ([None, None], 2)
    forget(parts, result["id"][:1])
    assert len(parts.gathered().posts) == 1


def test_forty_equal_answers_are_forty_posts_and_one_can_be_forgotten(parts):
    answers = "answer\n" + f"{TEXT}\n" * 40
    result = parts.add(answers).add(answers).gathered()
    assert (len(result.posts), result.counted) == (40, 40)
    forget(parts, result["id"][:1])
    assert parts.add(answers).gathered()["id"] == result["id"][1:]


def test_a_platforms_post_is_not_known_by_its_wording_alone(parts):
    result = parts.add(lines(COMMENT)).add(f"text\n{TEXT}\n").gathered()
    forget(parts, [result["id"][0]])
    assert (len(result.posts), parts.gathered()["id"]) == (2, ["reddit:t1_c4ke1"])


ROWS = st.lists(
    st.tuples(
        st.sampled_from(["ann", "bo"]), st.integers(0, 2), st.sampled_from([TEXT, "Germans run.", "Rye."])
    ),
    min_size=2,
    max_size=8,
    unique=True,
)


@settings(max_examples=6)
@given(ROWS, st.integers(1, 7))
def test_rows_of_different_authors_or_times_stay_apart_however_they_are_divided(tmp_path_factory, rows, cut):
    start = datetime(2020, 1, 1, 1, 1, 1)
    records = [
        {"id": 1, "author": who, "time": start + timedelta(hours=n), "text": text} for who, n, text in rows
    ]
    parts = Parts(tmp_path_factory.mktemp("divided"))
    for some in filter(None, (records[:cut], records[cut:], records)):
        parts.add(table(some))
    result = parts.gathered()
    assert (len(result.posts), result.counted) == (sum("Germans" in row[2] for row in rows), len(rows))


SHORTER = "Germans run."
LATER = {
    "an edit": ({"body": SHORTER, "edited": 1_600_000_500}, [SHORTER]),
    "an edit without its time": ({"body": SHORTER, "edited": True}, [SHORTER]),
    "a later retrieval": ({"body": SHORTER, "retrieved_on": 1_700_000_000}, [SHORTER]),
    "no word of which is newer": ({"body": SHORTER}, [TEXT]),
    "an edit that names no group": ({"body": "Never mind.", "edited": 1_600_000_500}, []),
    "a deletion": ({"body": "[deleted]", "author": "[deleted]"}, []),
    "Arctic Shift's deletion": ({"_meta": {"was_deleted_later": True}}, []),
    "a later removal": ({"body": "[removed]", "retrieved_on": 1_700_000_000}, []),
}


@pytest.mark.parametrize("later", LATER)
def test_the_newest_copy_wins(parts, later):
    change, texts = LATER[later]
    result = parts.add(lines(COMMENT | change)).add(lines(COMMENT | {"edited": False})).gathered()
    assert (result["text"], result.counted) == (texts, 1)


def test_a_tables_row_is_edited_and_deleted_by_its_id_and_time(parts):
    header, time = "id,author,created_at,edited_at,text\n", "2024-01-01 10:00:05"
    parts.add(f"{header}1,ann,{time},,{TEXT}\n2,bo,{time},,Germans ski.\n")
    result = parts.add(f"{header}1,ann,{time},2024-01-02,{SHORTER}\n2,,{time},,[deleted]\n").gathered()
    assert (result["text"], result.counted) == ([SHORTER], 2)


def test_an_edited_tweet_is_the_post_that_it_replaces(parts):
    ids = [str(TWEET), str(TWEET + 2**40)]
    first = {
        "id": ids[0],
        "text": TEXT,
        "created_at": "2020-08-13T10:00:00Z",
        "edit_history_tweet_ids": ids[:1],
    }
    edit = {"id": ids[1], "text": SHORTER, "created_at": "2020-08-13T10:04:00Z", "edit_history_post_ids": ids}
    result = parts.add(lines(first, edit)).gathered()
    assert (result["id"], result["text"]) == ([f"x:{TWEET}"], [SHORTER])


def test_an_x_users_name_and_number_are_one_author(parts):
    parts.add(f"tweet_id,username,text\n{TWEET},Ann,{TEXT}\n")
    parts.add(lines({"id_str": "21", "author_id": "71", "text": SHORTER}))
    assert len(set(parts.gathered()["author"])) == 2
    parts.add(lines({"id_str": "22", "user": {"id_str": "71", "screen_name": "ann"}, "text": "Rye."}))
    assert parts.gathered()["author"] == [pseudonym(KEY, "71")] * 2
    assert len(forget(parts, authors=["ann"]).posts) == 2
    assert parts.add(lines({"id_str": "23", "author_id": "71", "text": TEXT})).gathered().posts == []


def test_copies_pool_their_kept_columns(parts):
    parts.add(f"id,text,label\n7,{TEXT},kind\n", "a.csv", keep=["label"])
    (post,) = parts.add(f"id,text,score\n007,{TEXT},0.5\n", "b.csv", keep=["score"]).gathered().posts
    assert (post["source"], post["row_id"], dict(post["columns"])) == (
        "a.csv",
        "7",
        {"label": "kind", "score": "0.5"},
    )


def test_tombstones_without_a_trace_still_hold(parts):
    rounded = f"id,author,text\n1.2E+18,ann,{TEXT}\n"
    parts.add(rounded).add(f"id,platform,text\n{TWEET},tiktok,{SHORTER}\n").add(f"text\n{TEXT}!\n{TEXT}!\n")
    # The ids that version 0.1 gave these posts.
    parts.tombstones = ({"file:1.2E+18~236d85026b0a1711", f"x:{TWEET}", "file:45c3fa2255885185"}, set())
    assert parts.gathered().posts == []


def test_an_upgraded_post_is_the_post_that_is_read_anew(parts):
    (part := parts.folder / "old").mkdir()
    old = {"platform": "file", "community": "@ann", "author": pseudonym(KEY, "ann"), "text": TEXT}
    old |= {
        "id": f"file:7~{'0' * 16}",
        "created": datetime(2020, 1, 2, 3, 4, 5),
        "url": "https://ann.example.org/7",
    }
    pq.write_table(pa.Table.from_pylist([old]), part / "posts.parquet")
    census = {
        "key": pa.array([], pa.uint64()),
        "community": pa.array([], "string"),
        "month": pa.array([], "date32"),
    }
    pq.write_table(pa.table(census), part / "census.parquet")
    with engine(parts.folder) as db:
        for _ in range(2):
            upgrade_part(db, part, "old.csv")
    parts.parts.append(part)
    (post,) = parts.gathered().posts
    assert (post["id"], post["source"], post["row_id"], post["url"], post["community"]) == (
        old["id"],
        "old.csv",
        "7",
        None,
        None,
    )
    assert parts.add(f"id,author,date,text\n7,Ann,2020-01-02 03:04,{TEXT}\n").gathered().counted == 1


def test_rows_that_are_not_stored_can_be_checked_against_the_tombstones(parts):
    forget(parts.add(ORIGINAL), authors=["bo"])
    (path := parts.folder / "again.csv").write_text(saved("username", "tweet_id"))
    (posts,) = read_posts(path, key=KEY)
    with engine(parts.folder) as db:
        assert are_forgotten(db, posts, parts.tombstones).to_pylist() == [False, False, True, False]
