"""Publish to a real Neo4j, against row-by-row MERGE; then publish again with 1% of the claims changed.

The baselines would take hours, so they write a small graph of the same shape to the same server,
with the same constraints and indexes, and their rate is scaled.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import neo4j
import pyarrow.parquet as pq

from benchmarks.generated import generate
from benchmarks.harness import Comparison, timed
from folkgraph.graph.stores.neo4j import statements
from folkgraph.graph.stores.neo4j.address import private_address
from folkgraph.graph.stores.neo4j.launch import shut_down, start
from folkgraph.graph.stores.neo4j.private import PrivateServer
from folkgraph.graph.stores.select import open_store
from folkgraph.schema.graph import TABLES
from folkgraph.schema.tables import Node
from folkgraph.workspace.workspace import Workspace

CLAIMS = 1_000_000
SAMPLE = 2000

Tables = dict[str, list[dict[str, Any]]]
Queries = Iterator[tuple[str, dict[str, Any]]]

_WHOLE_CLAIM = """
MERGE (c:Claim {id: $claim.id}) SET c += $claim
MERGE (e:Entity {id: $claim.entity}) MERGE (c)-[:ABOUT]->(e)
MERGE (v:Predicate {id: $claim.lemma}) MERGE (c)-[:HAS_PREDICATE]->(v)
MERGE (o:Concept {id: $concept}) MERGE (c)-[:HAS_OBJECT]->(o)
FOREACH (pair IN $evidence |
    MERGE (s:Statement {id: pair[0].id}) SET s += pair[0] MERGE (s)-[:SUPPORTS]->(c)
    MERGE (p:Post {id: pair[1].id}) SET p += pair[1] MERGE (s)-[:FOUND_IN]->(p))
"""


def run(data: Path, scale: float) -> list[Comparison]:
    claims = round(CLAIMS * scale)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(scratch)
        graphs = workspace.root / "graphs"
        first, second = generate(graphs, claims), generate(graphs, claims, changed=0.01)
        sample = generate(graphs, SAMPLE)
        tables = {name: pq.read_table(sample / f"{name}.parquet").to_pylist() for name in TABLES}
        start(workspace, bolt_port=0, http_port=0)
        try:
            address = private_address(PrivateServer(workspace))
            driver = neo4j.GraphDatabase.driver(address.uri, auth=(address.user, str(address.password)))
            with driver, closing(open_store(workspace)) as store:
                for statement in statements.schema():
                    driver.execute_query(statement)
                by_row = _seconds_a_claim(driver, _each_row(tables))
                by_claim = min(_seconds_a_claim(driver, _each_claim(tables)) for _ in range(2))
                seconds, _ = timed(lambda: store.publish(first))
                published = _check(driver, first)
                again, _ = timed(lambda: store.publish(second, first))
                republished = _check(driver, second)
        finally:
            shut_down(workspace)
    work = f"Publish {claims:,} claims to Neo4j"
    return [
        Comparison(work, "a MERGE for each node and relationship", seconds, by_row * claims, 25, published),
        Comparison(work, "one query of MERGEs for each claim", seconds, by_claim * claims, 25, published),
        Comparison(f"{work} again, 1% changed", "the first publish", again, seconds, 10, republished),
    ]


def _each_row(tables: Tables) -> Queries:
    for name, table in TABLES.items():
        if isinstance(table, Node):
            cypher = f"MERGE (n:{name} {{id: $row.id}}) SET n += $row"
        elif table.properties:
            continue  # associations do not grow with the claims, so a sample would have too many
        else:
            ends = f"(a:{table.source} {{id: $row.source}}), (b:{table.target} {{id: $row.target}})"
            cypher = f"MATCH {ends} MERGE (a)-[:{name}]->(b)"
        for row in tables[name]:
            yield cypher, {"row": row}


def _each_claim(tables: Tables) -> Queries:
    concept, claim, post = (
        {link["source"]: link["target"] for link in tables[name]}
        for name in ("HAS_OBJECT", "SUPPORTS", "FOUND_IN")
    )
    posts = {row["id"]: row for row in tables["Post"]}
    evidence = defaultdict(list)
    for statement in tables["Statement"]:
        evidence[claim[statement["id"]]].append([statement, posts[post[statement["id"]]]])
    for row in tables["Claim"]:
        yield _WHOLE_CLAIM, {"claim": row, "concept": concept[row["id"]], "evidence": evidence[row["id"]]}


def _seconds_a_claim(driver: neo4j.Driver, queries: Queries) -> float:
    seconds, _ = timed(lambda: [driver.execute_query(*query, database_="neo4j") for query in queries])
    driver.execute_query("MATCH (n) DETACH DELETE n")
    return seconds / SAMPLE


def _check(driver: neo4j.Driver, folder: Path) -> str:
    """Compare the database's size and its claims' support with the tables."""
    rows = sum(pq.read_metadata(folder / f"{name}.parquet").num_rows for name in TABLES)
    support = pq.read_table(folder / "Claim.parquet", columns=["support"])["support"].to_numpy().sum()
    [(held, held_support)] = driver.execute_query("""
        MATCH (c:Claim) WITH sum(c.support) AS support
        RETURN COUNT { () } - COUNT { (:Folkgraph) } + COUNT { ()-[]->() }, support
    """).records
    return f"{held:,} of {rows:,} nodes and relationships; support {held_support:,} of {support:,}"
