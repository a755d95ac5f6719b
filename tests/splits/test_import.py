import json

import pandas as pd
import pytest

from folkgraph.forget import forget
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import pseudonym
from folkgraph.splits.forget import forget as forget_in_splits
from folkgraph.splits.index import indexing
from folkgraph.splits.sandbox import Sandbox
from tests.splits.corpus import PLANTED, command, hypothesis, posts

ROWS = [
    ("Tea, please", "a", "Drink", "Ann"),
    ("Coffee now", "b", "Drink", "Bo"),
    ("More tea", "a", "Drink", "ann"),
]
FRAME = pd.DataFrame(ROWS, columns=["text", "demographic", "topic", "author"])
PUBLISHED = pd.DataFrame(
    {"description": topic, "demographic": group, "content": text, "metadata": {"score": 1, "user_id": author}}
    for text, group, topic, author in ROWS
)
UNTIDY = "Survey\r\n\r\nTopic;AUTHOR; Text ;Demographic\r\nDrink;Ann;Tea, please;a\r\n;;;\r\n"
UNTIDY += "Drink;Bo;Coffee now;b\r\n drink ;u/ann;More tea;\uff21. \r\nDrink;Cy;;b\r\n"
WRITERS = {
    "plain.csv": FRAME.to_csv,
    "plain.xlsx": FRAME.to_excel,
    "untidy.csv": lambda path: path.write_text(UNTIDY, encoding="utf-8-sig"),
    "published.parquet": PUBLISHED.to_parquet,
    "published.csv.gz": PUBLISHED.to_csv,
    "published.jsonl": lambda path: PUBLISHED.to_json(path, orient="records", lines=True),
    "text.parquet": PUBLISHED.assign(metadata=PUBLISHED["metadata"].map(json.dumps)).to_parquet,
}


def stored(ws):
    """All that the workspace holds, with its tables decompressed."""
    files = [file for file in ws.root.rglob("*") if file.is_file()]
    tables = (pd.read_parquet(file).to_csv().encode() for file in files if file.suffix == ".parquet")
    return b"".join([*tables, *(file.read_bytes() for file in files)])


@pytest.mark.parametrize("name", WRITERS)
def test_every_form_of_a_table_gives_the_same_splits(workspace, tmp_path, name):
    WRITERS[name](tmp_path / name)
    found = json.loads(command(workspace, "splits", "import", tmp_path / name, "--json").stdout)
    assert found["dropped"] == ({"no_text": 1} if name == "untidy.csv" else {})
    assert [
        (each["demographic"], each["topic"], each["posts"], each["authors"]) for each in found["splits"]
    ] == [
        ("a", "Drink", 2, 1),
        ("b", "Drink", 1, 1),
    ]


def test_columns_can_be_named_and_a_label_given_to_every_row(workspace, tmp_path):
    submissions = [("Tea", "Green or black?", "tea"), ("Oolong", "[removed]", "tea"), ("Mocha", "", "coffee")]
    file = tmp_path / "submissions.jsonl"
    frame = pd.DataFrame(submissions, columns=["title", "selftext", "subreddit"]).assign(author="Ann")
    frame.to_json(file, orient="records", lines=True)
    with pytest.raises(FolkgraphError, match="--demographic-column or --demographic"):
        Sandbox(workspace).import_posts(file)
    with pytest.raises(FolkgraphError, match="no column is named 'writer'"):
        Sandbox(workspace).import_posts(file, columns={"author": "writer"}, demographic="a", topic="t")
    options = ["--demographic-column", "Subreddit", "--topic", "Drink", "--author-column", "none", "--json"]
    found = json.loads(command(workspace, "splits", "import", file, *options).stdout)["splits"]
    assert [list(each.values())[:4] for each in found] == [["coffee", "Drink", 1, 0], ["tea", "Drink", 2, 0]]
    batch = [hypothesis([word], "tea", "coffee", "Drink") for word in ("green", "oolong", "removed")]
    assert Sandbox(workspace).test(batch, triviality=False)["matches"].tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,group,topic\nhello,a,t\n", "no column is named 'demographic'"),
        ("text,demographic,topic\n", "no row has a text"),
        ("text,demographic,topic\nhello,*,t\n", "is named '\\*'"),
        ("text,demographic,topic\nhello,a,t\none,too,many,cells\n", "record 3"),
        (
            '{"text": "a", "demographic": "a", "topic": "t"}\n{"text": oops\n',
            "record 2: it is not a JSON object",
        ),
    ],
)
def test_a_bad_table_is_refused_whole(sandbox, tmp_path, content, message):
    (tmp_path / "posts.txt").write_text(content)
    with pytest.raises(FolkgraphError, match=message):
        sandbox.import_posts(tmp_path / "posts.txt")
    assert sandbox.splits().empty


@pytest.mark.parametrize(
    ("text", "column", "author", "reason"),
    [
        ("[ Removed by Reddit ]", "author", "u{}", "deleted"),
        ("Your post was removed", "screen_name", "AutoModerator", "bot"),
        ("Link removed. ^I ^am ^a ^bot", "author", "u{}", "bot"),
        ("Your post was removed", "metadata", "{{'user_id': 'automoderator'}}", "bot"),
    ],
)
def test_placeholders_and_bots_make_no_discovery(sandbox, text, column, author, reason):
    rows = [(f"plain words {n}", group, None) for group in "ab" for n in range(1500)]
    rows += [(text, "a", author.format(n)) for n in range(30)]
    imported = sandbox.import_posts(pd.DataFrame(rows, columns=["text", "demographic", column]), topic="t")
    assert imported.attrs == {"rows": 3030, "dropped": {reason: 30}}
    result = sandbox.test([hypothesis(["removed"], "a", "b", "t")], triviality=False).iloc[0]
    assert (result["matches"], result["lift"]) == (0, 1)


def test_like_rows_are_separate_posts_but_a_second_import_adds_nothing(sandbox):
    table = pd.DataFrame({"text": ["thanks"] * 4, "demographic": "a", "topic": ["t", "t", "t", "u"]})
    for _ in range(2):
        assert sandbox.import_posts(table)["posts"].tolist() == [3, 1]


@pytest.mark.parametrize("lacking", [["id"], ["author"], ["id", "author"]], ids="-".join)
def test_the_same_posts_without_ids_or_authors_are_not_added_again(sandbox, tmp_path, lacking):
    rows = [("thanks", "t1_a", "Ann"), ("thanks", "t1_b", "Ann"), ("thanks", "t1_c", "Bo")]
    rows += [("thanks", "t1_d", None), ("fish & chips\n\nplease", "t1_e", "Cy")]
    full = pd.DataFrame(rows, columns=["text", "id", "author"]).assign(demographic="a", topic="t")
    saved_again = full.assign(id=full["id"].str[3:], text=["thanks"] * 4 + ["fish &amp; chips\nplease"])
    bare = saved_again.drop(columns=lacking)
    for each, tables in ((sandbox, [full, bare]), (Sandbox(tmp_path / "other"), [bare, full])):
        assert [each.import_posts(table)["posts"][0] for table in tables] == [5, 5]
        assert each.splits()["authors"][0] == 3
    another = full.head(1).assign(id="t1_f", author="Di")
    assert sandbox.import_posts(another)["posts"][0] == 6


def test_forgetting_counts_each_post_once_however_many_splits_hold_it(sandbox):
    rows = [("tea", "x1", "Ann"), ("more", None, "Ann"), ("more", None, "Ann"), ("milk", "x2", "Bo")]
    table = pd.DataFrame(rows, columns=["text", "id", "author"]).assign(demographic="a")
    sandbox.import_posts(pd.concat([table.assign(topic="t"), table.assign(topic="u")]))
    assert forget_in_splits(sandbox.ws, set(), {pseudonym(sandbox.ws.key, "Ann")}) == ({"x1"}, 2)


def test_results_do_not_depend_on_order_division_or_workspace(sandbox, tmp_path, monkeypatch):
    table, batch = posts(), [hypothesis(["w1", "w2 w3"], contrast="*"), hypothesis(PLANTED, origin="data")]
    sandbox.import_posts(table)
    other, shuffled = Sandbox(tmp_path / "other"), table.sample(frac=1, random_state=0)
    monkeypatch.setattr(indexing, "SEGMENT_BYTES", 50_000)
    other.import_posts(shuffled[:2000])
    other.import_posts(shuffled[1500:])
    assert len(list(other.ws.root.glob("splits/index/*"))) > len(other.splits())
    results = [each.test(batch, save=False, triviality=False) for each in (sandbox, other)]
    pd.testing.assert_frame_equal(*results)
    pd.testing.assert_frame_equal(*(each.propose(target="german") for each in (sandbox, other)))


def test_testing_leaves_the_index_as_it_is(filled):
    def state():
        return {file: file.stat().st_mtime_ns for file in filled.ws.root.glob("splits/index/*/*")}

    before = state()
    filled.test([hypothesis(PLANTED, "american", contrast) for contrast in ("*", "german")], triviality=False)
    assert state() == before


def test_saved_results_follow_their_splits(filled):
    before = filled.results()
    filled.test([hypothesis(PLANTED, contrast="american", origin="data")], triviality=False)
    filled.import_posts(pd.DataFrame({"text": ["beer"] * 50, "demographic": "German", "topic": "food"}))
    after = filled.results()
    assert after["id"].tolist() == before["id"].tolist()  # the one found in the data is withdrawn
    assert set(after["matches"] - before["matches"]) == {0, 50}
    assert after["triviality"].equals(before["triviality"])
    filled.remove("french", "Food")
    assert filled.results().empty
    assert len(filled.splits()) == len(list(filled.ws.root.glob("splits/index/*"))) == 5


def test_forgetting_erases_retests_and_keeps_out(sandbox):
    table = FRAME.assign(id=["t1_aa", "bb", "cc"])
    table.loc[3] = ["zebra secret", "a", "Drink", "Zed", "dd"]
    table.loc[4] = ["okapi secret", "b", "Drink", "Bo", "ee"]
    sandbox.import_posts(table)
    assert sandbox.test([hypothesis(["secret"], "a", "b", "Drink")], triviality=False)[
        "matches"
    ].tolist() == [2]
    assert b"zebra" in stored(sandbox.ws)
    assert b"zed" not in stored(sandbox.ws).lower().split(b",")

    forget(sandbox.ws, posts=["reddit:t1_ee"], authors=["u/zed"])
    assert sandbox.results()["matches"].tolist() == [0]
    assert sandbox.import_posts(table).attrs["dropped"] == {"forgotten": 2}
    everything = stored(sandbox.ws)
    assert b"zebra" not in everything
    assert b"okapi" not in everything
    assert sandbox.splits()["posts"].tolist() == [2, 1]
