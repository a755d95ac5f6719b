import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from folkgraph.ingest.sources import streams
from folkgraph.ingest.sources.discover import source_files
from folkgraph.schema.errors import FolkgraphError
from tests.sources.reading import COMMENT, TEXT, lines, scanned
from tests.sources.test_formats import SAME_COMMENT, SAME_TWEET

GOOD = lines(COMMENT)
REFUSED = [
    ("a.ndjson", " \n", "empty"),
    ("a.ndjson.gz", gzip.compress(b""), "empty"),
    ("a.parquet", b"", "empty"),
    *((f"a.{form}", SAME_COMMENT[form][:-9], "truncated") for form in ("gzip", "zstd", "xz", "bz2", "zip")),
    *((f"a.{form}", SAME_COMMENT[form][:-30], "truncated") for form in ("parquet", "xlsx")),
    ("a.ndjson", GOOD + GOOD[:40], "truncated"),
    ("a.json", json.dumps([COMMENT, COMMENT], indent=1)[:-1], "truncated"),
    ("a.json", json.dumps({"data": [COMMENT]})[:-20], "truncated"),
    ("a.csv", 'id,text\n1,"Germans', "truncated"),
    ("a.csv", "id,text,author,date\n1,Germans", "truncated"),
    ("a.json", '[\n{"text": "a"},\n{"text" "b"},\n{"text": "c"}\n]', "line 3 is not valid JSON"),
    ("a.json", "[" + '{"a":' * 50_000, "nested too deeply"),
    ("a.json", '{"data": []}', "holds no posts"),
    ("a.csv", "id,text\n", "holds no posts"),
    ("a.csv", "id,text\n1,\n2,\n", "no posts with a text"),
    ("a.csv", "text\nGermans\n".encode("utf-16"), r"--encoding \(utf-16"),
    ("a.ndjson", "id,text\n1,a\n", "not JSON"),
    ("a.ndjson", lines({"height": 3}), "--text-column"),
    ("a.csv", "id,text,body\n1,a,b\n", "'text' or 'body': pass --text-column"),
    ("a.csv", "id,kind,words\n1,comment,a\n", "--text-column; the columns are id, kind, words"),
    ("stdin", "speaker,words\nann,Germans love bread\n", "--text-column"),
    ("a.csv", "1,Crumb_Fan,Germans love bread\n", "by number, as in --text-column 3$"),
    ("a.csv", "Crumb_Fan,Germans love bread\nx,y\n", "by number, as in --text-column 2$"),
    ("a.parquet", "text\na\n", "not a .parquet file"),
    ("a.csv", "<!DOCTYPE html><p>Sign in", "not a file of posts"),
    ("a.png", b"\x89PNG\r\n\x1a\n\0\0", "neither UTF-8 text"),
    ("a.csv", "text\ncafé\n".encode("cp1252"), r"line 2 is not UTF-8.*--encoding \(cp1252"),
    ("a.csv", "id,post\n1,501\n2,502\n", "holds only numbers: name another with --text-column"),
    ("a.csv", "text\n{'rendered': 'Germans'}\n", "holds only nested records"),
    ("a.js", 'var posts = [\n{"text": "a"}]', "it is a script"),
    ("a.js", 'window.YTD.like.part0 = [{"like": {"fullText": "a"}}]', "ingest its tweets.js"),
    ("a.txt", "{'id': 1, 'text': 'a'}\n", "write them with json.dumps"),
    ("a.txt", "- id: 1\n  text: Germans love bread\n", "its lines are not posts"),
    ("a.txt", "<posts><post>a</post></posts>\n", "its lines are not posts"),
    ("a.txt", "1/2/24, 10:00 - Ann: Germans love bread\n", "chat log"),
    ("a.jsonl", lines({"did": "did:plc:a", "time_us": 1, "kind": "account"}), "no posts with a text"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED, ids=[f"{n}: {c}" for n, _, c in REFUSED])
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(FolkgraphError, match=rf"^\S+/{name}: [^\n]*{cause}"):
        scanned(tmp_path / name, content)


def test_missing_files_and_empty_folders_are_named(tmp_path):
    with pytest.raises(FolkgraphError, match=r"gone\.csv: no such file"):
        source_files([tmp_path / "gone.csv"])
    with pytest.raises(FolkgraphError, match="holds no file of posts"):
        source_files([tmp_path])


def test_a_bad_line_is_counted_and_located(tmp_path):
    bad = [b"{broken", GOOD.strip().encode().replace(b"bread", b"br\xe9ad"), b"[1]", b"[" * 99_999]
    content = b"garbage\n\n" + b"".join(GOOD.encode() + line + b"\n" for line in bad)
    result = scanned(tmp_path / "a.ndjson", content)
    assert (result["text"], result.report.dropped, result.counted) == ([TEXT] * 4, {"bad_line": 5}, 4)
    assert [problem.split(": ")[1] for problem in result.report.problems] == [
        f"line {n}" for n in (1, 4, 6, 8, 10)
    ]


def test_a_row_with_too_many_cells_is_counted_and_located(tmp_path):
    result = scanned(tmp_path / "a.csv", 'id,text\n1,"two\nlines"\n' + "2,Well, no\n" * 12 + "3,fine,,\n")
    assert (result["text"], result.report.dropped) == (["two\nlines", "fine"], {"bad_line": 12})
    assert result.report.problems[0].endswith("row 3: it has 3 cells, and the header has 2")
    assert result.report.problems[-1].endswith("and 2 more rows with problems")


@pytest.mark.parametrize("form", ["gzip", "zip", "xlsx", "parquet"])
def test_the_unpacked_size_is_limited(tmp_path, form):
    with pytest.raises(FolkgraphError, match="limit of 100 bytes"):
        scanned(tmp_path / "upload", SAME_COMMENT[form], max_bytes=100)


@pytest.mark.parametrize("content", ["a" * 999, 'text,id\n"' + "a\n" * 999, '{\n"a": [\n' + "1,\n" * 999])
def test_a_line_or_record_is_limited(tmp_path, monkeypatch, content):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 50)
    monkeypatch.setattr(streams, "MAX_LINE_BYTES", 200)
    with pytest.raises(FolkgraphError, match="longer than the limit"):
        scanned(tmp_path / ("a.csv" if content.startswith("text") else "a"), content)


SAMPLES = [each.encode() if isinstance(each, str) else each for each in (SAME_COMMENT | SAME_TWEET).values()]


@given(st.sampled_from(SAMPLES), st.randoms(use_true_random=True), st.binary(max_size=3))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, sample, random, noise):
    place = random.randrange(len(sample))
    with suppress(FolkgraphError):  # `scanned` checks that every record is accounted for
        scanned(tmp_path_factory.mktemp("fuzz") / "a", sample[:place] + noise + sample[place + len(noise) :])


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)


@settings(max_examples=15)
@given(st.lists(st.dictionaries(st.sampled_from(list(COMMENT)), VALUES), min_size=10, max_size=20))
def test_odd_values_never_cost_the_good_post(tmp_path_factory, changes):
    content = lines(COMMENT, *(COMMENT | change for change in changes))
    result = scanned(tmp_path_factory.mktemp("fuzz") / "a.ndjson", content)
    assert (result.report.posts, result["text"][0]) == (1 + len(changes), TEXT)
