"""Fit the head that turns the entailment model's states into negative, neutral and positive.

    python -m benchmarks.fit_sentiment_head DATA WORKSPACE

The workspace is that of the Reddit files and questions. It takes about three minutes on one core.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from benchmarks.sentiment_labels import DATA, LARGER, labelled
from folkgraph.models.backends.interface import Floats
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import save_head
from folkgraph.models.roles.sentiment import HEAD
from folkgraph.schema.progress import silent
from folkgraph.schema.records import SENTIMENTS
from folkgraph.workspace.workspace import Workspace

HIDDEN_UNITS = 128
EPOCHS = 8


def fit(states: Floats, labels: torch.Tensor, weights: torch.Tensor) -> torch.nn.Sequential:
    torch.manual_seed(0)
    inputs = torch.from_numpy(states)
    mean, spread = inputs.mean(dim=0), inputs.std(dim=0)
    hidden, output = torch.nn.Linear(len(mean), HIDDEN_UNITS), torch.nn.Linear(HIDDEN_UNITS, len(SENTIMENTS))
    head = torch.nn.Sequential(torch.nn.Dropout(0.2), hidden, torch.nn.ReLU(), torch.nn.Dropout(0.3), output)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(labels)).split(128)]
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-3, total_steps=len(batches))
    for batch in batches:
        optimizer.zero_grad()
        losses = cross_entropy(head((inputs[batch] - mean) / spread), labels[batch], reduction="none")
        (losses * weights[batch]).mean().backward()
        optimizer.step()
        schedule.step()
    # Fold the standardisation into the first layer.
    head.requires_grad_(False)
    hidden.weight /= spread
    hidden.bias -= hidden.weight @ mean
    return head.eval()


def main(data: Path, ws: Workspace) -> None:
    table = labelled(data, ws)
    network = Network("sentiment", LARGER, silent)
    states = network.run("pool", table["text"].tolist())
    labels = torch.tensor(table["label"].map(SENTIMENTS.index))
    fitted = np.flatnonzero(~table["held_out"])
    head = fit(states[fitted], labels[fitted], torch.tensor(table["weight"])[fitted])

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
    main(Path(sys.argv[1]), Workspace(sys.argv[2]))
