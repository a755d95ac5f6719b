"""Correcting which traits a claim or a mention expresses. Publishing applies it, so it needs no model."""

from dataclasses import dataclass

from folkgraph.graph.query.reader import Graph
from folkgraph.rating.curation import triples_of
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.workspace.ledger.database import mark_changed
from folkgraph.workspace.traits import side
from folkgraph.workspace.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Correction:
    claim: str  # the id of the claim, or of a mention's triple
    text: str | None  # None while the graph has no such claim
    trait: str
    holds: bool | None  # None where it does not express the trait at all


def correct(ws: Workspace, graph: Graph, id: str, trait: str, holds: bool | None) -> Correction:
    """Put a claim, in every wording that it has, on one side of a trait or on neither."""
    claim, text, triples = _subject(graph, id)
    if trait not in (known := _trait_ids(ws)):
        raise unknown("trait", trait, known)
    with ws.ledger.write() as db:
        rows = [(triple, trait, holds, claim) for triple in sorted(triples)]
        db.executemany("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?, ?)", rows)
        mark_changed(db)
    return Correction(claim, text, trait, holds)


def undo_correction(ws: Workspace, graph: Graph, id: str, trait: str) -> None:
    """Leave it to the assignment again."""
    claim = graph.claim(id)
    mention = None if claim else graph.node("Mention", id)
    triples = {id, *(_subject(graph, id)[2] if claim or mention else ())}
    with ws.ledger.write() as db:
        undo = """DELETE FROM corrections WHERE trait = ?1
                  AND claim IN (SELECT claim FROM corrections WHERE trait = ?1 AND ?2 IN (triple, claim))"""
        if not db.executemany(undo, [(trait, triple) for triple in triples]).rowcount:
            raise FolkgraphError(
                f"{id!r} has no correction of {trait!r}: `folkgraph traits corrections` lists them"
            )
        mark_changed(db)


def list_corrections(ws: Workspace, graph: Graph) -> list[Correction]:
    """The newest first."""
    with ws.ledger.read() as db:
        rows = db.execute(
            "SELECT claim, trait, holds, max(rowid) AS made FROM corrections GROUP BY 1, 2 ORDER BY made DESC"
        ).fetchall()
    return [Correction(claim, _text(graph, claim), trait, side(holds)) for claim, trait, holds, _ in rows]


def _subject(graph: Graph, id: str) -> tuple[str, str, set[str]]:
    """The id, text and triples of a claim. A mention goes with the claim that it voices, if there is one."""
    mention = graph.node("Mention", id)
    if claim := graph.claim(mention["triple"] if mention else id):
        return claim["id"], claim["text"], triples_of(graph, claim["id"])
    if mention:
        return mention["triple"], mention["text"], {mention["triple"]}
    raise FolkgraphError(f"there is no claim or mention {id!r}: `folkgraph claims` lists the claims' ids")


def _text(graph: Graph, triple: str) -> str | None:
    mentions = "MATCH (m:Mention {triple: $triple}) RETURN m.text AS text ORDER BY text LIMIT 1"
    found = graph.claim(triple) or next(iter(graph.query(mentions, {"triple": triple})), None)
    return found["text"] if found else None


def _trait_ids(ws: Workspace) -> list[str]:
    """The build's, since the graph has only the traits that something expresses."""
    import pyarrow.parquet as pq

    build = ws.build_folder()
    return list(pq.read_table(build / "traits.parquet", columns=["id"])["id"].to_pylist()) if build else []
