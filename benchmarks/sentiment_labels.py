"""What the sentiment models learn from and are scored on. Every group in it is masked.

    python -m benchmarks.sentiment_labels WORKSPACE

That scores the models on the test claims. The workspace is that of the Reddit files and questions.
"""

import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import recall_score

from benchmarks.labelled import LABELS
from benchmarks.trait_labels import triples_of
from folkgraph.analysis.intervals import wilson
from folkgraph.english.verbalize import verbalize
from folkgraph.groups.matching import groups_of
from folkgraph.models.roles.sentiment import Sentiment
from folkgraph.schema.records import SENTIMENTS, Triple
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.workspace import Workspace

DATA = "SemEval 2013-2016 tweets, labelled by crowd workers; real and model-written claims, model-labelled"
LARGER = ModelSettings(sentiment=ModelSettings().entailment)
HELD_OUT = 10  # one in this many tweets and written phrases is only scored
REPEATS = 4  # of a real claim, since they are few

#: To deny a virtue is to blame. To deny a vice is faint praise, on which labellers would disagree.
WHEN_NEGATED = {"positive": "negative", "neutral": "neutral"}


def labelled(data: Path, ws: Workspace) -> pd.DataFrame:
    """With the columns `text`, `label`, `weight`, `source` and `held_out`."""
    real = real_claims("sentiment_fit.tsv", ws).assign(held_out=False, source="real claims")
    parts = [_tweets(data, ws), _written_claims(), *[real] * REPEATS]
    return pd.concat(parts, ignore_index=True).fillna({"weight": 1})


def claim_texts(ws: Workspace) -> dict[str, str]:
    return {id: groups_of(ws.settings).mask(verbalize(triple)) for id, triple in triples_of(ws).items()}


def real_claims(name: str, ws: Workspace) -> pd.DataFrame:
    """Triples that the workspace lacks are left out."""
    table = pd.read_csv(LABELS / name, sep="\t", dtype=str)
    return table.assign(text=table["id"].map(claim_texts(ws))).dropna()


def _tweets(data: Path, ws: Workspace) -> pd.DataFrame:
    """Each class weighs the same, since the measure is macro recall."""
    table = pd.read_csv(data / "tweeteval_sentiment" / "train_semeval.csv.zst")
    return table.assign(
        text=table["text"].map(groups_of(ws.settings).mask),
        weight=1 / table["label"].map(table["label"].value_counts(normalize=True)) / len(SENTIMENTS),
        held_out=table.index % HELD_OUT == 0,
        source="tweets",
    )


def _written_claims() -> pd.DataFrame:
    phrases = tomllib.loads((LABELS / "sentiment_claims.toml").read_text("utf-8"))
    rows = []
    for label, kinds in phrases.items():
        said = [f"are {quality}" for quality in kinds["qualities"].split(",")] + kinds["deeds"].split(",")
        for number, phrase in enumerate(said):
            verb, _, rest = phrase.strip().partition(" ")
            for subject in ("people", "people's children", "the locals"):
                for negated, its_label in ((False, label), (True, WHEN_NEGATED.get(label))):
                    text = verbalize(Triple("", subject, verb, rest, negated))
                    rows.append((text, its_label, number % HELD_OUT == 0, "written claims"))
    return pd.DataFrame(rows, columns=["text", "label", "held_out", "source"]).dropna()


def main(ws: Workspace) -> None:
    table = real_claims("test_sentiment.tsv", ws)
    labels = table["label"].map(SENTIMENTS.index).to_numpy()
    answers = {
        models.sentiment: Sentiment(models).scores(table["text"].tolist()).argmax(axis=1)
        for models in (ModelSettings(), LARGER)
    }
    answers["shuffled"] = np.random.default_rng(0).permutation(answers[ModelSettings().sentiment])
    for name, its in answers.items():
        right = int((its == labels).sum())
        low, high = wilson(right, len(labels))
        print(
            f"{name}: {right / len(labels):.3f} of {len(labels)} right ({low:.2f} to {high:.2f});",
            f"macro recall {recall_score(labels, its, average='macro'):.3f}",
        )


if __name__ == "__main__":
    main(Workspace(sys.argv[1]))
