"""Every command, Python call, endpoint and view that reads the graph, at 5,000 claims and at 50,000.

There is no baseline: the ratio is of the larger graph's time to the smaller's, and should be at most 10.
Each is timed once, so that nothing is remembered. The views need Chromium.
"""

import importlib
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import httpx2

import folkgraph
from benchmarks import million
from benchmarks.browser import chromium
from benchmarks.generated import built_workspace
from benchmarks.harness import Comparison, timed
from benchmarks.load import serving
from benchmarks.start_up import output
from benchmarks.views import seconds_to_show, views
from folkgraph.graph.exports.export import FORMATS
from folkgraph.project import Project

CLAIMS = 5000

Task = tuple[str, Callable[[], object]]

COMMANDS = ["claims", "claims --limit 0 --json", "claims --text love", "entities", "status", "traits list"]
COMMANDS += ["traits corrections", "findings", "findings --community askb", "trends", "trends --since 2018"]
ADDRESSES = ["/health", "/session", "/jobs", "/openapi.json", "/export?format=csv", "/export?format=ttl"]
ADDRESSES += ["/export?format=csv&table=findings", "/report", "/corpus?kind=sk", "/corpus?kind=uk"]

_PAGE = "totalCount nodes { text statements(first: 3) { nodes { sentence post { url } } } }"
_SIDES = 'compare(a: {community: {eq: "askl"}}, b: {})'
QUERIES = million.QUERIES | {
    "1,000 claims with evidence": f"claims(first: 1000) {{ {_PAGE} }}",
    "search by meaning": f'search(query: "love", by: MEANING) {{ claims {{ {_PAGE} }} }}',
    "a compared term's claims": _SIDES + '{ a { claims(term: "love") { totalCount nodes { text } } } }',
    "compare scores and harms": f"{_SIDES} {{ scores {{ difference }} terms {{ nodes {{ harm }} }} }}",
    "findings with their testimony": """findings(first: 20) { nodes { opposite { voices } trend { q }
        course { voices } communities { nodes { name } } quotes { nodes { sentence post { url } } } } }""",
    "traits": "traits { nodes { says findings { totalCount nodes { text } } claims { totalCount } } }",
    "timeline": "timeline { period perThousand } communities { nodes { name perThousand } }",
    "timeline under a filter": 'timeline(where: {sentiment: {eq: "negative"}}) { period perThousand }',
    "entities": """entities { nodes { sentimentShares { share } predicates { nodes { lemma } }
        associations { nodes { term z } } timeline { perThousand } subgroups { id } } }""",
    "what was read": "census { nodes { scanned } } facets { sources { posts } columns { name } }",
    "status": "status { counts { claims } } jobs { totalCount } studies { totalCount }",
}


def run(data: Path, scale: float) -> list[Comparison]:
    few, many = round(CLAIMS * scale), round(10 * CLAIMS * scale)
    for module in ("pandas", "networkx", "rdflib", "statsmodels.stats.multitest"):
        importlib.import_module(module)  # or the smaller graph's Python calls would pay for it
    small, large = dict(_seconds(few)), dict(_seconds(many))
    return [
        Comparison(
            f"{name}, {few:,} claims",
            f"with {many:,} claims",
            small[name],
            large[name],
            None,
            f"grows {'FASTER' if large[name] > 10 * small[name] else 'no faster'} than the graph",
        )
        for name in small
    ]


def _seconds(claims: int) -> Iterator[tuple[str, float]]:
    ws = built_workspace(claims)
    with (
        tempfile.TemporaryDirectory() as scratch,
        folkgraph.open(ws.root) as project,
        chromium() as browser,
        serving([sys.executable, "-m", "folkgraph", "serve", "--port", "0", "-w", str(ws.root)]) as port,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
    ):
        http.headers["Authorization"] = f"Bearer {ws.token}"
        [claim] = project.claims(limit=1)["id"]
        for view in views(address := f"http://127.0.0.1:{port}"):
            yield f"view #/{view.partition('/')[0]}", seconds_to_show(browser, f"{address}/#/{view}")
        folder = Path(scratch)
        for name, task in (
            *_commands(ws.root, folder),
            *_endpoints(http, claim),
            *_calls(project, folder, claim),
        ):
            yield name, timed(task)[0]


def _commands(root: Path, folder: Path) -> Iterator[Task]:
    def command(*arguments: object) -> Callable[[], object]:
        return partial(output, sys.executable, "-m", "folkgraph", *map(str, arguments), "-w", str(root))

    for name in COMMANDS:
        yield name, command(*name.split())
    yield "cypher", command("cypher", "MATCH (c:Claim)-[:ABOUT]->(e) RETURN e.id, sum(c.support)")
    yield "graphql", command("graphql", f"{{ claims {{ {_PAGE} }} }}")
    yield "report", command("report", folder / "report.html", "--quotes")
    for format in FORMATS:
        yield f"export .{format}", command("export", folder / f"all.{format}")
    for table in ("statements", "findings"):
        yield f"export of {table}", command("export", folder / f"{table}.csv", "--table", table)
    yield "export of a dataset", command("export", folder / "dataset")
    yield "export .ttl of one entity", command("export", folder / "german.ttl", "--entity", "german")
    yield "diff .csv .parquet", command("diff", folder / "all.csv", folder / "all.parquet")
    yield "diff .ttl .ttl", command("diff", folder / "german.ttl", folder / "all.ttl")


def _calls(project: Project, folder: Path, claim: str) -> Iterator[Task]:
    for name in (
        "claims",
        "statements",
        "mentions",
        "findings",
        "trends",
        "status",
        "sources",
        "to_networkx",
    ):
        yield f"Project.{name}()", getattr(project, name)
    for name in ("claims", "statements", "findings", "trends", "to_rdflib"):
        yield f"Project.{name}(community=…)", partial(getattr(project, name), community="askk")
    yield "Project.graphql()", partial(project.graphql, f"{{ claims {{ {_PAGE} }} }}")
    yield "Project.cypher()", partial(project.cypher, "MATCH (c:Claim) RETURN c.text")
    yield "Project.report(entity=…)", partial(project.report, folder / "french.html", entity="french")
    yield "Project.traits.all()", project.traits.all
    yield "Project.traits.correct()", partial(project.traits.correct, claim, "trait1", True)
    yield "Project.traits.undo_correction()", partial(project.traits.undo_correction, claim, "trait1")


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
