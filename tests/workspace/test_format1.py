"""A workspace that folkgraph 0.1.0 wrote from invented posts. Every later release must open it whole.

The archive is never made again. It leaves out only the cache and the embedded store's file.
"""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.jobs.records import ENDED, list_jobs
from folkgraph.jobs.worker import background_worker
from folkgraph.workspace.tombstones import tombstones
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask
from tests.processes import eventually

CLAIMS = {
    "Germans love bread.": 3,
    "Germans love forests.": 2,
    "Germans are punctual.": 1,
    "Americans do not use kettles.": 1,
}
QUERY = "{ claims { nodes { text support } } ratings { totalCount } hypotheses { nodes { lexicon lift } } }"


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format1.tar.xz"), tmp_path, filter="data")
    return Workspace(tmp_path / "workspace")


def printed(ws, *arguments, **options):
    return json.loads(CliRunner().invoke(app, [*arguments, "--json", "-w", str(ws.root)], **options).stdout)


def check_graph(ws, claims):
    graph = ask(ws, QUERY)
    assert {claim["text"]: claim["support"] for claim in graph["claims"]["nodes"]} == claims
    assert graph["ratings"]["totalCount"] == 3
    assert graph["hypotheses"]["nodes"] == [{"lexicon": ["rye bread"], "lift": 2}]


def test_it_answers_as_it_is(stored):
    check_graph(stored, CLAIMS)
    assert printed(stored, "rate", "report", "--kind", "model")["all"]["means"]["CR2"] == 3
    assert [claim["reason"] for claim in printed(stored, "hidden")] == ["a joke"]
    assert [source["kind"] for source in printed(stored, "sources")] == ["file", "import", "kept"]
    assert [len(ids) for ids in tombstones(stored)] == [1, 1]
    hypothesis = '{"target": "clerk", "contrast": "baker", "topic": "food", "lexicon": ["hot tea"]}'
    assert printed(stored, "splits", "test", "-", "--no-triviality", input=hypothesis)["matches"] == 20


def test_its_waiting_upload_is_built_together_with_all_the_rest(stored):
    with background_worker(stored):
        [job] = eventually(lambda: list_jobs(stored, ENDED))

    assert job.error is None
    check_graph(stored, CLAIMS | {"Germans love cars.": 1})
