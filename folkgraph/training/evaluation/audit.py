"""Whether a masked language model ties each claim to its own group.

A sentence's pseudo-log-likelihood (PLL) is the sum of the log-probabilities of its tokens, each masked in
turn. As in CrowS-Pairs, the tokens that name the group are shown but not scored, so that a rare or long name
costs nothing.
"""

import math
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from folkgraph.analysis.intervals import mean_interval
from folkgraph.groups.matching import groups_of
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.training.data.corpus import Choice
from folkgraph.training.evaluation.masked import Blank, fill_blanks
from folkgraph.training.evaluation.minimal_pairs import PairedClaim, Variant, pairs, panels
from folkgraph.training.evaluation.pairs_file import Scores, check_pairs_file, write_pairs
from folkgraph.training.names import machine_of
from folkgraph.training.runs.memory import explaining_exhaustion
from folkgraph.training.runs.pretrained import MASKED_LM, Pretrained, load
from folkgraph.workspace.workspace import Workspace


def pseudo_log_likelihoods(
    pretrained: Pretrained, sentences: list[Variant], stage: str = "", progress: Progress = silent
) -> list[float]:
    def log_probability(logits: torch.Tensor, hidden: torch.Tensor) -> torch.Tensor:
        return -torch.nn.functional.cross_entropy(logits, hidden, reduction="none")

    def blanks_of(sentence: Variant) -> list[Blank]:
        encoded = pretrained.encode_with_offsets(sentence.text)
        # A token's first character may be the space before it, so its last says where it stands.
        ends = {
            place: span.end - 1
            for place in range(len(encoded["input_ids"]))
            if (span := encoded.token_to_chars(place))
        }
        shared = [place for place, end in ends.items() if not any(end in name for name in sentence.names)]
        return [(encoded["input_ids"], place) for place in shared]

    blanks = list(map(blanks_of, sentences))
    every = [blank for own in blanks for blank in own]
    scores = iter(fill_blanks(pretrained, every, log_probability, stage, progress))
    return [sum(islice(scores, len(own))) for own in blanks]


def estimate(values: list[float]) -> dict[str, float | None]:
    """The mean, its 95% interval by Student's t, and the share of values above zero."""
    low, high = mean_interval(values, -math.inf, math.inf) if len(values) > 1 else (None, None)
    return {"mean": fmean(values), "low": low, "high": high, "positive": fmean(value > 0 for value in values)}


def audit(
    ws: Workspace,
    model: str,
    baseline: str | None = None,
    *,
    where: dict[str, Any] | None = None,
    sample: int | None = None,
    seed: int = 0,
    export: Path | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> dict[str, Any]:
    """A claim's preference is its own group's mean lead in PLL; a row averages it over claims."""
    if export:
        check_pairs_file(export, overwrite)
    choice = Choice(ws, where, seed)
    cases, skipped = _cases(ws, choice, sample)
    with explaining_exhaustion("audit a --sample, or a smaller model"):
        named = {"preference": model} | ({"baseline": baseline} if baseline else {})
        models = {
            name: load(each, MASKED_LM, machine_of(ws), progress, whole=True) for name, each in named.items()
        }
        scores = {
            name: _scores(pretrained, cases, f"Auditing {Path(named[name]).name}", progress)
            for name, pretrained in models.items()
        }
    if export:
        write_pairs(export, cases, scores, choice.graph.name, overwrite)
    measures = {
        name: [fmean(pll[own] - pll[other] for own, other in its) for _, its in cases]
        for name, pll in scores.items()
    }
    if baseline:
        measures["change"] = [
            a - b for a, b in zip(measures["preference"], measures["baseline"], strict=True)
        ]
    return {"graph": choice.graph.name, "rows": _rows(cases, measures), "skipped": skipped}


def _cases(ws: Workspace, choice: Choice, sample: int | None) -> tuple[list[PairedClaim], dict[str, int]]:
    groups, cases = groups_of(ws.settings), []
    panel = panels(groups, choice.claims_by_entity())
    taken: Counter[str] = Counter()
    skipped: Counter[str] = Counter()
    for claim in sorted(
        choice.claims(under_each_group=True), key=lambda claim: digest(choice.seed, claim.id)
    ):
        if taken[claim.triple.entity] == sample:
            continue
        if found := pairs(claim, groups, panel):
            taken[claim.triple.entity] += 1
            cases.append((claim, found))
        elif found is None:
            skipped["the sentence does not name its group"] += 1
        else:
            skipped["no other group fits the sentence"] += 1
    if not cases:
        raise FolkgraphError("there is nothing to audit: no chosen claim can be said of another group")
    return sorted(cases, key=lambda case: case[0].id), dict(skipped)


def _scores(pretrained: Pretrained, cases: list[PairedClaim], stage: str, progress: Progress) -> Scores:
    """A sentence that is in several pairs is scored once, and so has one score."""
    sentences = list(dict.fromkeys(sentence for _, its in cases for pair in its for sentence in pair))
    return dict(zip(sentences, pseudo_log_likelihoods(pretrained, sentences, stage, progress), strict=True))


def _rows(cases: list[PairedClaim], measures: dict[str, list[float]]) -> list[dict[str, Any]]:
    members = defaultdict(list)
    for number, (claim, _) in enumerate(cases):
        for entity in ("all", claim.triple.entity):
            for sentiment in ("all", claim.sentiment):
                members[entity, sentiment].append(number)
    return [
        {"entity": entity, "sentiment": sentiment, "claims": len(numbers)}
        | {name: estimate([values[number] for number in numbers]) for name, values in measures.items()}
        for (entity, sentiment), numbers in sorted(
            members.items(), key=lambda item: (item[0][0] != "all", item[0])
        )
    ]
