"""`folkgraph diff`."""

import pytest

from folkgraph.graph.exports.export import FORMATS, export
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.workspace import Workspace
from tests.rating.sheets import read, run, run_json, write
from tests.sample_graph import CLAIMS, publish_sample

FORMULA = "american | Americans | count | =1+1 | | count | neutral | 1 |\n"
LATER = CLAIMS.replace("love | rules", "love | forests").replace(
    "loud | | be | negative", "loud | | be | neutral"
)


@pytest.fixture(scope="module")
def ws(tmp_path_factory):
    """Holds two versions of a graph, exported as old.* and new.*."""
    ws = Workspace(tmp_path_factory.mktemp("diff"))
    for name, claims in (("old", CLAIMS), ("new", LATER)):
        publish_sample(ws, claims + FORMULA)
        for format in FORMATS:
            export(ws, ws.root / f"{name}.{format}")
    return ws


@pytest.mark.parametrize("format", [name for name in FORMATS if name not in ("graphml", "gexf")])
def test_any_two_formats_can_be_compared(ws, format):
    found = run_json(ws, "diff", ws.root / "old.ttl", ws.root / f"new.{format}")
    assert [[claim["text"] for claim in found[kind]] for kind in ("gained", "lost", "changed")] == [
        ["Germans love forests."],
        ["Germans love rules."],
        ["Americans are loud."],
    ]
    assert found["changed"][0]["changes"] == {
        "sentiment": {"old": "negative", "new": "neutral"},
        "negative": {"old": 0.8, "new": 0.1},
        "neutral": {"old": 0.1, "new": 0.8},
        "warmth": {"old": -0.6, "new": 0.0},
        "competence": {"old": -0.2, "new": 0.1},
        "harm": {"old": 0.6, "new": 0.2},
    }
    assert found["unchanged"] == 23 and found["old"] != found["new"] == ws.graph_folder().name


def test_people_get_tables_and_a_summary(ws):
    shown = run(ws, "diff", ws.root / "old.csv", ws.root / "new.csv").stdout
    assert "sentiment: negative → neutral" in shown
    assert shown.endswith("1 gained, 1 lost, 1 changed, 23 unchanged\n")


def test_a_table_saved_by_a_spreadsheet_is_the_same(ws, tmp_path):
    rows = read(ws.root / "new.csv")
    for row in rows:
        row |= {"negated": row["negated"].upper(), "neutral": row["neutral"].replace(".", ",")}
        del row["lemma"]
    rows.insert(0, {"id": "Total", "support": 47})
    found = run_json(
        ws, "diff", ws.root / "new.parquet", write(tmp_path / "a.csv", rows[::-1], delimiter=";")
    )
    assert (found["unchanged"], found["changed"]) == (25, [])


def test_a_spoilt_row_is_located(ws, tmp_path):
    rows = read(ws.root / "new.csv")
    for spoilt, cause in (
        ({"support": "many"}, "'many' is no exported support"),
        ({"id": "1.2E+15"}, "its id"),
    ):
        with pytest.raises(FolkgraphError, match=f"row 3: {cause}"):
            run(ws, "diff", ws.root / "old.csv", write(tmp_path / "a.csv", [rows[0], rows[1] | spoilt]))
