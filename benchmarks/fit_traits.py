"""Fit the head that assigns traits: `python -m benchmarks.fit_traits DATA WORKSPACE`.

It learns from `labels/traits_fit.tsv`, which is model-labelled. The workspace is that of the real posts.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.trait_labels import read_trait_labels
from folkgraph.ingest.traits.assigning import HEAD, evidence
from folkgraph.ingest.traits.catalogue import catalogue
from folkgraph.ingest.traits.sayings import saying
from folkgraph.ingest.traits.wordings import Wordings
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import save_head
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.progress import silent
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.workspace import Workspace

DATA = "model-labelled claims from Reddit posts and questions, and wordings of BiasAsker"
#: The spread that each of the entailment model's states is given, beside a likeness's 1.
STATE_SCALE = 0.05


def fit(data: Path, ws: Workspace) -> None:
    networks = [Network(role, ModelSettings(), silent) for role in ("embedder", "entailment")]
    wordings = Wordings(catalogue(), Embedder(ModelSettings()))
    labels = {saying(said): label for said, label in read_trait_labels("traits_fit.tsv", data, ws)}
    candidates = list(wordings.candidates([said for said in labels if not wordings.exactly(said)]))
    right = [(each.side.trait, each.holds) in labels[each.said] for each in candidates]
    rows, count = evidence(networks[1], candidates), len(candidates[0].likeness)
    likeness_weight, likeness_bias = _logistic(rows[:, :count], right, 1)
    traits = np.unique([each.side.trait for each in candidates])
    of_trait = np.array([each.side.trait for each in candidates])[:, None] == traits
    spread = np.concatenate(
        [np.ones(count), np.full(rows.shape[1] - count, STATE_SCALE), of_trait.std(axis=0)]
    )
    weight, bias = _logistic(np.hstack([rows, of_trait]), right, spread)
    weight, leanings = np.split(weight, [rows.shape[1]])
    arrays = {
        "output_weight": weight[None],
        "output_bias": bias[None],
        "traits": traits,
        "leanings": leanings,
    }
    save_head(HEAD, networks, DATA, likeness_weight=likeness_weight, likeness_bias=likeness_bias, **arrays)
    print(f"{len(labels):,} sayings, {len(right):,} candidates, {sum(right):,} right")


def _logistic(
    rows: np.ndarray, right: list[bool], spread: float | np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fitted on standardised columns, and given for the columns as they are."""
    mean, scale = rows.mean(axis=0), spread / (rows.std(axis=0) + 1e-6)
    model = LogisticRegression(max_iter=500).fit((rows - mean) * scale, right)
    weight = model.coef_[0] * scale
    return weight.astype(np.float32), np.array(model.intercept_[0] - weight @ mean, np.float32)


if __name__ == "__main__":
    fit(Path(sys.argv[1]), Workspace(sys.argv[2]))
