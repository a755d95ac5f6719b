import json

import pytest

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import pseudonym
from tests.sources.reading import KEY, TEXT, scanned
from tests.sources.test_formats import workbook

QUESTION = "Why do Germans love rye?"


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (f"comment_id,title,comment\n1,{QUESTION},lol\n", ["lol"]),
        (f"author,title,text\nann,{QUESTION},lol\nbo,{QUESTION},no\ncy,Other,yes\n", ["lol", "no", "yes"]),
        (f"id,subreddit,title,selftext,body\nc4ke1,Baking,{QUESTION},Well?,lol\n", ["lol"]),
        (f"author,title,text\nann,{QUESTION},Well?\nbo,Other,\n", [f"{QUESTION}\n\nWell?", "Other"]),
    ],
)
def test_a_title_is_its_authors_and_never_a_commenters(tmp_path, content, texts):
    assert scanned(tmp_path / "a.csv", content)["text"] == texts


@pytest.mark.parametrize(
    "content",
    [
        f"3,u/ann,{TEXT}\n5,u/bo,Rye is fine\n",
        f'comment;ann;{TEXT}\npost;bo;"Rye is fine"\n',
        f"score,who,words\n3,ann,{TEXT}\n5,bo,Rye is fine\n",
        workbook([[3, "ann", TEXT], [5, "bo", "Rye is fine"]]),
    ],
    ids=["headerless", "semicolons", "header", "xlsx"],
)
def test_columns_can_be_given_by_number(tmp_path, content):
    result = scanned(tmp_path / "stdin", content, text="3", author="2")
    assert (result["text"], result["author"][0]) == ([TEXT, "Rye is fine"], pseudonym(KEY, "ann"))


@pytest.mark.parametrize(("encoding", "separator"), [("cp1252", ";"), ("utf-16", "\t"), ("UTF8", ",")])
def test_an_encoding_can_be_named(tmp_path, encoding, separator):
    content = f"id{separator}text\r\n1{separator}Germans don’t love cafés\r\n".encode(encoding)
    assert scanned(tmp_path / "a.txt", content, encoding=encoding)["text"] == ["Germans don’t love cafés"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "hex"}, "'hex' is no encoding"),
        ({"encoding": "ascii"}, "not in the encoding ascii"),
        ({"text": "9"}, "no column 9; they go from 1 to 2"),
        ({"keep": ["author"]}, "'author' can name people"),
        ({"keep": ["label"]}, "no column is named 'label'; the columns are author, text"),
    ],
)
def test_an_option_that_cannot_work_is_refused(tmp_path, options, cause):
    with pytest.raises(FolkgraphError, match=cause):
        scanned(tmp_path / "a.csv", "author,text\nann,café\n", **options)


def test_a_post_keeps_its_source_its_rows_id_and_the_chosen_columns(tmp_path):
    content = f"id,text,Hate Label,score\n007,{TEXT},no,\n"
    (post,) = scanned(tmp_path / "a.csv", content, keep=["hate_label", "score"]).stored
    assert (post["source"], post["row_id"], post["columns"]) == ("a.csv", "007", [("hate_label", "no")])
    (post,) = scanned(
        tmp_path / "a.csv", source_name="wave 1", community_name="Bakers", platform_name="Forum"
    ).stored
    assert (post["source"], post["community"], post["platform"]) == ("wave 1", "Bakers", "forum")


def test_no_id_or_community_names_a_person(tmp_path):
    ids = ["janedoe_17", "https://example.org/u/jane/1", "bo2", "bo@example.org", "about-5"]
    communities = ["Jane Doe's page", "@someone", "UC" + "a" * 22, "bo", "boats"]
    rows = zip(ids, ["Jane Doe"] * 2 + ["bo"] * 3, communities, strict=True)
    result = scanned(
        tmp_path / "a.csv", "id,author,channel,text\n" + "".join(f"{','.join(row)},a\n" for row in rows)
    )
    assert (result["row_id"], result["community"]) == ([None] * 4 + ["about-5"], [None] * 4 + ["boats"])
    assert [id.count("~") for id in result["id"]] == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (r"Notes.\n\nGermans ski.", "Notes.\n\nGermans ski."),
        (r"b'Notes.\nGermans don\xe2\x80\x99t ski.'", "Notes.\nGermans don’t ski."),
        (r"Germans like C:\new", r"Germans like C:\new"),
    ],
)
def test_escapes_hide_no_group(tmp_path, written, text):
    assert scanned(tmp_path / "a.csv", f"text\n{written}\n", pattern=r"\bgermans")["text"] == [text]


@pytest.mark.parametrize(
    "document",
    [
        {"title": "A survey", "answers": [{"text": "a"}, {"text": "b"}]},
        {"text": {"0": "a", "1": "b"}, "score": {"0": 1, "1": 2}},
        {"first": {"text": "a"}, "second": {"text": "b"}},
    ],
)
def test_the_records_of_one_json_object_are_found(tmp_path, document):
    assert scanned(tmp_path / "a.json", json.dumps(document))["text"] == ["a", "b"]
