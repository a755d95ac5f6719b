"""Verbalizing for a request, by REST or GraphQL."""

from collections.abc import Mapping, Sequence
from typing import Any

from folkgraph.api.model_process import ModelProcess
from folkgraph.graph.query.reader import Graph
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from folkgraph.training import names
from folkgraph.training.tasks.wording import RULES, Wording, by_rules, finding_triple, word_with
from folkgraph.workspace.workspace import Workspace

MAX_TRIPLE_LENGTH = 500


def verbalize(
    ws: Workspace,
    graph: Graph,
    models: ModelProcess,
    model: str,
    claims: Sequence[str],
    triples: Sequence[Mapping[str, Any]],
    findings: Sequence[str] = (),
) -> Wording:
    """Sentences for the claims with these ids, then for the posted triples, and then for the findings."""
    if len(claims) + len(triples) + len(findings) > (most := ws.settings.training.max_verbalized):
        raise FolkgraphError(f"a request may verbalize at most {most:,} claims, triples and findings")
    found = graph.by_id("Claim", claims)
    rows = []
    for id in claims:
        if (row := found.get(id) or graph.claim(id)) is None:
            raise FolkgraphError(f"no claim has the id {id!r}")
        rows.append(row)
    wanted = [*map(_triple, rows), *(_triple(_checked(triple)) for triple in triples)]
    wanted += _finding_triples(graph, findings)
    if model == RULES:
        return by_rules(wanted)
    folder = names.resolve(ws, "verbalizer", model)
    return models.call(word_with, folder, names.machine_of(ws), wanted)


def _finding_triples(graph: Graph, ids: Sequence[str]) -> list[Triple]:
    found = graph.by_id("Finding", ids)
    for id in set(ids) - found.keys():
        raise FolkgraphError(f"no finding has the id {id!r}")
    groups = graph.by_id("Entity", [row["entity"] for row in found.values()])
    return [finding_triple(found[id]["text"], groups[found[id]["entity"]]["name"]) for id in ids]


def _triple(row: Mapping[str, Any]) -> Triple:
    return Triple("", row["subject"], row["predicate"], row["object"] or "", bool(row["negated"]))


def _checked(triple: Mapping[str, Any]) -> Mapping[str, Any]:
    if not (triple["subject"].strip() and triple["predicate"].strip()):
        raise FolkgraphError("a triple needs a subject and a predicate")
    if sum(len(triple[part] or "") for part in ("subject", "predicate", "object")) > MAX_TRIPLE_LENGTH:
        raise FolkgraphError(f"a triple may have at most {MAX_TRIPLE_LENGTH} characters")
    return triple
