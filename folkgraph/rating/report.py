"""A study's results: StereoKG's table 3, with intervals."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import Any

from folkgraph.analysis.agreement import interval, krippendorff_alpha, observed_agreement
from folkgraph.analysis.intervals import mean_interval, wilson
from folkgraph.rating.records import rated_study
from folkgraph.rating.studies import Study
from folkgraph.schema.rubrics import ASSIGNMENT_RUBRIC, CLAIM_RUBRIC, RaterKind, Rubric, Subject
from folkgraph.workspace.ratings import Rating, study_ratings
from folkgraph.workspace.workspace import Workspace

#: By rubric: the kinds of item that are also reported apart, and the scales that decide an item's success.
STRATA = {
    CLAIM_RUBRIC.name: ("singleton", "cluster"),
    ASSIGNMENT_RUBRIC.name: ("catalogue", "emergent", "own"),
}
_DECIDING = {CLAIM_RUBRIC.name: ("COH", "COM", "DOM"), ASSIGNMENT_RUBRIC.name: ("SAYS",)}

Means = dict[str, float]


def successful(means: Means, rubric: Rubric = CLAIM_RUBRIC) -> bool:
    """An item succeeds when its raters' mean is above the midpoint on every deciding scale."""
    return all(means[scale] > 1 for scale in _DECIDING[rubric.name])


def study_report(ws: Workspace, number: int | None = None, kind: RaterKind | None = None) -> dict[str, Any]:
    with ws.ledger.read() as db:
        study, kind = rated_study(db, number, kind)
        return report(study, kind, study_ratings(db, study.number, kind))


def report(study: Study, kind: RaterKind, ratings: Sequence[Rating]) -> dict[str, Any]:
    """The item is the unit: each counts once, with the mean of its raters."""
    rubric = study.rubric
    means = _item_means(ratings)
    rows = {"all": list(means.values())}
    for name in STRATA.get(rubric.name, ()):
        rows[name] = [means[item] for item in means if item.stratum == name]
    return {
        "study": study.number,
        "kind": kind,
        **{name: _summary(rubric, items) for name, items in rows.items()},
        "agreement": {scale.name: _agreement(ratings, scale.name) for scale in rubric.scales},
        "raters": [
            _consistency(rater, [rating for rating in ratings if rating.rater == rater])
            for rater in sorted({rating.rater for rating in ratings})
        ],
    }


def _item_means(ratings: Sequence[Rating]) -> dict[Subject, Means]:
    scores: defaultdict[Subject, list[dict[str, int]]] = defaultdict(list)
    for rating in ratings:
        scores[rating.subject].append(rating.scores)
    return {
        subject: {scale: fmean(one[scale] for one in given) for scale in given[0]}
        for subject, given in scores.items()
    }


def _summary(rubric: Rubric, items: list[Means]) -> dict[str, Any]:
    columns = {scale: [item[scale.name] for item in items] for scale in rubric.scales}
    summary: dict[str, Any] = {
        "items": len(items),
        "means": {scale.name: fmean(means) if items else None for scale, means in columns.items()},
        "intervals": {
            scale.name: mean_interval(means, scale.values[0], scale.values[-1])
            for scale, means in columns.items()
        },
    }
    if rubric.name in _DECIDING:
        successes = sum(successful(item, rubric) for item in items)
        summary["success_rate"] = successes / len(items) if items else None
        summary["success_interval"] = wilson(successes, len(items))
    return summary


def _agreement(ratings: Sequence[Rating], scale: str) -> dict[str, float | None]:
    scores: defaultdict[str, dict[Hashable, int]] = defaultdict(dict)
    for rating in ratings:
        scores[rating.rater][rating.subject] = rating.scores[scale]
    return {
        "observed": observed_agreement(scores),
        "alpha": krippendorff_alpha(scores),
        "alpha_interval": krippendorff_alpha(scores, interval),
    }


def _consistency(rater: str, ratings: Sequence[Rating]) -> dict[str, Any]:
    """The share of a rater's scores that they gave again when an item came back."""
    pairs = [(rating.scores, rating.repeated) for rating in ratings if rating.repeated]
    alike = [first[scale] == second[scale] for first, second in pairs for scale in first]
    return {
        "rater": rater,
        "items": len(ratings),
        "repeats": len(pairs),
        "consistency": fmean(alike) if alike else None,
    }
