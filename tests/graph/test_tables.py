"""The tables of statements and mentions, and the formats for network tools."""

import networkx as nx
import pytest

from folkgraph.graph.exports.export import arrow_table, export, to_networkx
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.graph import NODES, RELATIONSHIPS
from tests.graph.said import publish_said
from tests.graph.test_exports import AWKWARD, rows
from tests.graphs import table
from tests.sample_graph import publish_sample

SURVEY = {"entity": {"eq": "Germans"}, "source": {"eq": "survey.csv"}}


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_statements_join_back_to_their_rows_with_the_users_own_columns(workspace, tmp_path, format):
    cells = [
        {"score": "-0,5", "n": "3", "zip": "01069", "Text": "=1+1", 'it\'s "odd"': "a\nb"},
        {"score": "1,250", "n": "-4", "zip": "20095"},
    ]
    posts = [
        {"row_id": row, "source": "a.csv", "columns": own}
        for row, own in zip(("-17", "007"), cells, strict=True)
    ]
    publish_said(workspace, [{"object": "bread", "post": post} for post in posts])
    path = tmp_path / f"a.{format}"
    assert export(workspace, path, table="statements").rows == 2
    first, second = sorted(rows(path), key=lambda row: row["row_id"])
    assert (first["source"], first["row_id"], second["row_id"]) == ("a.csv", "-17", "007")
    assert first["text"] == first["claim_text"] == "Germans love bread."
    assert [first[name] for name in ("score", "n", "zip", "column_Text", 'it\'s "odd"')] == {
        "csv": ["-0,5", "3", "01069", "'=1+1", "a b"],
        "parquet": [-0.5, 3, "01069", "=1+1", "a\nb"],
    }[format]
    assert {row["number"] for row in table(workspace, "ColumnValue") if row["name"] == "score"} == {
        -0.5,
        1.25,
    }


def test_a_filtered_table_holds_and_counts_only_what_the_filter_names(full_original):
    statements = arrow_table(full_original, SURVEY, "statements").to_pylist()
    claims = arrow_table(full_original, SURVEY).to_pylist()
    assert {(row["entity"], row["source"]) for row in statements} == {("german", "survey.csv")}
    assert (claims[0]["text"], claims[0]["support"], claims[0]["matching_voices"]) == (
        "Germans love bread.",
        5,
        2,
    )
    assert sum(claim["matching_support"] for claim in claims) == len(statements) == 7


def test_mentions_are_chosen_by_their_own_words_or_by_their_claim(full_original):
    def stances(where):
        return arrow_table(full_original, where, "mentions")["stance"].to_pylist()

    assert stances(None) == ["asks", "rejects", "reports"]
    assert stances({"entity": {"eq": "german"}}) == ["rejects", "reports"]
    assert stances({"voices": {"gte": 2}}) == ["rejects"]
    assert stances({"NOT": {"text": {"hasWords": "bread"}}, "community": {"eq": "travel"}})[-1] == "reports"


def test_a_table_that_a_format_cannot_hold_is_refused(full_original, tmp_path):
    for name, chosen, cause in (("a.ttl", "statements", "as csv"), ("a.csv", "statement", "did you mean")):
        with pytest.raises(FolkgraphError, match=cause):
            export(full_original, tmp_path / name, table=chosen)


def test_an_export_replaces_only_its_own_unchanged_file(full_original, tmp_path):
    path = tmp_path / "labels.csv"
    export(full_original, path)
    export(full_original, path, SURVEY)
    path.write_text("id,label\n")
    with pytest.raises(FolkgraphError, match="--overwrite"):
        export(full_original, path)
    assert path.read_text() == "id,label\n"
    assert export(full_original, path, overwrite=True).rows == len(rows(path)) == 24


def described(network):
    edges = sorted((*ends, data["label"], data.get("z")) for *ends, data in network.edges(data=True))
    return dict(network.nodes(data=True)), edges


def test_networkx_reads_the_same_graph_from_graphml_and_gexf(full_original, tmp_path):
    network = to_networkx(full_original)
    assert len(network) == sum(len(table(full_original, node.name)) for node in NODES)
    assert network.size() == sum(len(table(full_original, link.name)) for link in RELATIONSHIPS)
    assert network.nodes["entity:german"]["claim_count"] == 9
    for name, read in (("a.graphml", nx.read_graphml), ("a.gexf", nx.read_gexf)):
        export(full_original, tmp_path / name)
        assert described(read(tmp_path / name)) == described(network), name
    part = to_networkx(full_original, {"text": {"hasWords": "kettles"}})
    assert [label for _, label in part.nodes("label") if label.endswith(".")] == [
        "Americans do not use kettles."
    ] * 3


def test_awkward_text_stays_text_in_xml(workspace, tmp_path):
    lines = [f"german | Germans | say{n} | {text} | | say | neutral | 1 |" for n, text in enumerate(AWKWARD)]
    publish_sample(workspace, "\n".join(lines))
    for name, read in (("a.graphml", nx.read_graphml), ("a.gexf", nx.read_gexf)):
        export(workspace, tmp_path / name)
        objects = {text for _, text in read(tmp_path / name).nodes("object") if text}
        assert objects == {text.replace("\x01", " ") for text in AWKWARD}
