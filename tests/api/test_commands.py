"""The commands that read the graph."""

import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.ledger.database import mark_changed
from tests.api.client import ask
from tests.api.graphs import BREAD


def run(ws, *arguments, input=None):
    return CliRunner().invoke(app, [*arguments, "--workspace", str(ws.root)], input=input)


def printed(ws, *arguments, **options):
    result = run(ws, *arguments, **options)
    assert result.exit_code == 0, result.exception
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    ("options", "where"),
    [
        ("--entity German --predicate loves", '{entity: {eq: "german"}, lemma: {eq: "love"}}'),
        (
            "-e french -e atheist --sentiment Negative",
            '{entity: {in: ["french", "atheist"]}, sentiment: {eq: "negative"}}',
        ),
        ("-e Germany -e atheists", '{entity: {in: ["german", "atheist"]}}'),
        ("--negated --derivation cluster", "{negated: {eq: true}, support: {gt: 1}}"),
        (
            "--affirmed --min-support 3 --min-authors 3",
            "{negated: {eq: false}, support: {gte: 3}, authors: {gte: 3}}",
        ),
        ("--source survey.csv --min-voices 2", '{source: {eq: "survey.csv"}, voices: {gte: 2}}'),
        (
            "--column score>=0.5 --scope People",
            '{column: [{name: "score", gte: 0.5}], scope: {eq: "people"}}',
        ),
        ("--text BREA", '{text: {contains: "bread"}}'),
        ("--community r/askreddit --mode asserted", '{community: {eq: "AskReddit"}, mode: {eq: "asserted"}}'),
        ("--since 2020-3 --until 2020", '{created: {gte: "2020-03-01", lt: "2021-01-01"}}'),
        ("--until 2019-02-15", '{created: {lt: "2019-02-16"}}'),
        ("-e german --where {NOT:{support:{gt:1}}}", '{entity: {eq: "german"}, support: {eq: 1}}'),
    ],
)
def test_each_option_selects_what_graphql_does(sample_original, options, where):
    query = f"{{ claims(where: {where}, sort: [{{matchingVoices: DESC}}]) {{ nodes {{ id }} }} }}"
    expected = ask(sample_original, query)["claims"]["nodes"]
    assert 0 < len(expected) < 24
    assert [
        {"id": claim["id"]} for claim in printed(sample_original, "claims", *options.split(), "--json")
    ] == expected


def test_status_names_the_entities_that_await_a_build(demo_workspace):
    assert "Not yet" not in run(demo_workspace, "status").stderr
    run(demo_workspace, "entities", "add", "birder", "--member", "birders")
    assert "Not yet searched for: birder" in run(demo_workspace, "status").stderr


def test_an_export_spares_the_files_that_were_ingested(warm_workspace, tmp_path):
    (source := tmp_path / "posts.csv").write_text("text\nGermans love bread.\n")
    run(warm_workspace, "ingest", str(source))
    assert "did not write it" in str(run(warm_workspace, "export", str(source)).exception)
    assert source.read_text() == "text\nGermans love bread.\n"


def test_the_table_of_claims(sample_original):
    result = run(sample_original, "claims", "--limit", "1")
    assert result.stdout.split()[-7:] == ["5", "Germans", "love", "bread.", "positive", "german", BREAD.id]
    assert result.stderr.startswith("1 of 24 claims")
    texts = [
        claim["text"]
        for claim in printed(sample_original, "claims", "--sort", "text", "--ascending", "-n", "0", "--json")
    ]
    assert texts == sorted(texts) and len(texts) == 24


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["claims", "--entity", "germn"], "unknown entity 'germn'; did you mean 'german'?"),
        (["claims", "--entity", "Koreans"], "run folkgraph entities add korean"),
        (["claims", "--sort", "suport"], "did you mean 'support'?"),
        (["claims", "--since", "03/04/2016"], "is not a year, month or day"),
        (["claims", "--until", "2016-13"], "is not a year, month or day"),
        (["claims", "--where", "{x: 1}"], "where: "),
        (["graphql", "{ claims { totalCount } }", "--variables", "[]"], "takes a JSON object"),
        (["cypher", "MATCH (n RETURN n"], "Cypher: "),
        (["cypher", "MATCH (c:Claim) DETACH DELETE c"], "can only read"),
    ],
)
def test_a_mistake_is_named(sample_original, arguments, message):
    error = run(sample_original, *arguments).exception
    assert isinstance(error, FolkgraphError) and message in str(error)


def test_graphql_prints_its_errors_and_fails(sample_original):
    result = run(sample_original, "graphql", "{ clams { totalCount } }")
    assert (
        result.exit_code == 1 and "Did you mean 'claims'" in json.loads(result.stdout)["errors"][0]["message"]
    )


def test_a_mutation_by_command_is_published_at_once(sample_workspace):
    mutation = """mutation($id: ID!) {
        rateClaim(id: $id, rater: "Ann", coh: 1, com: 1, dom: 1, cr1: 1, cr2: 1) { id } }"""
    printed(sample_workspace, "graphql", "-", "--variables", json.dumps({"id": BREAD.id}), input=mutation)
    query = "MATCH (c:Claim {id: $id}) RETURN c.coh_mean AS mean"
    assert printed(sample_workspace, "cypher", query, "--parameters", json.dumps({"id": BREAD.id})) == [
        {"mean": 1.0}
    ]


def test_status_says_when_publishing_is_pending(sample_workspace):
    status = printed(sample_workspace, "status", "--json")
    assert (status["store"], status["pending"], status["counts"]["claims"]) == ("embedded", False, 24)
    assert status["graph"] == sample_workspace.graph_folder().name
    with sample_workspace.ledger.write() as db:
        mark_changed(db)
    assert "pending" in run(sample_workspace, "status").stdout


def test_an_empty_workspace_says_what_to_do(workspace):
    for command in ("claims", "status"):
        result = run(workspace, command)
        assert result.exit_code == 0 and "run folkgraph ingest" in result.stderr


@pytest.mark.parametrize(
    "command", [["claims", "-p", "loves"], ["status"], ["graphql", "{ claims { totalCount } }"]]
)
def test_reading_imports_nothing_heavy(sample_original, command):
    python = [sys.executable, "-X", "importtime", "-m", "folkgraph"]
    log = subprocess.run(
        [*python, *command, "-w", sample_original.root], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in log.stderr.splitlines()}
    assert "ladybug" in imported
    assert not imported & {"torch", "spacy", "fastapi", "pandas", "scipy", "duckdb", "neo4j"}
