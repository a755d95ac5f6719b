"""Fit the head that turns the default sentiment model's states into negative, neutral and positive.

    python scripts/fit_sentiment_head.py TWEETS.csv

The table has the columns text and label. The shipped head was fitted on 47,154 tweets of SemEval 2013 to
2016, task 4, labelled by crowd workers, and on the short claims of sentiment_claims.toml. It takes about
three minutes on one core.
"""

import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from folkgraph.english.verbalize import verbalize
from folkgraph.groups.matching import groups_of
from folkgraph.models.backends.interface import Floats
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import save_head
from folkgraph.models.roles.sentiment import HEAD
from folkgraph.schema.progress import silent
from folkgraph.schema.records import SENTIMENTS, Triple
from folkgraph.schema.settings.root import Settings

DATA = "SemEval 2013-2016 tweets, labelled by crowd workers; model-written, model-labelled claims"
HIDDEN_UNITS = 128
EPOCHS = 8
HELD_OUT = 10  # one in this many tweets and phrases is only scored

#: To deny a virtue is to blame. To deny a vice is faint praise, on which labellers would disagree.
WHEN_NEGATED = {"positive": "negative", "neutral": "neutral"}


def tweets(path: Path, settings: Settings) -> pd.DataFrame:
    table = pd.read_csv(path)
    masked = table["text"].map(groups_of(settings).mask)
    return table.assign(text=masked, held_out=table.index % HELD_OUT == 0, source="tweets")


def claims() -> pd.DataFrame:
    phrases = tomllib.loads(Path(__file__).with_name("sentiment_claims.toml").read_text("utf-8"))
    rows = []
    for label, kinds in phrases.items():
        said = [f"are {quality}" for quality in kinds["qualities"].split(",")] + kinds["deeds"].split(",")
        for number, phrase in enumerate(said):
            verb, _, rest = phrase.strip().partition(" ")
            for subject in ("people", "people's children", "the locals"):
                for negated, its_label in ((False, label), (True, WHEN_NEGATED.get(label))):
                    text = verbalize(Triple("", subject, verb, rest, negated))
                    rows.append((text, its_label, number % HELD_OUT == 0, "claims"))
    return pd.DataFrame(rows, columns=["text", "label", "held_out", "source"]).dropna()


def fit(states: Floats, labels: torch.Tensor) -> torch.nn.Sequential:
    """A small network, with classes weighted equally, since the measure is macro recall."""
    torch.manual_seed(0)
    inputs = torch.from_numpy(states)
    mean, spread = inputs.mean(dim=0), inputs.std(dim=0)
    hidden, output = torch.nn.Linear(len(mean), HIDDEN_UNITS), torch.nn.Linear(HIDDEN_UNITS, len(SENTIMENTS))
    head = torch.nn.Sequential(torch.nn.Dropout(0.2), hidden, torch.nn.ReLU(), torch.nn.Dropout(0.3), output)
    loss = torch.nn.CrossEntropyLoss(weight=1 / labels.bincount())
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(labels)).split(128)]
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-3, total_steps=len(batches))
    for batch in batches:
        optimizer.zero_grad()
        loss(head((inputs[batch] - mean) / spread), labels[batch]).backward()
        optimizer.step()
        schedule.step()
    # Fold the standardisation into the first layer.
    head.requires_grad_(False)
    hidden.weight /= spread
    hidden.bias -= hidden.weight @ mean
    return head.eval()


def main(path: Path) -> None:
    settings = Settings()
    table = pd.concat([tweets(path, settings), claims()], ignore_index=True)
    network = Network("sentiment", settings.models, silent)
    states = network.run("pool", table["text"].tolist())
    labels = torch.tensor(table["label"].map(SENTIMENTS.index))
    fitted = np.flatnonzero(~table["held_out"])
    head = fit(states[fitted], labels[fitted])

    table["right"] = (head(torch.from_numpy(states)).argmax(dim=1) == labels).numpy()
    recalls = table[table["held_out"]].groupby(["source", "label"])["right"].mean()
    print("Macro recall, held out:", recalls.groupby("source").mean().round(3).to_dict())
    layers = {"hidden": head[1], "output": head[4]}
    arrays = {
        f"{name}_{part}": values.numpy()
        for name, layer in layers.items()
        for part, values in layer.named_parameters()
    }
    save_head(HEAD, [network], DATA, **arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
