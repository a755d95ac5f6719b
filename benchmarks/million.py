"""The requests that go through a whole graph of a million claims, each of which should take under a second.

Each is asked once of a server that has just started, under a filter of its own, so nothing is remembered.
"""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import httpx2

from benchmarks.generated import built_workspace
from benchmarks.harness import Comparison, timed
from benchmarks.load import serving

_CLAIMS = (
    "totalCount nodes { text voices matchingVoices statements(first: 3) { nodes { sentence post { url } } } }"
)
_FINDINGS = "totalCount nodes { text voices against perThousand z q quotations }"
_TRENDS = "totalCount nodes { text change low high q }"
_TERMS = (
    "a { statements voices } b { statements voices } terms { totalCount nodes { term voicesA voicesB z } }"
)
_TRAITS = "traits { totalCount nodes { name voicesA voicesB z q } }"
_HALF = '{created: {lt: "2020-01-01"}}'

QUERIES = {
    "findings of a community": f'findings(where: {{community: {{eq: "askb"}}}}) {{ {_FINDINGS} }}',
    "findings of half the posts": f"findings(where: {_HALF}) {{ {_FINDINGS} }}",
    "findings of nearly all posts": f'findings(where: {{created: {{gte: "2015-02-01"}}}}) {{ {_FINDINGS} }}',
    "an entity's findings in a year": 'entity(id: "french") { findings(where: {created: {gte: "2018-01-01", '
    f'lt: "2019-01-01"}}}}) {{ {_FINDINGS} }} }}',
    "findings by z": f"findings(sort: [{{z: DESC}}]) {{ {_FINDINGS} }}",
    "trends": f"trends {{ {_TRENDS} }}",
    "trends since 2017": f'trends(where: {{created: {{gte: "2017-01-01"}}}}) {{ {_TRENDS} }}',
    "compare the terms of two entities": 'compare(a: {entity: {eq: "american"}}, b: {entity: {eq: "hindu"}}) '
    f"{{ {_TERMS} }}",
    "compare the terms of half with all": f"compare(a: {_HALF}, b: {{}}) {{ {_TERMS} }}",
    "compare the traits of half with all": f"compare(a: {_HALF}, b: {{}}) {{ {_TRAITS} }}",
    "claims by text": f"claims(sort: [{{text: DESC}}]) {{ {_CLAIMS} }}",
    "claims by two keys": f"claims(sort: [{{sentiment: ASC}}, {{lastSeen: DESC}}]) {{ {_CLAIMS} }}",
    "an entity's claims by harm": 'entity(id: "american") '
    f"{{ claims(sort: [{{harm: DESC}}]) {{ {_CLAIMS} }} }}",
    "claims by their voices in a community": 'claims(where: {community: {eq: "aske"}}, '
    f"sort: [{{matchingVoices: DESC}}]) {{ {_CLAIMS} }}",
    "claims by a word of the object": f'claims(where: {{object: {{contains: "bake"}}}}) {{ {_CLAIMS} }}',
    "search by words": f'search(query: "love kel") {{ claims {{ {_CLAIMS} }} }}',
    "statements by sentence": "statements(sort: [{sentence: ASC}]) { totalCount nodes { sentence } }",
    "similar claims": "claims(first: 1) { nodes { similar { nodes { text similarity } } } }",
}
_MIDDLE = (
    "claims(where: {negative: {gte: 0.35}}, sort: [{negative: ASC}], first: 1) { pageInfo { endCursor } }"
)
_DEEP = 'claims(sort: [{{negative: ASC}}], after: "{}") {{ {} }}'


def run(data: Path, scale: float) -> list[Comparison]:
    claims = round(1_000_000 * scale)
    ws = built_workspace(claims)
    with (
        serving([sys.executable, "-m", "folkgraph", "serve", "--port", "0", "-w", str(ws.root)]) as port,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
    ):
        cursor = _ask(http, _MIDDLE)["claims"]["pageInfo"]["endCursor"]
        queries = QUERIES | {"a page half way down the claims": _DEEP.format(cursor, _CLAIMS)}
        answers = {name: timed(partial(_ask, http, query)) for name, query in queries.items()}
    return [
        Comparison(
            f"{name}, {claims:,} claims", "the limit", seconds, 1, 1, f"{_rows(answer):,} rows came back"
        )
        for name, (seconds, answer) in answers.items()
    ]


def _ask(http: httpx2.Client, query: str) -> Any:
    answer = http.post("/graphql", json={"query": f"{{ {query} }}"}).json()
    if "errors" in answer:
        raise RuntimeError(answer["errors"])
    return answer["data"]


def _rows(value: Any) -> int:
    if isinstance(value, list):
        return len(value) + sum(map(_rows, value))
    return sum(map(_rows, value.values())) if isinstance(value, dict) else 0
