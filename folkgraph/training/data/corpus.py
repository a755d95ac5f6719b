"""Corpora from the graph: StereoKG's structured knowledge (SK) and unstructured knowledge (UK)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.graph.exports.selection import chosen_claims
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from folkgraph.training.data.corpus_file import Corpus, read_corpus
from folkgraph.training.data.partition import claim_splits, families, table_paths
from folkgraph.training.data.remote import linked_corpus, remote_corpus
from folkgraph.training.runs.recipe import Kind, Split
from folkgraph.workspace.engine import engine
from folkgraph.workspace.workspace import Workspace

SCHEMA = pa.schema([(name, pa.string()) for name in ("text", "claim", "entity", "split", "graph")])

_TRIPLE = "entity, subject, predicate, object, negated"
_CLAIMS = "FROM read_parquet($claims) AS c JOIN chosen ON claim = c.id"
#: "Black women are …" is a claim under each of two groups, and one sentence.
_ONCE = "QUALIFY row_number() OVER (PARTITION BY c.text ORDER BY claim) = 1"
_ROWS = {
    "sk": f"SELECT c.text, claim, c.entity, split {_CLAIMS} {_ONCE} ORDER BY claim",
    "uk": f"""
        WITH voiced AS (
            SELECT s.text, claim, c.entity, split, s.id, found.target AS post {_CLAIMS}
            JOIN read_parquet($supports) AS supports ON supports.target = claim
            JOIN read_parquet($statements) AS s ON s.id = supports.source
            JOIN read_parquet($found_in) AS found ON found.source = s.id
            QUALIFY row_number() OVER (PARTITION BY claim, s.voice ORDER BY post, s.text, s.id) = 1
        )
        SELECT text, claim, entity, split FROM voiced
        QUALIFY row_number() OVER (PARTITION BY post, text ORDER BY claim) = 1 ORDER BY claim, id""",
}


@dataclass(frozen=True)
class ChosenClaim:
    id: str
    triple: Triple
    text: str
    sentiment: str
    split: str


class Choice:
    """The claims of the published graph that pass a filter, each in its split."""

    def __init__(self, ws: Workspace, where: dict[str, Any] | None, seed: int, split: Split = "all") -> None:
        self.graph, ids = chosen_claims(ws, where)
        self.where, self.seed, self._scratch = where, seed, ws.root
        self.families = families(self.graph, ws.root)
        splits = claim_splits(self.families, seed)
        wanted = splits if ids is None else splits.keys() & ids
        self.splits = {claim: splits[claim] for claim in wanted if split in ("all", splits[claim])}

    def batches(self, kind: Kind) -> Iterator[pa.RecordBatch]:
        """The corpus, in the order of claims' ids. SK has a row for each claim, UK for each of its voices."""
        for batch in self._query(_ROWS[kind]):
            yield pa.record_batch([*batch.columns, pa.repeat(self.graph.name, len(batch))], schema=SCHEMA)

    def claims(self, under_each_group: bool = False) -> list[ChosenClaim]:
        """The rows of SK; or with a sentence as often as it has groups."""
        once = "" if under_each_group else _ONCE
        query = f"SELECT id, {_TRIPLE}, text, sentiment, split {_CLAIMS} {once} ORDER BY id"
        rows = (tuple(row.values()) for batch in self._query(query) for row in batch.to_pylist())
        return [ChosenClaim(row[0], Triple(*row[1:6]), *row[6:]) for row in rows]

    def claims_by_entity(self) -> Counter[str]:
        """Of the whole graph, whatever the filter."""
        return Counter(pq.read_table(self.graph / "Claim.parquet", columns=["entity"])[0].to_pylist())

    def corpus(self, kind: Kind) -> Corpus:
        rows = [row for batch in self.batches(kind) for row in batch.to_pylist()]
        return Corpus(rows, {"kind": kind, "filters": self.where, "split_seed": self.seed})

    def _query(self, query: str) -> Iterable[pa.RecordBatch]:
        columns = {"claim": list(self.splits), "split": list(self.splits.values())}
        with engine(self._scratch) as db:
            db.register(
                "chosen", pa.table({name: pa.array(cells, pa.string()) for name, cells in columns.items()})
            )
            yield from db.sql(query, params=table_paths(self.graph, query)).to_arrow_reader(20_000)


def corpus_of(
    ws: Workspace,
    server: str | None,
    kind: Kind,
    where: dict[str, Any] | None,
    seed: int,
    file: str | None = None,
) -> Corpus:
    """From a file or a signed link, or from another server's graph, or else from the workspace's."""
    if file and (where or server):
        raise FolkgraphError("--corpus is trained on as it is, so it cannot go with filters or --server")
    if file:
        return linked_corpus(file) if "://" in file else read_corpus(Path(file))
    return remote_corpus(server, kind, where, seed) if server else Choice(ws, where, seed).corpus(kind)
