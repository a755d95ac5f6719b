"""Having people rate how unexpected the supported hypotheses are (SPLITS!, section 5.2 and appendix D)."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from folkgraph.analysis.unexpectedness import EFFORT_SHARES, Effort, effort, icc_2k
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import RaterKind, Rubric, Scale, Subject
from folkgraph.splits.index.store import OTHERS
from folkgraph.workspace.ratings import Rating

_SCALE = Scale(
    "UNEXPECTED",
    "Unexpectedness",
    "How surprised are you that these words tell the two groups apart?",
    ("not at all", "slightly", "somewhat", "very", "extremely"),
    lowest=1,
)
RUBRIC = Rubric(
    "hypotheses",
    "Each item names two groups and a topic, and lists words that the first group used more than the second. "
    "Before you read the words, think which ones you would expect. Then compare.",
    (_SCALE,),
)
PROMISING = 3  # the least score, from every rater


@dataclass(frozen=True)
class Unexpectedness:
    study: int
    kind: RaterKind
    hypotheses: pd.DataFrame  # by id: `triviality`, mean `unexpectedness`, `raters`, `promising`
    icc: float | None  # ICC(2,k)
    spearman: float | None  # of triviality and mean unexpectedness
    spearman_p_value: float | None
    effort: pd.DataFrame  # the paper's table 3; empty where nothing is promising


def draw_subjects(results: pd.DataFrame, size: int, seed: int) -> list[Subject]:
    """A random sample, worded with no figure that could sway a rater."""
    subjects = [
        Subject(
            row["id"],
            f"Group: {row['target']}\n"
            f"Compared with: {'everyone else' if row['contrast'] == OTHERS else row['contrast']}\n"
            f"Topic: {row['topic']}\nWords: {', '.join(row['lexicon'])}",
        )
        for row in results.sort_values("id").to_dict("records")
    ]
    return random.Random(seed).sample(subjects, min(size, len(subjects)))


def report(study: int, kind: RaterKind, results: pd.DataFrame, ratings: Sequence[Rating]) -> Unexpectedness:
    from scipy.stats import spearmanr

    trivialities = results.set_index("id")["triviality"].dropna()
    rows = [
        (each.subject.id, each.rater, each.scores[_SCALE.name])
        for each in ratings
        if _SCALE.name in each.scores
    ]
    long = pd.DataFrame(rows, columns=["id", "rater", "score"])
    scores = long[long["id"].isin(trivialities.index)].pivot(index="id", columns="rater", values="score")
    if scores.empty:
        raise FolkgraphError("none of the rated hypotheses has a result with a triviality any more")
    rated = pd.DataFrame(
        {
            "triviality": trivialities[scores.index],
            "unexpectedness": scores.mean(axis=1),
            "raters": scores.count(axis=1),
            "promising": scores.min(axis=1) >= PROMISING,
        }
    )
    varied = len(rated) > 2 and (rated[["triviality", "unexpectedness"]].nunique() > 1).all()
    rho, p_value = (
        map(float, spearmanr(rated["triviality"], rated["unexpectedness"])) if varied else (None, None)
    )
    shares = EFFORT_SHARES if rated["promising"].any() else ()
    table = [
        vars(effort(rated["triviality"].to_numpy(), rated["promising"].to_numpy(), each)) for each in shares
    ]
    columns = list(Effort.__dataclass_fields__)
    return Unexpectedness(
        study, kind, rated, icc_2k(scores.to_numpy(float)), rho, p_value, pd.DataFrame(table, columns=columns)
    )
