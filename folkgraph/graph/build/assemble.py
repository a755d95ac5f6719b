"""From a build and the ledger to the graph's tables.

Everything that can be counted is counted here, after hidden claims are taken out.
"""

import json
import shutil
import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from folkgraph.analysis.associations import MOST_TERMS, alpha, log_odds_score, pmi
from folkgraph.graph.build.builds import open_build
from folkgraph.graph.build.findings import count_findings, entity_means
from folkgraph.graph.build.term_index import write_term_index
from folkgraph.graph.build.terms import define_terms
from folkgraph.schema.graph import FIRST_STATEMENTS, RELATIONSHIPS, TABLES, columns
from folkgraph.schema.identifiers import digest
from folkgraph.schema.tables import Node, Type
from folkgraph.workspace.engine import engine, literal
from folkgraph.workspace.files import atomically
from folkgraph.workspace.hypotheses import published_hypotheses
from folkgraph.workspace.ratings import claim_ratings, hidden_triples
from folkgraph.workspace.traits import corrections
from folkgraph.workspace.workspace import Workspace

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
    "Claim": "ORDER BY entity, voices DESC, id",
    "Finding": "ORDER BY entity, voices DESC, id",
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
    corrections: list[dict[str, Any]]

    @classmethod
    def read(cls, ledger: sqlite3.Connection) -> "Annotations":
        return cls(
            claim_ratings(ledger), hidden_triples(ledger), published_hypotheses(ledger), corrections(ledger)
        )


def write_graph(ws: Workspace, build: Path, annotations: Annotations) -> Path:
    """The graph's folder, named by its hash. It also gets the files that stand beside the graph's tables."""
    with engine(ws.root) as db:
        folder = ws.folder("graphs") / _assemble(db, build, annotations)
        if not folder.exists():
            with atomically(folder) as draft:
                write_tables(db, draft)
        # These can change while the tables stay the same.
        for table in ("same_voice", "testimony"):
            with atomically(folder / f"{table}.parquet") as draft:
                db.execute(f"COPY {table} TO {literal(draft)}")
        write_term_index(db, folder)
        with atomically(folder / "provenance.json") as draft:
            draft.write_text(json.dumps(_provenance(db, build), indent=2), encoding="utf-8")
    with atomically(folder / "census.parquet") as draft:
        shutil.copyfile(build / "census.parquet", draft)
    return folder


def _assemble(db: duckdb.DuckDBPyConnection, build: Path, annotations: Annotations) -> str:
    """Define each table of the graph in `db`, and return the hash of their content."""
    open_build(db, build)
    db.register("hidden_triples", pa.table({"triple": pa.array(annotations.hidden, pa.string())}))
    db.register("ledger_ratings", _table(annotations.ratings, "Rating"))
    links = ("target_entity", "contrast_entity", "triple")
    db.register("ledger_hypotheses", _table(annotations.hypotheses, "Hypothesis", *links))
    define_terms(db)
    db.execute(f"SET VARIABLE most_terms = {MOST_TERMS}; SET VARIABLE first_statements = {FIRST_STATEMENTS}")
    db.execute((Path(__file__).parent / "assemble.sql").read_text(encoding="utf-8"))
    _define_findings(db, annotations.corrections)
    for link in RELATIONSHIPS:
        if link.column:
            exists = "true" if link.required else f"{link.column} IN (SELECT id FROM {link.target})"
            rows = f"SELECT id, {link.column} FROM {link.source} WHERE {exists}"
            db.execute(f"CREATE VIEW {link.name} (source, target) AS {rows}")
    db.register("ASSOCIATED_WITH", _associations(db))
    return digest(*db.execute(f"SELECT unnest([{', '.join(map(_checksum, TABLES))}])").fetchall())


def _define_findings(db: duckdb.DuckDBPyConnection, corrections: list[dict[str, Any]]) -> None:
    """Trait, Finding and their relationships, and Entity with its means."""
    types = {"triple": pa.string(), "trait": pa.string(), "holds": pa.bool_(), "place": pa.int64()}
    numbered = [row | {"place": place} for place, row in enumerate(corrections)]
    db.register("corrections", pa.Table.from_pylist(numbered, pa.schema(types)))
    db.execute((Path(__file__).parent / "findings.sql").read_text(encoding="utf-8"))
    [(scanned,)] = db.execute("SELECT sum(posts) FROM built_census").fetchall()
    db.register("Finding", count_findings(db, "described_findings", "testimony", scanned))
    db.register("entity_means", entity_means(db))
    db.execute("""
        CREATE TABLE Entity AS
        SELECT *, coalesce(scored, 0) AS scored_voices, coalesce(found, 0) AS finding_count
        FROM counted_entities LEFT JOIN entity_means USING (id)
        LEFT JOIN (SELECT entity AS id, count(*) AS found FROM Finding GROUP BY entity) USING (id)
    """)


def write_tables(db: duckdb.DuckDBPyConnection, folder: Path) -> None:
    folder.mkdir()
    db.execute("""
        CREATE TEMP TABLE places AS
        SELECT s.source AS statement, f.target AS post,
               row_number() OVER (ORDER BY c.entity, c.voices DESC, c.id, s.source) AS place
        FROM SUPPORTS s JOIN Claim c ON c.id = s.target JOIN FOUND_IN f ON f.source = s.source
    """)
    for table, definition in TABLES.items():
        key = "id" if isinstance(definition, Node) else "source, target"
        order = _ORDERS.get(table, f"ORDER BY {key}")
        db.execute(f"COPY ({_typed(table)} {order}) TO {literal(folder / f'{table}.parquet')}")


def _provenance(db: duckdb.DuckDBPyConnection, build: Path) -> Any:
    """The build's, with a funnel that ends in what is published: a hidden statement counts as dropped."""
    provenance = json.loads((build / "provenance.json").read_bytes())
    [(statements, mentions, claims, clusters, built)] = db.execute("""
        SELECT (SELECT count(*) FROM evidence), (SELECT count(*) FROM Mention), count(*),
               count(*) FILTER (support > 1),
               (SELECT count(*) FROM built_statements) + (SELECT count(*) FROM built_mentions)
        FROM Claim
    """).fetchall()
    if (funnel := provenance["funnel"]) and (hidden := built - statements - mentions):
        published = {"statements": statements, "mentions": mentions, "claims": claims, "clusters": clusters}
        funnel |= {name: count for name, count in published.items() if name in funnel}
        funnel["dropped"]["hidden"] = hidden
    return provenance


def _checksum(table: str) -> str:
    """A sum of row hashes, which does not depend on the order of the rows."""
    cells = ", ".join(f'coalesce("{name}"::STRING, chr(30))' for name in columns(table))
    return f"(SELECT sum(md5_number_lower(concat_ws(chr(31), {cells}))) FROM ({_typed(table)}))"


def _typed(table: str) -> str:
    selected = ", ".join(f'"{name}"::{type} AS "{name}"' for name, type in columns(table).items())
    return f'SELECT {selected} FROM "{table}"'


def _table(rows: list[dict[str, Any]], node: str, *links: str) -> pa.Table:
    types = {name: _ARROW[type] for name, type in columns(node).items()} | dict.fromkeys(links, pa.string())
    return pa.Table.from_pylist(rows, pa.schema(types))


def _associations(db: duckdb.DuckDBPyConnection) -> pa.Table:
    entities = db.sql("SELECT statement_count::DOUBLE, term_total::DOUBLE FROM Entity ORDER BY id")
    sizes, totals = (column.to_numpy() for column in entities.to_arrow_table().columns)
    pairs = db.sql("""
        SELECT entity AS source, term AS target, count, voices, row,
               dense_rank() OVER (ORDER BY term) - 1 AS place
        FROM term_counts JOIN (SELECT id AS entity, row_number() OVER (ORDER BY id) - 1 AS row FROM Entity)
        USING (entity) ORDER BY place
    """).to_arrow_table()
    rows, places, uses, sayers = (pairs[name].to_numpy() for name in ("row", "place", "count", "voices"))
    scores = np.empty((3, len(pairs)))
    scores[2] = log_odds_score(sayers, np.bincount(places, sayers)[places], totals[rows], totals.sum())
    # Most entities never meet most terms, so the matrix is made for a few terms at a time.
    for first in range(0, places.max(initial=-1) + 1, _TERMS_AT_ONCE):
        part = slice(*np.searchsorted(places, [first, first + _TERMS_AT_ONCE]))
        seen = rows[part], places[part] - first
        counts = np.zeros((len(sizes), _TERMS_AT_ONCE))
        counts[seen] = uses[part]
        scores[:2, part] = pmi(counts, sizes)[seen], alpha(counts, sizes)[seen]
    # Rounded, so that a store need not rewrite a score for a change that nobody could see.
    for name, values in zip(("pmi", "alpha", "z"), scores.round(4), strict=True):
        pairs = pairs.append_column(name, pa.array(values))
    return pairs
