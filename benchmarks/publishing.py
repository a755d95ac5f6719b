"""Publish to a real Neo4j, against batched `UNWIND … MERGE`; then again with 1% of the claims changed.

The baseline writes the same tables to the same server under other labels, with the same constraints and
indexes. Both first write a smaller graph, so that Java has compiled what they use.
"""

import tempfile
from contextlib import closing
from pathlib import Path

import neo4j
import pyarrow.parquet as pq

from benchmarks.generated import KEPT, generate
from benchmarks.harness import Comparison, timed
from folkgraph.graph.stores.neo4j import statements
from folkgraph.graph.stores.neo4j.address import private_address
from folkgraph.graph.stores.neo4j.connection import Connection
from folkgraph.graph.stores.neo4j.launch import shut_down, start
from folkgraph.graph.stores.neo4j.marker import row_counts
from folkgraph.graph.stores.neo4j.private import PrivateServer
from folkgraph.graph.stores.select import open_store
from folkgraph.schema.graph import TABLES
from folkgraph.schema.tables import Node
from folkgraph.workspace.workspace import Workspace

CLAIMS, WARM_UP_CLAIMS = 1_000_000, 20_000
BATCH_ROWS = 10_000

_EMPTY = "MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS"


def run(data: Path, scale: float) -> list[Comparison]:
    claims, graphs = round(CLAIMS * scale), KEPT / "tables"
    first, second = generate(graphs, claims), generate(graphs, claims, changed=0.01)
    warm_up = generate(graphs, WARM_UP_CLAIMS)
    with tempfile.TemporaryDirectory() as scratch:
        start(workspace := Workspace(scratch), bolt_port=0, http_port=0)
        try:
            address = private_address(PrivateServer(workspace))
            with (
                neo4j.GraphDatabase.driver(address.uri, auth=(address.user, str(address.password))) as driver,
                driver.session(database="neo4j") as session,
                closing(open_store(workspace)) as store,
                closing(Connection(address)) as connection,
            ):
                store.publish(warm_up)
                session.run(_EMPTY).consume()
                merge(session, warm_up, "Warm")
                baseline, merged = timed(lambda: merge(session, first, "Merged"))
                seconds, _ = timed(lambda: store.publish(first))
                published = f"{_check(connection, first)}; the baseline wrote {merged:,}"
                again, _ = timed(lambda: store.publish(second, first))
                republished = _check(connection, second)
        finally:
            shut_down(workspace)
    work = f"Publish {claims:,} claims to Neo4j"
    return [
        Comparison(work, f"UNWIND … MERGE in batches of {BATCH_ROWS:,}", seconds, baseline, 2, published),
        Comparison(f"{work} again, 1% changed", "the first publish", again, seconds, 10, republished),
    ]


def merge(session: neo4j.Session, folder: Path, prefix: str) -> int:
    """Write a graph's tables as Neo4j's manual advises, and count the nodes and relationships made."""
    for statement in statements.schema():
        session.run(statement.replace("folkgraph_", prefix).replace("(n:", f"(n:{prefix}")).consume()
    session.run("CALL db.awaitIndexes()").consume()
    made = 0
    for name, table in TABLES.items():
        if isinstance(table, Node):
            cypher = f"MERGE (n:{prefix}{name} {{id: row.id}}) SET n += row"
        else:
            values = ", ".join(f"`{part.name}`: row.`{part.name}`" for part in table.properties)
            cypher = (
                f"""MATCH (a:{prefix}{table.source} {{id: row.source}})
                MATCH (b:{prefix}{table.target} {{id: row.target}})
                MERGE (a)-[r:{prefix}{table.type}]->(b)"""
                + f" SET r += {{{values}}}" * bool(values)
            )
        for batch in pq.ParquetFile(folder / f"{name}.parquet").iter_batches(BATCH_ROWS):
            counters = session.run(f"UNWIND $rows AS row {cypher}", rows=batch.to_pylist()).consume().counters
            made += counters.nodes_created + counters.relationships_created
    return made


def _check(connection: Connection, folder: Path) -> str:
    """Compare the database's size and its claims' support with the tables."""
    rows = sum(pq.read_metadata(folder / f"{name}.parquet").num_rows for name in TABLES)
    support = pq.read_table(folder / "Claim.parquet", columns=["support"])["support"].to_numpy().sum()
    held, [[held_support]] = (
        sum(row_counts(connection)),
        connection.read("MATCH (c:Claim) RETURN sum(c.support)"),
    )
    return f"{held:,} of {rows:,} nodes and relationships; support {held_support:,} of {support:,}"
