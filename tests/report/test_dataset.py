import datasets
import mlcroissant
import pytest
import rdflib
from rdflib.namespace import DCTERMS

import folkgraph
from folkgraph.ingest.sources.discover import source_files

ABOUT = {"title": 'Bread: "a" <study> | #1', "creator": "The Crumb Lab", "license": "CC-BY-4.0"}


@pytest.fixture(scope="module")
def project(sample_original):
    with folkgraph.open(sample_original.root, {"dataset": ABOUT}) as project:
        yield project


@pytest.fixture(scope="module")
def folder(project, tmp_path_factory):
    project.export(folder := tmp_path_factory.mktemp("dataset") / "study", entity="french")
    return folder


def test_datasets_loads_the_tables_of_the_selection(project, folder, tmp_path):
    assert datasets.get_dataset_config_names(str(folder)) == [
        "claims",
        "findings",
        "statements",
    ]  # no mentions
    claims = datasets.load_dataset(str(folder), split="train", cache_dir=tmp_path)
    assert set(claims["id"]) == set(project.claims(entity="french")["id"])
    findings = datasets.load_dataset(str(folder), "findings", split="train", cache_dir=tmp_path)
    assert list(findings["voices"]) == project.findings(entity="french")["voices"].tolist()


def test_mlcroissant_validates_the_metadata_and_reads_the_records(project, folder):
    dataset = mlcroissant.Dataset(folder / "croissant.json")
    assert not dataset.metadata.issues.errors | dataset.metadata.issues.warnings
    assert dataset.metadata.license == ["https://spdx.org/licenses/CC-BY-4.0"]
    sentences = [record["statements/sentence"].decode() for record in dataset.records("statements")]
    assert sentences == project.statements(entity="french")["sentence"].tolist()


def test_the_creator_and_licence_reach_the_rdf_and_the_datasheet(project, folder):
    graph, sheet = rdflib.Graph().parse(folder / "graph.ttl"), (folder / "README.md").read_text()
    assert str(next(graph.objects(None, DCTERMS.creator))) == ABOUT["creator"]
    assert rdflib.URIRef("https://spdx.org/licenses/CC-BY-4.0") in graph.objects(None, DCTERMS.license)
    assert r'# Bread: "a" \<study\> \| \#1' in sheet
    assert "| Creator | The Crumb Lab |" in sheet
    assert "| Cite as | The Crumb Lab. Bread" in sheet
    assert "| `data/claims.parquet` | 5 |" in sheet


def test_a_dataset_is_written_again_but_not_over_an_edit_and_is_never_read_as_posts(project, tmp_path):
    for _ in range(2):
        project.export(folder := tmp_path / "study")
    (posts := tmp_path / "posts.txt").write_text("Germans love bread.")
    assert source_files([tmp_path]) == [posts]
    (folder / "README.md").write_text("My own words")
    with pytest.raises(folkgraph.FolkgraphError, match=r"README\.md exists"):
        project.export(folder)
