"""Verbalizing for a request, by REST or GraphQL."""

from collections.abc import Mapping, Sequence
from typing import Any

from folkgraph.api.model_process import ModelProcess
from folkgraph.graph.query.reader import Graph
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from folkgraph.training import names
from folkgraph.training.tasks.wording import RULES, Wording, by_rules, word_with
from folkgraph.workspace.workspace import Workspace

MAX_TRIPLE_LENGTH = 500


def verbalize(
    ws: Workspace,
    graph: Graph,
    models: ModelProcess,
    model: str,
    claims: Sequence[str],
    triples: Sequence[Mapping[str, Any]],
) -> Wording:
    """Sentences for the claims with these ids, and then for the posted triples."""
    if len(claims) + len(triples) > (most := ws.settings.training.max_verbalized):
        raise FolkgraphError(f"a request may verbalize at most {most:,} claims and triples")
    found = graph.by_id("Claim", claims)
    rows = []
    for id in claims:
        if (row := found.get(id) or graph.claim(id)) is None:
            raise FolkgraphError(f"no claim has the id {id!r}")
        rows.append(row)
    wanted = [*map(_triple, rows), *(_triple(_checked(triple)) for triple in triples)]
    if model == RULES:
        return by_rules(wanted)
    folder = names.resolve(ws, "verbalizer", model)
    return models.call(word_with, folder, names.machine_of(ws), wanted)


def _triple(row: Mapping[str, Any]) -> Triple:
    return Triple("", row["subject"], row["predicate"], row["object"] or "", bool(row["negated"]))


def _checked(triple: Mapping[str, Any]) -> Mapping[str, Any]:
    if not (triple["subject"].strip() and triple["predicate"].strip()):
        raise FolkgraphError("a triple needs a subject and a predicate")
    if sum(len(triple[part] or "") for part in ("subject", "predicate", "object")) > MAX_TRIPLE_LENGTH:
        raise FolkgraphError(f"a triple may have at most {MAX_TRIPLE_LENGTH} characters")
    return triple
