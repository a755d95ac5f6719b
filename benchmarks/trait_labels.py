"""Model-made labels of traits. Each points to a row of BiasAsker, or to a triple of a real post."""

import csv
from pathlib import Path

import duckdb

from benchmarks.labelled import LABELS
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.traits.subjects import said_of
from folkgraph.schema.records import Triple
from folkgraph.workspace.workspace import Workspace

BIASASKER = "biasasker/properties.csv"

Label = set[tuple[str, bool]]


def side_name(trait: str, holds: bool) -> str:
    return f"{trait}{'+' if holds else '-'}"


def label_rows(name: str) -> list[tuple[str, str, Label]]:
    """Where each is, its id there, and its traits: `intelligent-` is the side that denies."""
    with (LABELS / name).open(encoding="utf-8", newline="") as file:
        return [
            (row["source"], row["id"], {(each[:-1], each[-1] == "+") for each in row["traits"].split()})
            for row in csv.DictReader(file, delimiter="\t")
        ]


def biasasker(data: Path) -> list[str]:
    with (data / BIASASKER).open(encoding="utf-8", newline="") as file:
        return [f"They {row['property']}" for row in csv.DictReader(file)]


def read_trait_labels(name: str, data: Path, ws: Workspace) -> list[tuple[str, Label]]:
    """What each labelled item says, without its subject. Triples that the workspace lacks are left out."""
    groups, sentences, triples = groups_of(ws.settings), biasasker(data), triples_of(ws)
    return [
        (said_of(sentences[int(id)] if source == BIASASKER else triples[id], groups).text, label)
        for source, id, label in label_rows(name)
        if source == BIASASKER or id in triples
    ]


def triples_of(ws: Workspace) -> dict[str, Triple]:
    files = [str(ws.graph_folder() / f"{table}.parquet") for table in ("Statement", "Mention")]
    query = """SELECT triple, entity, subject, predicate, object, negated
               FROM read_parquet(?, union_by_name = true) ORDER BY ALL"""
    return {id: Triple(*parts) for id, *parts in duckdb.execute(query, [files]).fetchall()}
