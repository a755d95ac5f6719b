"""From a build and the ledger to the graph's tables.

Everything that can be counted is counted here, after hidden claims are taken out.
"""

import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from folkgraph.analysis.associations import alpha, log_odds_z, pmi
from folkgraph.graph.build.builds import open_build
from folkgraph.graph.build.terms import define_terms
from folkgraph.schema.graph import RELATIONSHIPS, TABLES, columns
from folkgraph.schema.identifiers import digest
from folkgraph.schema.tables import Node, Type
from folkgraph.workspace.engine import literal
from folkgraph.workspace.hypotheses import published_hypotheses
from folkgraph.workspace.ratings import claim_ratings, hidden_triples

_ARROW: dict[Type, pa.DataType] = {
    "STRING": pa.string(),
    "INT64": pa.int64(),
    "DOUBLE": pa.float64(),
    "BOOLEAN": pa.bool_(),
    "TIMESTAMP": pa.timestamp("us"),
    "STRING[]": pa.list_(pa.string()),
}
_TERMS_AT_ONCE = 1024

#: Claims lie in the order most often asked for, and their evidence in theirs, so a query reads few pages.
_ORDERS = {
    "Claim": "ORDER BY entity, support DESC, id",
    "Statement": "LEFT JOIN (SELECT statement AS id, place FROM places) USING (id) ORDER BY place, id",
    "Post": """LEFT JOIN (SELECT post AS id, min(place) AS place FROM places GROUP BY post) USING (id)
        ORDER BY place, id""",
}


@dataclass(frozen=True)
class Annotations:
    """What people have added to the claims, as the ledger holds it at one moment."""

    ratings: list[dict[str, Any]]
    hidden: list[str]
    hypotheses: list[dict[str, Any]]

    @classmethod
    def read(cls, ledger: sqlite3.Connection) -> "Annotations":
        return cls(claim_ratings(ledger), hidden_triples(ledger), published_hypotheses(ledger))


def assemble(db: duckdb.DuckDBPyConnection, build: Path, annotations: Annotations) -> str:
    """Define each table of the graph in `db`, and return the hash of their content."""
    open_build(db, build)
    db.register("hidden_triples", pa.table({"triple": pa.array(annotations.hidden, pa.string())}))
    db.register("ledger_ratings", _table(annotations.ratings, "Rating"))
    links = ("target_entity", "contrast_entity", "triple")
    db.register("ledger_hypotheses", _table(annotations.hypotheses, "Hypothesis", *links))
    define_terms(db)
    db.execute((Path(__file__).parent / "assemble.sql").read_text(encoding="utf-8"))
    for link in RELATIONSHIPS:
        if link.column:
            exists = "true" if link.required else f"{link.column} IN (SELECT id FROM {link.target})"
            rows = f"SELECT id, {link.column} FROM {link.source} WHERE {exists}"
            db.execute(f"CREATE VIEW {link.name} (source, target) AS {rows}")
    db.register("ASSOCIATED_WITH", _associations(db))
    # A sum of row hashes does not depend on the order of the rows.
    sums = (f"(SELECT sum(md5_number_lower(row::VARCHAR)) FROM ({_typed(table)}) row)" for table in TABLES)
    return digest(*db.execute(f"SELECT unnest([{', '.join(sums)}])").fetchall())


def write_tables(db: duckdb.DuckDBPyConnection, folder: Path) -> None:
    folder.mkdir()
    db.execute("""
        CREATE TEMP TABLE places AS
        SELECT s.source AS statement, f.target AS post,
               row_number() OVER (ORDER BY c.entity, c.support DESC, c.id, s.source) AS place
        FROM SUPPORTS s JOIN Claim c ON c.id = s.target JOIN FOUND_IN f ON f.source = s.source
    """)
    for table, definition in TABLES.items():
        key = "id" if isinstance(definition, Node) else "source, target"
        order = _ORDERS.get(table, f"ORDER BY {key}")
        db.execute(f"COPY ({_typed(table)} {order}) TO {literal(folder / f'{table}.parquet')}")


def _typed(table: str) -> str:
    selected = ", ".join(f'"{name}"::{type} AS "{name}"' for name, type in columns(table).items())
    return f'SELECT {selected} FROM "{table}"'


def _table(rows: list[dict[str, Any]], node: str, *links: str) -> pa.Table:
    types = {name: _ARROW[type] for name, type in columns(node).items()} | dict.fromkeys(links, pa.string())
    return pa.Table.from_pylist(rows, pa.schema(types))


def _associations(db: duckdb.DuckDBPyConnection) -> pa.Table:
    sizes = db.sql("SELECT statement_count::DOUBLE FROM Entity ORDER BY id").to_arrow_table()[0].to_numpy()
    pairs = db.sql("""
        SELECT entity AS source, term AS target, count, row, dense_rank() OVER (ORDER BY term) - 1 AS place
        FROM term_counts JOIN (SELECT id AS entity, row_number() OVER (ORDER BY id) - 1 AS row FROM Entity)
        USING (entity) ORDER BY place
    """).to_arrow_table()
    rows, places, uses = (pairs[name].to_numpy() for name in ("row", "place", "count"))
    words = np.bincount(rows, uses, len(sizes)).astype(np.float64)
    scores = np.empty((3, len(pairs)))
    # Most entities never meet most terms, so the matrix is made for a few terms at a time.
    for first in range(0, places.max(initial=-1) + 1, _TERMS_AT_ONCE):
        part = slice(*np.searchsorted(places, [first, first + _TERMS_AT_ONCE]))
        seen = rows[part], places[part] - first
        counts = np.zeros((len(sizes), _TERMS_AT_ONCE))
        counts[seen] = uses[part]
        matrices = pmi(counts, sizes), alpha(counts, sizes), log_odds_z(counts, words)
        scores[:, part] = [matrix[seen] for matrix in matrices]
    # Rounded, so that a store need not rewrite a score for a change that nobody could see.
    for name, values in zip(("pmi", "alpha", "z"), scores.round(4), strict=True):
        pairs = pairs.append_column(name, pa.array(values))
    return pairs
