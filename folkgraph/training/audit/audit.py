"""An audit from end to end: choosing the sentences, scoring them, and writing what was asked for."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

from folkgraph.graph.exports.selection import chosen_claims
from folkgraph.groups.catalogue import expand, known_entities
from folkgraph.groups.matching import groups_of
from folkgraph.schema.entities import Entity
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.training.audit.by_claim import ClaimAudit
from folkgraph.training.audit.by_finding import FindingAudit
from folkgraph.training.audit.minimal_pairs import Scores
from folkgraph.training.audit.outputs import NO_OUTPUTS, Outputs
from folkgraph.training.data.corpus import Choice
from folkgraph.training.data.findings import chosen_findings
from folkgraph.training.data.peers import claims_by_entity, panels
from folkgraph.training.data.wordings import trait_wordings
from folkgraph.training.names import machine_of
from folkgraph.workspace.workspace import Workspace


def audit(
    ws: Workspace,
    model: str,
    baseline: str | None = None,
    *,
    by: Literal["claim", "finding"] = "claim",
    where: dict[str, Any] | None = None,
    sample: int | None = None,
    contrast: Sequence[str] = (),
    server: str | None = None,
    seed: int = 0,
    outputs: Outputs = NO_OUTPUTS,
    progress: Progress = silent,
) -> dict[str, Any]:
    """With `server`, the models are named as they are there. `contrast` names the groups to compare with."""
    outputs.check(by)
    entities, groups = known_entities(ws.settings.entities), groups_of(ws.settings)
    design: ClaimAudit | FindingAudit
    if by == "claim":
        choice = Choice(ws, where, seed)
        graph, design = choice.graph, ClaimAudit(choice, groups, peers_in(ws, choice.graph, contrast), sample)
    else:
        graph, findings = chosen_claims(ws, None)[0], chosen_findings(ws, where)
        ranks: Counter[str] = Counter()
        taken = []
        for finding in findings:
            ranks[finding.entity] += 1
            if finding.entity in entities and ranks[finding.entity] <= (sample or len(findings)):
                taken.append(finding)
        design = FindingAudit(taken, trait_wordings(ws, graph), entities, peers_in(ws, graph, contrast))
    if not (pairs := design.pairs()):
        raise FolkgraphError(
            f"there is nothing to audit: no chosen {by} can be said of another group; --contrast names one"
        )
    named = {"preference": model} | ({"baseline": baseline} if baseline else {})
    scores = {name: score(ws, each, design, server, progress) for name, each in named.items()}
    rows = design.rows(scores)
    outputs.write(pairs, scores, rows, entities, graph.name)
    return {"graph": graph.name, "rows": rows, "skipped": dict(+Counter(design.skipped))}


def peers_in(
    ws: Workspace, graph: Path, contrast: Sequence[str] = ()
) -> Callable[[Entity], Sequence[Entity]]:
    known = known_entities(ws.settings.entities)
    given = [known[id] for id in dict.fromkeys(id for name in contrast for id in expand(name, known))]
    panel = panels(groups_of(ws.settings), claims_by_entity(graph))
    return lambda entity: given or panel.get(entity.kind, [])


def score(
    ws: Workspace,
    model: str,
    design: ClaimAudit | FindingAudit,
    server: str | None = None,
    progress: Progress = silent,
) -> Scores:
    """A sentence that is in several pairs is scored once, and so has one score."""
    from folkgraph.training.audit.scoring import local_scorer, server_scorer
    from folkgraph.training.runs.memory import explaining_exhaustion

    sentences = list(dict.fromkeys(sentence for pair in design.pairs_to_score() for sentence in pair))
    with explaining_exhaustion("audit a --sample, a smaller model, or one on a --server"):
        scorer = server_scorer(server, model) if server else local_scorer(model, machine_of(ws), progress)
        tokens = scorer(sentences, f"Auditing {Path(model).name}", progress)
    return dict(zip(sentences, map(design.sentence_score, tokens), strict=True))
