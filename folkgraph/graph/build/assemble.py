"""From a build and the ledger to the graph's tables.

Everything that can be counted is counted here, after hidden claims are taken out.
"""

import json
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa

from folkgraph.analysis.associations import MOST_TERMS, alpha, log_odds_score, pmi
from folkgraph.graph.build.builds import open_build
from folkgraph.graph.build.findings import count_findings, entity_means
from folkgraph.graph.build.table_files import content_hash, write_tables
from folkgraph.graph.build.term_index import TERM_INDEX, write_term_index
from folkgraph.graph.build.terms import define_terms
from folkgraph.schema.graph import FIRST_STATEMENTS, RELATIONSHIPS, TABLES, columns
from folkgraph.schema.tables import Relationship, Type
from folkgraph.workspace.engine import engine, literal
from folkgraph.workspace.files import put, scratch_folder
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
#: These can change while the tables stay the same.
_BESIDE = ("same_voice.parquet", "testimony.parquet", TERM_INDEX, "census.parquet", "provenance.json")

#: Its block is given each table's file as it is written, and ends before the files are moved.
Loading = AbstractContextManager[Callable[[Path], object]]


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


def write_graph(ws: Workspace, build: Path, annotations: Annotations, loading: Loading | None = None) -> Path:
    """The graph's folder, named by its hash. It also gets the files that stand beside the graph's tables."""
    with scratch_folder(ws.folder("graphs")) as scratch:
        draft = scratch / "graph"
        with loading or nullcontext(lambda _: None) as load, engine(scratch) as db:
            for file in write_tables(db, _assemble(db, build, annotations), draft):
                load(file)
            _write_beside(db, build, draft)
            folder = ws.folder("graphs") / content_hash(db)
        if folder.exists():
            for name in _BESIDE:
                put(draft / name, folder / name)
        else:
            put(draft, folder)
    return folder


def _write_beside(db: duckdb.DuckDBPyConnection, build: Path, folder: Path) -> None:
    for table in ("same_voice", "testimony"):
        db.execute(f"COPY {table} TO {literal(folder / f'{table}.parquet')}")
    write_term_index(db, folder)
    shutil.copyfile(build / "census.parquet", folder / "census.parquet")
    (folder / "provenance.json").write_text(json.dumps(_provenance(db, build), indent=2), encoding="utf-8")


def _assemble(db: duckdb.DuckDBPyConnection, build: Path, annotations: Annotations) -> Iterator[str]:
    """Define each table of the graph in `db`, and name it as soon as it is. The largest come first."""
    open_build(db, build)
    db.register("hidden_triples", pa.table({"triple": pa.array(annotations.hidden, pa.string())}))
    db.register("ledger_ratings", _table(annotations.ratings, "Rating"))
    links = ("target_entity", "contrast_entity", "triple")
    db.register("ledger_hypotheses", _table(annotations.hypotheses, "Hypothesis", *links))
    define_terms(db)
    db.execute(f"SET VARIABLE most_terms = {MOST_TERMS}; SET VARIABLE first_statements = {FIRST_STATEMENTS}")
    db.execute(_sql("claims.sql"))
    yield "Claim"
    db.execute(_sql("mentions.sql"))
    yield "Mention"
    db.execute(_sql("statements.sql"))
    large = {"Claim", "Mention", "Statement", "Post"}
    early = [link for link in RELATIONSHIPS if link.column and {link.source, link.target} <= large]
    _define_links(db, early)
    yield from ("Statement", "Post", *(link.name for link in early))
    db.execute(_sql("counts.sql"))
    _define_findings(db, annotations.corrections)
    _define_links(db, [link for link in RELATIONSHIPS if link.column and link not in early])
    db.register("ASSOCIATED_WITH", _associations(db))
    yield from (name for name, table in TABLES.items() if name not in large and table not in early)


def _sql(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _define_links(db: duckdb.DuckDBPyConnection, links: list[Relationship]) -> None:
    """The relationships that a column of their source stands for."""
    for link in links:
        exists = "true" if link.required else f"{link.column} IN (SELECT id FROM {link.target})"
        rows = f"SELECT id, {link.column} FROM {link.source} WHERE {exists}"
        db.execute(f"CREATE VIEW {link.name} (source, target) AS {rows}")


def _define_findings(db: duckdb.DuckDBPyConnection, corrections: list[dict[str, Any]]) -> None:
    """Trait, Finding and their relationships, and Entity with its means."""
    types = {"triple": pa.string(), "trait": pa.string(), "holds": pa.bool_(), "place": pa.int64()}
    numbered = [row | {"place": place} for place, row in enumerate(corrections)]
    db.register("corrections", pa.Table.from_pylist(numbered, pa.schema(types)))
    db.execute(_sql("findings.sql"))
    [(scanned,)] = db.execute("SELECT sum(posts) FROM built_census").fetchall()
    db.register("Finding", count_findings(db, "described_findings", "testimony", scanned))
    db.register("entity_means", entity_means(db))
    db.execute("""
        CREATE TABLE Entity AS
        SELECT *, coalesce(scored, 0) AS scored_voices, coalesce(found, 0) AS finding_count
        FROM counted_entities LEFT JOIN entity_means USING (id)
        LEFT JOIN (SELECT entity AS id, count(*) AS found FROM Finding GROUP BY entity) USING (id)
    """)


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
