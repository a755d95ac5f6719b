"""Reading folkgraph's own RDF back."""

import json
import socket

import pytest
import rdflib

from folkgraph.graph.exports.export import arrow_table, export, stream
from folkgraph.graph.exports.rdf_import import read_rdf
from folkgraph.ingest.pipeline import import_graph
from folkgraph.schema.errors import FolkgraphError
from tests.graphs import table
from tests.sample_graph import MENTIONS


def test_importing_into_an_empty_workspace_gives_the_same_claims(demo_original, workspace, tmp_path):
    export(demo_original, tmp_path / "graph.ttl")
    import_graph(workspace, tmp_path / "graph.ttl")
    for name in ("Claim", "Statement", "Mention", "Post", "CONTRADICTS"):
        assert table(workspace, name) == table(demo_original, name), name
    # An export does not tell which claims share an author, so the voices of a term may be more.
    terms, originals = (
        [(row["target"], row["count"], row["alpha"]) for row in table(ws, "ASSOCIATED_WITH")]
        for ws in (workspace, demo_original)
    )
    assert terms == originals


def test_voices_mentions_findings_and_kept_columns_come_back(sample_original, workspace, tmp_path):
    export(sample_original, tmp_path / "graph.nt")
    import_graph(workspace, tmp_path / "graph.nt")

    def rows(ws, name):  # the sample's statements have made-up ids
        found = arrow_table(ws, table=name).to_pylist()
        return sorted(
            (row | dict.fromkeys(["graph", "id", "voice", "repeats", "harm"]) for row in found),
            key=lambda row: (row["post"], row["text"]),
        )

    for name in ("statements", "mentions"):
        assert rows(workspace, name) == rows(sample_original, name), name
    counts = ["id", "voices", "against", "mentions", "posts", "harm"]
    imported, original = (
        arrow_table(ws, table="findings").select(counts) for ws in (workspace, sample_original)
    )
    assert imported.to_pylist() == original.to_pylist() != []


def test_any_syntax_and_any_writer_give_the_same_statements(sample_original, tmp_path):
    paths = [tmp_path / name for name in ("a.ttl", "a.NT", "a.jsonld")]
    for path in paths:
        export(sample_original, path)
    graph = rdflib.Graph().parse(paths[0])
    graph.serialize(tmp_path / "b.ttl")
    graph.serialize(tmp_path / "b.jsonld", "json-ld", auto_compact=True)
    (tmp_path / "c.ttl").write_text(
        paths[0].read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n"
    )
    first, *others = (set(read_rdf(path)) for path in tmp_path.iterdir())
    assert len(first) == len(table(sample_original, "Statement")) + len(MENTIONS)
    assert others == [first] * 5


def test_a_file_cut_short_is_refused_or_has_every_statement(sample_original, tmp_path):
    lines = b"".join(stream(sample_original, "nt")).splitlines(keepends=True)
    path, outcomes = tmp_path / "cut.nt", set()
    for end in range(0, len(lines), 47):
        path.write_bytes(b"".join(lines[:end]))
        try:
            outcomes.add(len(list(read_rdf(path))))
        except FolkgraphError as error:
            outcomes.add("refused" if str(path) in str(error) else error)
    assert outcomes == {"refused", len(table(sample_original, "Statement")) + len(MENTIONS)}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("fg:support 5", 'fg:support "many"', "wrong type"),
        ("fg:support 5", "fg:support 5 5", r"not valid RDF.*line \d+"),
        ('"presupposed"', '"shouted"', "not one of presupposed"),
        ("urn:folkgraph:ontology#", "https://example.org/", "no claims in folkgraph's vocabulary"),
    ],
)
def test_a_spoilt_file_gets_one_line(sample_original, tmp_path, old, new, cause):
    path = tmp_path / "spoilt.ttl"
    path.write_bytes(b"".join(stream(sample_original, "ttl")).replace(old.encode(), new.encode()))
    with pytest.raises(FolkgraphError, match=cause):
        list(read_rdf(path))


@pytest.mark.parametrize(
    ("name", "start", "opening", "closing"),
    [("deep.ttl", "<a:a> <a:b> ", "<<( <a:a> <a:b> ", " )>>"), ("deep.jsonld", "", '{"a:b": ', "}")],
)
def test_deep_nesting_is_refused(tmp_path, name, start, opening, closing):
    (tmp_path / name).write_text(f"{start}{opening * 50_000}1{closing * 50_000}")
    with pytest.raises(FolkgraphError, match=name):
        list(read_rdf(tmp_path / name))


def test_a_remote_context_is_not_fetched(tmp_path):
    path = tmp_path / "remote.jsonld"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        path.write_text(
            json.dumps({"@context": f"http://127.0.0.1:{listener.getsockname()[1]}/", "@id": "a"})
        )
        with pytest.raises(FolkgraphError, match="not valid RDF"):
            list(read_rdf(path))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
