"""The manual's examples run, and it names every way in."""

import re
from pathlib import Path

import pytest

from folkgraph.api.graphql.schema import SCHEMA
from folkgraph.schema.settings.server import ServerSettings
from tests.api.client import data

DOCS = Path(__file__).parents[2] / "docs"
GRAPHQL, SERVER, FINDINGS = (
    (DOCS / f"{name}.md").read_text(encoding="utf-8") for name in ("graphql", "server", "findings")
)


@pytest.mark.parametrize("query", re.findall(r"```graphql\n(.*?)```", GRAPHQL + FINDINGS, re.DOTALL), ids=len)
def test_an_example_finds_something(embedded, query):
    for answer in data(embedded, query).values():
        assert answer and (answer.get("nodes", True) if isinstance(answer, dict) else True)


def test_nothing_is_left_out():
    fields = [*SCHEMA.query_type.fields, *SCHEMA.mutation_type.fields]
    assert [name for name in fields if not re.search(rf"`{name}[`(]", GRAPHQL)] == []
    assert [name for name in ServerSettings.model_fields if f"`{name}" not in SERVER] == []
