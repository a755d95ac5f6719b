"""Filling the tables of a build."""

from collections.abc import Mapping
from dataclasses import asdict

import duckdb
import pyarrow as pa

from folkgraph.english.predicates import predicate_lemma
from folkgraph.graph.build.builds import BUILD_TABLES
from folkgraph.groups.catalogue import catalogue
from folkgraph.ingest.funnel import count_funnel
from folkgraph.ingest.stage import Run
from folkgraph.models.roles.saying_encoder import SCORES
from folkgraph.schema.records import SENTIMENTS, Stated
from folkgraph.workspace.columns import arrow_fields

_OF_TRAITS = ("traits", "expressions")
#: The tables of a build that no trait changes.
BEFORE_TRAITS = " ".join(f"built_{table}" for table in BUILD_TABLES if table not in _OF_TRAITS)


def fill_build(run: Run) -> None:
    met = run.db.sql("SELECT predicate FROM voiced UNION SELECT predicate FROM described").to_arrow_table()
    run.define("lemmas", met.append_column("lemma", pa.array(map(_lemma, met[0].to_pylist()), pa.string())))
    said = "SELECT * RENAME (statement AS text) FROM voiced JOIN lemmas USING (predicate)"
    stated = ", ".join(f"stated.{name} AS stated_{name}" for name in arrow_fields(Stated))
    scores = ", ".join(f"coalesce(stated.{name}, {name}) AS {name}" for name in (*SENTIMENTS, *SCORES))
    run.define("entities", _entities(run))
    fill_tables(
        run.db,
        {
            "claims": f"""SELECT described.*, lemma, {stated}, {scores} FROM described
                JOIN lemmas USING (predicate) LEFT JOIN sentiment ON sentiment.key = md5(masked)
                LEFT JOIN content ON triple = id""",
            "statements": f"{said} WHERE claim IS NOT NULL",
            "mentions": f"{said} LEFT JOIN content USING (triple) WHERE claim IS NULL",
            "posts": "FROM origins",
        }
        | {table: f"FROM {table}" for table in ("entities", "contradictions", "census", "vectors")},
    )
    run.funnel = asdict(count_funnel(run))


def add_traits(run: Run) -> None:
    fill_tables(run.db, {table: f"FROM {table}" for table in _OF_TRAITS})


def fill_tables(db: duckdb.DuckDBPyConnection, queries: Mapping[str, str]) -> None:
    """Define tables of the build. Each takes the columns that it knows from its query; the rest are null."""
    for table, query in queries.items():
        given = {name: f'"{name}"' for name in db.sql(query).columns}
        cells = [
            f'{given.get(name, "NULL")}::{type} AS "{name}"' for name, type in BUILD_TABLES[table].items()
        ]
        db.execute(f"CREATE VIEW built_{table} AS SELECT {', '.join(cells)} FROM ({query})")


def _lemma(predicate: str) -> str:
    return predicate_lemma(predicate)[:500]  # it is an id, and Neo4j indexes no long text


def _entities(run: Run) -> pa.Table:
    """An import may bring groups that the settings lack."""
    chosen = {entity.id: entity for entity in run.groups.entities}
    known = catalogue() | chosen
    met = run.db.execute("SELECT entity FROM voiced UNION SELECT entity FROM described").fetchall()
    rows = [
        (id, known[id].name, known[id].kind) if id in known else (id, id.replace("-", " ").title(), "group")
        for id in {*chosen, *(id for (id,) in met)}
    ]
    return pa.table(list(zip(*sorted(rows), strict=True)), ["id", "name", "kind"])
