"""Every command that reads, every endpoint and every view of the explorer, at 5,000 claims and at 50,000.

There is no baseline: the ratio is of the larger graph's time to the smaller's, and should be at most 10.
The views need Chromium.
"""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
from playwright.sync_api import Browser, sync_playwright

from benchmarks.generated import build_generated
from benchmarks.harness import Comparison, timed
from benchmarks.load import serving
from benchmarks.start_up import output
from benchmarks.views import views
from folkgraph.graph.exports.export import FORMATS
from folkgraph.graph.query.reader import open_graph
from folkgraph.workspace.workspace import Workspace

CLAIMS = 5000

Task = tuple[str, Callable[[], object]]

_PAGE = "totalCount nodes { text statements(first: 3) { nodes { sentence post { url } } } }"
_TERMS = '{ a { statements claims(term: "love") { totalCount } } terms { nodes { term z } } }'
QUERIES = {
    "1,000 claims with evidence": f"claims(first: 1000) {{ {_PAGE} }}",
    "claims by sort": f"claims(sort: [{{lastSeen: DESC}}]) {{ {_PAGE} }}",
    "claims by community": f'claims(where: {{community: {{eq: "askb"}}}}) {{ {_PAGE} }}',
    "search by words": f'search(query: "love bak") {{ claims {{ {_PAGE} }} }}',
    "search by meaning": f'search(query: "love", by: MEANING) {{ claims {{ {_PAGE} }} }}',
    "similar": "claims(first: 1) { nodes { similar(where: {negated: {eq: false}}) { totalCount } } }",
    "compare entities": 'compare(a: {entity: {eq: "german"}}, b: {entity: {eq: "hindu"}})' + _TERMS,
    "compare periods": 'compare(a: {created: {lt: "2020-01-01"}}, b: {})' + _TERMS,
    "timeline": "timeline { period perThousand } communities { nodes { name perThousand } }",
    "entities": """entities { nodes { sentimentShares { share } predicates { nodes { lemma } }
        associations { nodes { term z } } timeline { perThousand } } }""",
    "status": "status { counts { claims } } jobs { totalCount } studies { totalCount }",
}
ADDRESSES = ["/health", "/session", "/jobs", "/openapi.json", "/export?format=csv", "/export?format=ttl"]
ADDRESSES += ["/corpus?kind=sk", "/corpus?kind=uk"]


def run(data: Path, scale: float) -> list[Comparison]:
    few, many = round(CLAIMS * scale), round(10 * CLAIMS * scale)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        small, large = (_seconds(Path(scratch, str(claims)), claims, browser) for claims in (few, many))
    return [
        Comparison(
            f"{name}, {few:,} claims",
            f"with {many:,} claims",
            small[name],
            large[name],
            None,
            "grows FASTER than the graph"
            if large[name] > 10 * small[name]
            else "grows no faster than the graph",
        )
        for name in small
    ]


def _seconds(folder: Path, claims: int, browser: Browser) -> dict[str, float]:
    """Commands run once. The server does each thing twice, and the faster counts."""
    ws = Workspace(folder / "workspace")
    build_generated(ws, claims)
    with open_graph(ws) as graph:
        claim = graph.ids("Claim")[0]
    seconds = {name: timed(task)[0] for name, task in _commands(ws, folder)}
    with serving([sys.executable, "-m", "folkgraph", "serve", "--port", "0", "-w", str(ws.root)]) as port:
        address, owner = f"http://127.0.0.1:{port}", {"Authorization": f"Bearer {ws.token}"}
        with httpx2.Client(base_url=address, headers=owner, timeout=120, trust_env=False) as http:
            tasks = [*views(browser, address), *_endpoints(http, claim)]
            return seconds | {name: timed(task, repeats=2)[0] for name, task in tasks}


def _commands(ws: Workspace, folder: Path) -> Iterator[Task]:
    def command(*arguments: object) -> Callable[[], object]:
        return partial(output, sys.executable, "-m", "folkgraph", *map(str, arguments), "-w", str(ws.root))

    for name in ("claims", "claims --limit 0 --json", "claims --text love", "entities", "status"):
        yield name, command(*name.split())
    yield "cypher", command("cypher", "MATCH (c:Claim)-[:ABOUT]->(e) RETURN e.id, sum(c.support)")
    yield "graphql", command("graphql", f"{{ claims {{ {_PAGE} }} }}")
    for format in FORMATS:
        yield f"export .{format}", command("export", folder / f"all.{format}")
    yield "export .ttl of one entity", command("export", folder / "german.ttl", "--entity", "german")
    yield "diff .csv .parquet", command("diff", folder / "all.csv", folder / "all.parquet")
    yield "diff .ttl .ttl", command("diff", folder / "german.ttl", folder / "all.ttl")


def _endpoints(http: httpx2.Client, claim: str) -> Iterator[Task]:
    def get(address: str) -> None:
        http.get(address).raise_for_status()

    def post(address: str, **body: Any) -> None:
        if errors := http.post(address, json=body).raise_for_status().json().get("errors"):
            raise RuntimeError(errors)

    for address in ADDRESSES:
        yield f"GET {address}", partial(get, address)
    yield "POST /verbalize", partial(post, "/verbalize", claims=[claim])
    for name, query in QUERIES.items():
        yield f"GraphQL {name}", partial(post, "/graphql", query=f"{{ {query} }}")
    curate = f'hideClaim(id: "{claim}", reason: "test") {{ id }} restoreClaim(id: "{claim}") {{ id }}'
    yield "GraphQL hide and restore", partial(post, "/graphql", query=f"mutation {{ {curate} }}")
