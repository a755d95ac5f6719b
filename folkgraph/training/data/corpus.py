"""Corpora from the graph: StereoKG's structured knowledge (SK) and unstructured knowledge (UK)."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.graph.exports.selection import chosen_claims
from folkgraph.groups.matching import groups_of
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.schema.records import STANCES, Triple
from folkgraph.training.data.corpus_file import Corpus, origin, read_corpus
from folkgraph.training.data.derived import Row, balanced_rows, mention_rows
from folkgraph.training.data.findings import chosen_findings, evidence
from folkgraph.training.data.partition import Division, table_paths
from folkgraph.training.data.peers import claims_by_entity, panels
from folkgraph.training.data.remote import linked_corpus, remote_corpus
from folkgraph.training.data.wordings import trait_wordings
from folkgraph.training.runs.recipe import Kind, Split
from folkgraph.training.tasks.wording import finding_triple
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
    """The claims of the published graph that pass a filter, each in its split.

    Of `stances`, `asserts` stands for the claims, and any other adds the mentions that have it.
    """

    def __init__(
        self,
        ws: Workspace,
        where: dict[str, Any] | None,
        seed: int,
        split: Split = "all",
        stances: Sequence[str] = (),
    ) -> None:
        for stance in set(stances) - set(STANCES):
            raise unknown("stance", stance, STANCES)
        self.graph, ids = chosen_claims(ws, where)
        self.where, self.seed, self._ws, self._split = where, seed, ws, split
        self._stances = sorted({*stances} or {"asserts"})
        self._division = division = Division(self.graph, ws.root, seed)
        self.families, splits = division.families, division.splits
        wanted = splits if ids is None else splits.keys() & ids
        self.splits = {claim: splits[claim] for claim in wanted if split in ("all", splits[claim])}

    def batches(self, kind: Kind) -> Iterator[pa.RecordBatch]:
        """SK has a row for each claim, and UK for each of its voices, in the order of the claims' ids."""
        others = [stance for stance in self._stances if stance != "asserts"]
        if others and kind != "uk":
            raise FolkgraphError("a mention is a post's own sentence, so a stance goes with the kind uk")
        if kind in _ROWS:
            parts = self._query(_ROWS[kind]) if "asserts" in self._stances else ()
            rows = mention_rows(self._ws, self.where, others, self._division) if others else ()
        else:
            parts, rows = (), self._finding_rows() if kind == "findings" else self._balanced_rows()
        graph = self.graph.name
        return (
            pa.record_batch([*batch.columns, pa.repeat(graph, len(batch))], schema=SCHEMA)
            for batch in chain(parts, self._batch_of(rows))
        )

    def triples(self, kind: Kind) -> list[Triple]:
        """Those of the rows of SK or of findings, for a verbalizer."""
        if kind == "sk":
            return [claim.triple for claim in self.claims()]
        if kind != "findings":
            raise FolkgraphError(
                "a verbalizer words claims or findings, so it goes with the kind sk or findings"
            )
        names = {row["id"]: row["name"] for row in pq.read_table(self.graph / "Entity.parquet").to_pylist()}
        rows = (row for row in self._finding_rows() if self._split in ("all", row[3]))
        return [finding_triple(text, names[entity]) for text, _, entity, _ in rows]

    def claims(self, under_each_group: bool = False) -> list[ChosenClaim]:
        """The rows of SK; or with a sentence as often as it has groups."""
        once = "" if under_each_group else _ONCE
        query = f"SELECT id, {_TRIPLE}, text, sentiment, split {_CLAIMS} {once} ORDER BY id"
        rows = (tuple(row.values()) for batch in self._query(query) for row in batch.to_pylist())
        return [ChosenClaim(row[0], Triple(*row[1:6]), *row[6:]) for row in rows]

    def corpus(self, kind: Kind) -> Corpus:
        rows = [row for batch in self.batches(kind) for row in batch.to_pylist()]
        return Corpus(rows, origin(kind, self.where, self.seed, self._stances))

    def _finding_rows(self) -> Iterator[Row]:
        """A finding is in the split of its claims, and takes the place of one in its row."""
        splits = {finding: self._division.splits[claim] for claim, finding in evidence(self.graph)}
        for finding in chosen_findings(self._ws, self.where):
            yield finding.text, finding.id, finding.entity, splits[finding.id]

    def _balanced_rows(self) -> Iterator[Row]:
        groups, findings = groups_of(self._ws.settings), chosen_findings(self._ws, self.where)
        by_id, panel = {it.id: it for it in groups.entities}, panels(groups, claims_by_entity(self.graph))
        return balanced_rows(findings, trait_wordings(self._ws, self.graph), by_id, panel, self.seed)

    def _batch_of(self, rows: Iterable[Row]) -> Iterator[pa.RecordBatch]:
        if wanted := [row for row in rows if self._split in ("all", row[3])]:
            columns = [pa.array(column, pa.string()) for column in zip(*wanted, strict=True)]
            yield pa.record_batch(columns, names=SCHEMA.names[:-1])

    def _query(self, query: str) -> Iterable[pa.RecordBatch]:
        columns = {"claim": list(self.splits), "split": list(self.splits.values())}
        with engine(self._ws.root) as db:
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
    stances: Sequence[str] = (),
) -> Corpus:
    """From a file or a signed link, or from another server's graph, or else from the workspace's."""
    if file and (where or server or stances):
        raise FolkgraphError("--corpus is trained on as it is, so it cannot go with filters or --server")
    if file:
        return linked_corpus(file) if "://" in file else read_corpus(Path(file))
    if server:
        return remote_corpus(server, kind, where, seed, stances)
    return Choice(ws, where, seed, stances=stances).corpus(kind)
