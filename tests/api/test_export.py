"""Downloads."""

import asyncio
import csv
import json

import pytest
from starlette.requests import ClientDisconnect

from folkgraph.api.routes import export as route
from folkgraph.graph.exports.export import export
from folkgraph.workspace.files import UNFINISHED
from tests.api.client import client

WHERE = {"entity": {"eq": "german"}, "predicate": {"eq": "loves"}}


@pytest.mark.parametrize("name", ["claims.csv", "claims.ttl", "claims.gexf", "statements.parquet"])
def test_a_download_is_the_file_that_export_writes(sample_original, tmp_path, name):
    table, format = name.split(".")
    asked = {"format": format, "table": table, "where": json.dumps(WHERE)}
    response = client(sample_original).get("/export", params=asked)
    assert export(sample_original, file := tmp_path / name, WHERE, table).claims == 4
    assert response.content == file.read_bytes()
    assert response.headers["content-disposition"] == f'attachment; filename="{name}"'


def test_a_download_that_is_abandoned_frees_what_it_held(sample_workspace):
    async def send(message):
        if message.get("body"):
            raise ConnectionResetError

    response = route.export(sample_workspace, "ttl")
    assert list(sample_workspace.root.glob(f"{UNFINISHED}*"))
    with pytest.raises(ClientDisconnect):
        asyncio.run(response({"type": "http", "asgi": {"spec_version": "2.4"}}, None, send))
    assert not list(sample_workspace.root.glob(f"{UNFINISHED}*"))


@pytest.mark.parametrize("format", ["csv", "ttl"])
def test_a_filter_may_be_written_as_in_graphql(sample_original, format):
    where = '{support: {gte: 5}, created: {gte: "2019-01-01"}}'
    text = client(sample_original).get("/export", params={"where": where, "format": format}).text
    assert "Germans love bread." in text and "Germans love beer." not in text
    assert format != "csv" or len(list(csv.DictReader(text.splitlines()))) == 1


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"table": "statement"}, "did you mean 'statements'"),
        ({"table": "mentions", "format": "ttl"}, "as csv, tsv or parquet"),
        ({"format": "cvs"}, "did you mean 'csv'"),
        ({"where": '{"entity": {"eq": "germn"}}'}, "did you mean 'german'"),
        ({"where": '{"suport": {"eq": 1}}'}, "Did you mean 'support'"),
        ({"where": '{"support": {"eq": "many"}}'}, "value.support.eq"),
        ({"where": "MATCH (n) RETURN n"}, "Syntax Error"),
        ({"where": "[" * 5000}, "nested too deeply"),
    ],
)
def test_a_bad_request_names_its_cause(sample_original, params, message):
    response = client(sample_original).get("/export", params=params)
    assert response.status_code == 400 and message in response.json()["detail"]
