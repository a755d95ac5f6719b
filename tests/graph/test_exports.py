"""Exports, checked by independent readers: rdflib, pySHACL, the csv module and PyArrow."""

import csv
import json

import pyarrow.parquet as pq
import pyshacl
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.namespace import DCAT, PROV, RDF, RDFS

from folkgraph.graph.exports import selection
from folkgraph.graph.exports.export import FORMATS, export, stream
from folkgraph.graph.exports.rdf_import import read_rdf
from folkgraph.graph.exports.spreadsheets import as_text, original_text
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.graph import NODES
from folkgraph.schema.ontology import LINKS, NAMESPACES, OPPOSITE, iri, term
from tests.graphs import table
from tests.rating.sheets import run_json
from tests.sample_graph import publish_sample

FG = rdflib.Namespace(NAMESPACES["fg"])
AWKWARD = [
    "=1+1",
    "@a",
    "-1",
    '"=1"',
    "a\t=1",
    "'+b",
    'x" . <a> <b> "c',
    "\\u0041 \\",
    "😀 é\x01\x7f",
    "a.b/~c%",
]


def exported(ws, path, where=None):
    export(ws, path, where)
    return path


def parsed(ws, path, where=None):
    return rdflib.Graph().parse(exported(ws, path, where))


def rows(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


@pytest.fixture(scope="module")
def graph(full_original, tmp_path_factory):
    return parsed(full_original, tmp_path_factory.mktemp("rdf") / "graph.ttl")


def test_the_three_syntaxes_hold_the_same_triples(full_original, graph, tmp_path, monkeypatch):
    monkeypatch.setattr(selection, "_BATCH_ROWS", 7)
    for name in ("graph.nt", "graph.jsonld"):
        assert set(parsed(full_original, tmp_path / name)) == set(graph)


def test_the_rdf_holds_every_node_and_link(full_original, graph):
    for node in NODES:
        assert len(set(graph.subjects(RDF.type, FG[node.name]))) == len(table(full_original, node.name)) > 0
    for link in LINKS:
        pairs = set(graph.subject_objects(rdflib.URIRef(iri(term(link.type)))))
        ours = [source for source, _ in pairs if (source, RDF.type, FG[link.source]) in graph]
        holds = link.type != OPPOSITE
        assert len(ours) == sum(row.get("holds", holds) == holds for row in table(full_original, link.name))
    assert len(set(graph.subjects(RDF.type, FG.Association))) == len(table(full_original, "ASSOCIATED_WITH"))
    assert set(map(str, graph.objects(None, FG.lexicon))) == {"bread", "rye loaf", "train"}


def test_nothing_is_asserted_of_a_group_and_every_term_is_defined(graph):
    for entity in graph.subjects(RDF.type, FG.Entity):
        assert all(isinstance(value, rdflib.Literal) or value == FG.Entity for value in graph.objects(entity))
    used = {name for triple in graph for name in triple[1:] if isinstance(name, rdflib.URIRef) and name in FG}
    assert [name for name in used if not graph.value(name, RDFS.comment)] == []


def test_a_claim_leads_to_its_posts_and_the_dataset_to_its_models(full_original, graph):
    claim = graph.value(None, FG.support, rdflib.Literal(5))
    assert len(set(graph.objects(claim, PROV.wasDerivedFrom / PROV.wasQuotedFrom / FG.url))) == 5
    dataset = graph.value(None, RDF.type, DCAT.Dataset)
    assert str(graph.value(dataset, FG.contentHash)) == full_original.graph_folder().name
    assert [str(role) for role in graph.objects(dataset, PROV.wasGeneratedBy / PROV.used / FG.role)] == [
        "parser"
    ]
    assert json.loads(next(graph.objects(dataset, PROV.wasGeneratedBy / FG.funnel)))["posts"] == 1440


def test_the_export_passes_its_shapes_and_a_spoilt_one_does_not(graph):
    conforms, _, report = pyshacl.validate(graph)
    assert conforms, report
    spoilt = graph + rdflib.Graph()
    claim = graph.value(None, RDF.type, FG.Claim)
    spoilt.remove((claim, PROV.wasDerivedFrom, None))
    spoilt.set((claim, FG.sentiment, rdflib.Literal("furious")))
    assert "Results (2)" in pyshacl.validate(spoilt)[2]


def test_a_filter_keeps_its_claims_with_their_evidence_and_nothing_else(full_original, tmp_path):
    where = {"entity": {"eq": "german"}, "predicate": {"eq": "loves"}, "support": {"gte": 3}}
    part = parsed(full_original, tmp_path / "part.ttl", where)
    counts = {node.name: len(set(part.subjects(RDF.type, FG[node.name]))) for node in NODES}
    expected = {"Claim": 2, "Statement": 8, "Post": 9, "Entity": 2, "Predicate": 1, "Concept": 2}
    assert counts.pop("ColumnValue") == len(set(part.objects(None, FG.hasValue))) > 2
    assert counts == expected | {
        "Trait": 1,
        "Finding": 1,
        "Mention": 1,
        "Term": 0,
        "Rating": 3,
        "Hypothesis": 1,
        "Topic": 1,
    }
    assert pyshacl.validate(part)[0]
    assert json.loads(next(part.objects(None, FG["filter"]))) == where


@pytest.mark.parametrize("format", ["csv", "tsv", "parquet"])
def test_a_table_has_one_claim_a_row_with_the_graphs_hash(full_original, tmp_path, format):
    path = tmp_path / f"claims.{format}"
    assert run_json(full_original, "export", path)["claims"] == 24
    claims, written = table(full_original, "Claim"), rows(path)
    assert [(row["id"], row["text"], int(row["support"])) for row in written] == [
        (claim["id"], claim["text"], claim["support"]) for claim in claims
    ]
    assert {row["graph"] for row in written} == {full_original.graph_folder().name}
    assert float(written[0]["per_thousand"]) == pytest.approx(1000 * claims[0]["support"] / 1440)
    run_json(full_original, "export", path, "--entity", "french", "--negated")
    assert [row["text"] for row in rows(path)] == ["French people cannot speak English."]
    run_json(full_original, "export", path, "--entity", "hindu")
    assert rows(path) == []


@pytest.mark.parametrize("format", FORMATS)
def test_a_stream_has_the_bytes_of_the_file(full_original, tmp_path, format):
    assert (
        b"".join(stream(full_original, format))
        == exported(full_original, tmp_path / f"a.{format}").read_bytes()
    )


def test_awkward_text_stays_text(workspace, tmp_path):
    lines = [
        f"german | Germans | say{n} | {text} | | {text} | neutral | 1 |" for n, text in enumerate(AWKWARD)
    ]
    publish_sample(workspace, "\n".join(lines))
    for format in ("ttl", "nt", "jsonld"):
        path = tmp_path / f"graph.{format}"
        assert set(map(str, parsed(workspace, path).objects(None, FG.object))) == set(AWKWARD)
        assert {imported.claim.object for imported in read_rdf(path)} == set(AWKWARD)
    for format in ("csv", "tsv"):
        written = rows(exported(workspace, tmp_path / f"claims.{format}"))
        assert not [cell for row in written for cell in row.values() if cell.startswith(tuple("=+-@\t"))]
        assert {original_text(row["object"]) for row in written} == {
            text.replace("\t", " ") for text in AWKWARD
        }


@given(st.text("=+-@' \t\ra"))
def test_guarding_a_cell_can_be_undone(cell):
    assert original_text(as_text(cell)) == cell
    assert not as_text(cell).lstrip(" ").startswith(tuple("=+-@"))


def test_a_failed_export_leaves_the_earlier_file(sample_workspace, workspace, tmp_path):
    path = tmp_path / "out" / "graph.ttl"
    earlier = exported(sample_workspace, path).read_bytes()
    (sample_workspace.graph_folder() / "Post.parquet").write_bytes(b"damaged")
    for ws, name, where, cause in [
        (sample_workspace, "graph.ttl", None, "Post.parquet"),
        (sample_workspace, "graph.ttl", {"entity": {"eq": "germn"}}, "did you mean 'german'"),
        (sample_workspace, "graph.xml", None, "ends in one of .ttl"),
        (workspace, "graph.ttl", None, "no graph yet"),
    ]:
        with pytest.raises(FolkgraphError, match=cause):
            export(ws, path.with_name(name), where)
    assert list(path.parent.iterdir()) == [path] and path.read_bytes() == earlier
