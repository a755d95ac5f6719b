import bz2
import gzip
import io
import json
import lzma
import zipfile
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard

from folkgraph.ingest.sources import reader, streams
from folkgraph.ingest.sources.discover import source_files
from folkgraph.schema.identifiers import pseudonym
from tests.sources.reading import COMMENT, KEY, TEXT, lines, scanned

POST = {
    "id": "reddit:t1_c4ke1",
    "platform": "reddit",
    "community": "Baking",
    "author": pseudonym(KEY, "crumb_fan"),
    "created": datetime(2020, 9, 13, 12, 26, 40),
    "url": "https://www.reddit.com/comments/l0af/_/c4ke1/",
    "text": TEXT,
}
LISTING = {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": COMMENT}]}}
TWEET_ID = "1380000000000000001"


def long_window(data):
    parameters = zstandard.ZstdCompressionParameters(window_log=31, compression_level=1)
    packer = zstandard.ZstdCompressor(compression_params=parameters).compressobj()
    return packer.compress(data) + packer.flush()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(list(row))
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def parquet(*records):
    pq.write_table(pa.Table.from_pylist(list(records)), buffer := io.BytesIO())
    return buffer.getvalue()


def table(separator):
    return "".join(separator.join(map(str, row)) + "\r\n" for row in (COMMENT, COMMENT.values()))


NDJSON = lines(COMMENT).encode()
SAME_COMMENT = {
    "ndjson": NDJSON,
    "no last newline, and a mark": b"\xef\xbb\xbf" + NDJSON.strip(),
    "gzip": gzip.compress(NDJSON),
    "zstd": long_window(NDJSON),
    "xz": lzma.compress(NDJSON),
    "bz2": bz2.compress(NDJSON),
    "zip": zipped({"dump/comments.ndjson": NDJSON}),
    "time as text": lines(COMMENT | {"created_utc": "1600000000"}),
    "id with its kind": lines(COMMENT | {"id": "t1_c4ke1", "subreddit": "r/Baking"}),
    "array": json.dumps([COMMENT], indent=2),
    "pushshift": json.dumps({"data": [COMMENT]}),
    "listing": json.dumps(LISTING, indent=1),
    "csv": table(","),
    "tsv": table("\t"),
    "title rows": "Comments\n\n" + table(";") + ";;;;;\n",
    "xlsx": workbook([["Notes"]], [["Export"], [], COMMENT, COMMENT.values()]),
    "parquet": parquet(COMMENT | {"created_utc": POST["created"]}),
}


@pytest.mark.parametrize("form", SAME_COMMENT)
def test_a_post_is_the_same_in_every_format_even_without_a_file_extension(tmp_path, form):
    result = scanned(tmp_path / "stdin", SAME_COMMENT[form])
    assert result.posts == [POST]


def test_a_submission_has_its_title_and_an_id_apart_from_a_comments(tmp_path):
    submission = {
        "id": "c4ke1",
        "subreddit": "Baking",
        "title": "Rye &amp; spelt",
        "url": "https://example.org",
    }
    records = [COMMENT] * 201 + [submission | {"selftext": text} for text in ("&gt; Why?", "[removed]")]
    result = scanned(tmp_path / "mixed.ndjson", lines(*records))
    assert result["text"][-2:] == ["Rye & spelt\n\n> Why?", "Rye & spelt"]
    assert (result["id"][-1], result["url"][-1]) == (
        "reddit:t3_c4ke1",
        "https://www.reddit.com/comments/c4ke1/",
    )
    assert len(set(result["key"])) == 2


def test_replies_in_a_thread_are_posts(tmp_path):
    reply = {"kind": "t1", "data": COMMENT | {"id": "c4ke2", "replies": LISTING}}
    thread = [{"kind": "Listing", "data": {"children": [reply, {"kind": "more", "data": {"id": "x"}}]}}]
    assert scanned(tmp_path / "thread.json", json.dumps(thread))["id"] == ["reddit:t1_c4ke2", POST["id"]]


def test_each_dropped_record_has_a_reason_and_a_place_in_the_census(tmp_path):
    changes = [
        *({"author": name} for name in ("[deleted]", "Talbot", "automoderator", "Haiku_bot")),
        *({"body": body} for body in ("[removed]", "", "Rye is fine.", TEXT * 6000)),
    ]
    result = scanned(tmp_path / "a.ndjson", lines(*(COMMENT | each for each in changes)), pattern="germans")
    assert result.report.dropped == {"bot": 2, "deleted": 1, "no_entity": 1, "no_text": 1, "too_long": 1}
    assert result["author"] == [None, pseudonym(KEY, "talbot")]
    assert result.counted == 8


V1 = {
    "id_str": TWEET_ID,
    "created_at": "Sun Sep 13 12:26:40 +0000 2020",
    "user": {"screen_name": "Crumb_Fan"},
}
V2 = {"id": TWEET_ID, "created_at": "2020-09-13T12:26:40.000Z", "author_id": "7"}
USER = {"id": "7", "username": "Crumb_Fan"}
LONG = V2 | {"text": "Germans…", "note_tweet": {"text": TEXT}}
SAME_TWEET = {
    "v1": lines(V1 | {"text": "Germans…", "extended_tweet": {"full_text": TEXT}}),
    "v1 search": lines({"statuses": [V1 | {"full_text": TEXT}]}),
    "v2 pages": lines({"meta": {"result_count": 0}}, {"data": [LONG], "includes": {"users": [USER]}}),
    "v2 stream": lines({"data": LONG, "includes": {"users": [USER]}}),
    "v2 flat": lines(LONG | {"author": USER}),
    "scraped": f"Date,User,Tweet,URL\n2020-09-13 14:26:40+02:00,@crumb_fan,{TEXT},"
    f"https://twitter.com/Crumb_Fan/status/{TWEET_ID}\n",
}


@pytest.mark.parametrize("form", SAME_TWEET)
def test_a_tweet_is_the_same_in_every_format(tmp_path, form):
    own = {
        "id": f"x:{TWEET_ID}",
        "platform": "x",
        "community": None,
        "url": f"https://x.com/i/status/{TWEET_ID}",
    }
    assert scanned(tmp_path / "tweets", SAME_TWEET[form]).posts == [POST | own]


def test_retweets_are_dropped_and_quotes_are_not(tmp_path):
    marks = [
        {"text": f"RT @someone: {TEXT}"},
        {"retweeted_status": {"id": 5}},
        *({"referenced_tweets": [{"type": kind}]} for kind in ("retweeted", "quoted")),
    ]
    result = scanned(tmp_path / "a.jsonl", lines(*(V2 | {"text": TEXT} | mark for mark in marks)))
    assert (result.report.dropped, len(result.posts)) == ({"retweet": 3}, 1)


def test_convokit_gives_a_conversation_its_title(tmp_path):
    shared = {"conversation_id": "l0af", "speaker": "Crumb_Fan", "meta": {"subreddit": "Baking"}}
    files = {
        "utterances.jsonl": lines(
            *(shared | {"id": id, "text": TEXT, "timestamp": 1_600_000_000} for id in ("l0af", "c4ke1"))
        ),
        "conversations.json": json.dumps({"l0af": {"meta": {"title": "Loaves"}}}),
        "speakers.json": "{}",
    }
    (folder := tmp_path / "corpus").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    assert source_files([tmp_path]) == source_files(folder.iterdir()) == [folder]
    for result in (
        scanned(folder),
        scanned(tmp_path / "c.zip", zipped({f"c/{n}": t for n, t in files.items()})),
    ):
        submission, comment = sorted(result.posts, key=lambda post: post["id"], reverse=True)
        assert (submission["id"], submission["text"], comment) == (
            "reddit:t3_l0af",
            f"Loaves\n\n{TEXT}",
            POST,
        )


def test_row_numbers_do_not_make_two_posts_one(tmp_path):
    ids = [
        scanned(tmp_path / "a.csv", f"id,subreddit,body\n1,Baking,{text}\n")["id"]
        for text in (TEXT, "Rye.", TEXT)
    ]
    assert ids[0] == ids[2] != ids[1]


def test_equal_texts_without_ids_are_two_posts_only_from_two_authors(tmp_path):
    result = scanned(tmp_path / "a.csv", f"author,text\nann,{TEXT}\nbob,{TEXT}\nAnn,{TEXT}\n")
    assert result["id"][0] == result["id"][2] != result["id"][1]


def test_equal_texts_at_two_links_are_two_posts(tmp_path):
    assert (
        len(
            set(
                scanned(tmp_path / "a.csv", f"text,url\n{TEXT},https://a.org/1\n{TEXT},https://a.org/2\n")[
                    "id"
                ]
            )
        )
        == 2
    )


def test_no_authors_name_is_stored(tmp_path):
    page = COMMENT | {"subreddit": "u_Crumb_Fan", "permalink": "/r/u_Crumb_Fan/comments/l0af/hi/c4ke1/"}
    links = ("https://crumb_fan.example.org/1", "https://example.org/@other/1", "javascript:alert(1)")
    table = "author,text,url\n" + "".join(
        f"Crumb_Fan,{TEXT},{link}\n" for link in (*links, "https://a.org/1")
    )
    assert "crumb" not in str(scanned(tmp_path / "a.ndjson", lines(page))).lower()
    assert scanned(tmp_path / "a.csv", table)["url"] == [None, None, None, "https://a.org/1"]


@pytest.mark.parametrize(
    "texts",
    [
        ["Well, Germans love bread.", "Yes, they do.", '"Rye", I said.'],
        ["[deleted] was my name", "text"],
        [TEXT],
    ],
)
def test_plain_lines_are_not_taken_for_a_table(tmp_path, texts):
    assert scanned(tmp_path / "lines.txt", "\r\n\r\n".join(texts))["text"] == texts


def test_a_table_of_one_column_needs_no_quotes(tmp_path):
    assert scanned(tmp_path / "a.csv", 'Text\nWell, no.\n"Yes, well."\n')["text"] == [
        "Well, no.",
        "Yes, well.",
    ]


def test_named_columns_reach_into_json(tmp_path):
    record = {"post": {"it's/words": TEXT}, "by": "Crumb_Fan", "date": "soon"}
    result = scanned(tmp_path / "a.jsonl", lines(record), text="post.it's/words", author="BY", time="none")
    assert (result["text"], result["author"]) == ([TEXT], [POST["author"]])


@pytest.mark.parametrize("name", ["it's [2020]*.ndjson", "?.parquet"])
def test_a_path_is_never_a_pattern(tmp_path, name):
    (tmp_path / "a.parquet").write_bytes(parquet(COMMENT | {"id": "other"}))
    assert scanned(tmp_path / name, SAME_COMMENT[name.split(".")[-1]]).posts == [POST]


def test_folders_give_each_file_of_posts_once(tmp_path, workspace):
    for name in (
        "b.csv",
        "sub/a.ndjson.zst",
        "README.txt",
        ".hidden.csv",
        "chart.png",
        "workspace/x.parquet",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    assert source_files([tmp_path, tmp_path / "b.csv"]) == [tmp_path / "b.csv", tmp_path / "sub/a.ndjson.zst"]


@pytest.mark.parametrize("form", ["ndjson", "array", "csv"])
def test_a_file_is_read_a_little_at_a_time(tmp_path, monkeypatch, form):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 500)
    monkeypatch.setattr(streams, "MAX_LINE_BYTES", 2_000)
    monkeypatch.setattr(reader, "BATCH_ROWS", 100)
    monkeypatch.setattr("folkgraph.ingest.sources.slabs.SLAB_BYTES", 5_000)
    texts = [f'Line "{number}",\nand ånother' for number in range(600)]
    records = [{"text": text} for text in texts]
    quoted = "".join('"' + text.replace('"', '""') + '"\n' for text in texts)
    content = {
        "ndjson": lines(*records),
        "array": json.dumps(records, ensure_ascii=False),
        "csv": f"text\n{quoted}",
    }[form]
    (path := tmp_path / f"many.{form}").write_text(content)
    slabs = [slab["text"].to_pylist() for slab in reader.read_posts(path, key=KEY)]
    assert len(slabs) > 2
    assert [text for slab in slabs for text in slab] == texts
