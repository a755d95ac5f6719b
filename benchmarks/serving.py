"""GraphQL at a million claims, on both stores, against @neo4j/graphql on the same Neo4j. It needs Node.

Neither side caches responses. Both run two processes, and the baseline gets indexes of its own to sort by.
"""

import json
import random
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

import httpx2
import neo4j

from benchmarks.generated import ENTITIES, KEPT, PREDICATES, publish_generated
from benchmarks.harness import Comparison
from benchmarks.load import Load, apply_load, serving
from folkgraph.graph.stores.neo4j import launch
from folkgraph.graph.stores.neo4j.address import Address, private_address
from folkgraph.graph.stores.neo4j.private import PrivateServer
from folkgraph.graph.stores.neo4j.store import Neo4jStore
from folkgraph.workspace.workspace import Workspace

CLIENTS = 16
WARM_SECONDS, SECONDS = 1.5, 3
COMPILING_SECONDS = 20  # Java and Node reach their speed only after thousands of requests
GOALS = {"embedded": 3.0, "Neo4j": 2.0}

_FIELDS = "id subject predicate object negated text support sentiment"


@dataclass(frozen=True)
class Shape:
    """The first twenty claims that pass a test with one of some values, and perhaps their evidence."""

    name: str
    test: str
    values: list[str]
    order: str = "voices"
    nested: bool = False

    def ours(self) -> list[bytes]:
        evidence = "statements(first: 3) { nodes { sentence post { community url } } }" * self.nested
        where, page = self.test.replace("lemma", "predicate"), f"sort: [{{{self.order}: DESC}}], first: 20"
        return self._bodies(where, page, f"nodes {{ {_FIELDS} {evidence} }}")

    def theirs(self) -> list[bytes]:
        evidence = "statements(limit: 3, sort: [{id: ASC}]) { sentence post { community url } }" * self.nested
        # This test excludes nothing, but without it Neo4j cannot use the baseline's indexes.
        where = f"{self.test}, {self.order}: {{gte: 0}}"
        page = f"sort: [{{{self.order}: DESC}}, {{id: ASC}}], limit: 20"
        return self._bodies(where, page, f"{_FIELDS} {evidence}")

    def _bodies(self, where: str, page: str, selection: str) -> list[bytes]:
        query = f"query($value: String) {{ claims(where: {{{where}}}, {page}) {{ {selection} }} }}"
        values = random.Random(0).sample(self.values, len(self.values))
        return [json.dumps({"query": query, "variables": {"value": value}}).encode() for value in values]


NESTED = Shape("by predicate with statements and posts", "lemma: {eq: $value}", PREDICATES, nested=True)
SHAPES = (
    # These start from the list of its first claims that is stored with each entity and predicate.
    Shape("by entity", "entity: {eq: $value}", ENTITIES),
    Shape("by predicate", "lemma: {eq: $value}", PREDICATES),
    NESTED,
    # These go through the claims.
    Shape("by entity, most negative first", "entity: {eq: $value}", ENTITIES, order="negative"),
    Shape("by a word of the object", "object: {contains: $value}", list(map("".join, permutations("bakel")))),
)


def run(data: Path, scale: float) -> list[Comparison]:
    claims = round(1_000_000 * scale)
    with on_both_stores(claims) as (ws, address):
        _index_for_baseline(address)
        on_neo4j = {"NEO4J_URI": address.uri, "NEO4J_PASSWORD": address.password or ""}
        node = on_neo4j | {"NODE_ENV": "production", "PROCESSES": str(ws.settings.server.processes)}
        serve = [sys.executable, "-m", "folkgraph", "serve", "--port", "0", "--workspace", str(ws.root)]
        theirs = _measure(["node", str(_baseline())], node, Shape.theirs)
        ours = {"Neo4j": _measure(serve, on_neo4j, Shape.ours), "embedded": _measure(serve, {}, Shape.ours)}
    return [
        Comparison(
            f"1,000 GraphQL requests {shape.name}, {claims:,} claims, {store} store",
            "@neo4j/graphql",
            1000 / load.per_second,
            1000 / their_load.per_second,
            GOALS[store] if shape.nested else None,
            f"{'the same' if answers == their_answers else 'DIFFERENT'} answers; "
            f"with {CLIENTS} clients, {load} against {their_load}",
        )
        for store, measured in ours.items()
        for shape, (load, answers), (their_load, their_answers) in zip(SHAPES, measured, theirs, strict=True)
    ]


@contextmanager
def on_both_stores(claims: int) -> Iterator[tuple[Workspace, Address]]:
    """A workspace on the embedded store, and a Neo4j with the same graph. Both are kept for the next run."""
    ws = Workspace(KEPT / f"drawn-{claims}")
    folder = publish_generated(ws, claims)
    launch.launch(ws, 0, 0)
    try:
        address = private_address(PrivateServer(ws))
        with closing(Neo4jStore(ws, address)) as store:
            store.publish(folder, folder)
        yield ws, address
    finally:
        launch.shut_down(ws)


def _baseline() -> Path:
    folder = shutil.copytree(Path(__file__).with_name("neo4j_graphql"), KEPT / "baseline", dirs_exist_ok=True)
    subprocess.run(["npm", "install", "--silent"], cwd=folder, check=True)
    return folder / "server.js"


def _index_for_baseline(address: Address) -> None:
    with neo4j.GraphDatabase.driver(address.uri, auth=(address.user, address.password or "")) as driver:
        for properties in ("c.entity, c.voices", "c.lemma, c.voices", "c.entity, c.negative"):
            driver.execute_query(f"CREATE INDEX IF NOT EXISTS FOR (c:Claim) ON ({properties})")
        driver.execute_query("CREATE TEXT INDEX IF NOT EXISTS FOR (c:Claim) ON (c.object)")
        driver.execute_query("CALL db.awaitIndexes(600)")


def _measure(
    server: list[str], environment: dict[str, str], requests: Callable[[Shape], list[bytes]]
) -> list[tuple[Load, list[Any]]]:
    """For each shape, the load that a server bears, and its first few answers."""
    measured = []
    with (
        serving(server, environment) as port,
        httpx2.Client(headers={"Content-Type": "application/json"}, timeout=120, trust_env=False) as http,
    ):
        if environment:
            apply_load(port, requests(NESTED), CLIENTS, COMPILING_SECONDS)
        for bodies in map(requests, SHAPES):
            answers = [
                http.post(f"http://127.0.0.1:{port}/graphql", content=body).json() for body in bodies[:10]
            ]
            apply_load(port, bodies, CLIENTS, WARM_SECONDS)
            load = apply_load(port, bodies, CLIENTS, SECONDS)
            measured.append((load, [_plain(answer["data"]) for answer in answers]))
    return measured


def _plain(value: Any) -> Any:
    """An answer without what only the schemas differ in: our connections, and their list of one post."""
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "nodes" in value:
        return _plain(value["nodes"])
    return {
        name: item[0] if name == "post" and isinstance(item, list) else _plain(item)
        for name, item in value.items()
    }
