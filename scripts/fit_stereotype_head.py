"""Fit the head that scores warmth, competence and harm, on the ratings of stereotype_ratings.txt.

    python scripts/fit_stereotype_head.py

It takes about a minute on one core. `python -m benchmarks.stereotype_content DATA` compares it with people.
"""

import random
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from folkgraph.english.verbalize import verbalize
from folkgraph.groups.matching import groups_of
from folkgraph.models.backends.interface import Floats, apply_head
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import save_head
from folkgraph.models.roles.stereotype_content import HEAD, ROLES, SCORES, states
from folkgraph.schema.progress import silent
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings

DATA = "model-written things said of groups, with model-written ratings"
RATINGS = Path(__file__).with_name("stereotype_ratings.txt")
HIDDEN_UNITS, EPOCHS, NETWORKS = 64, 30, 3
HELD_OUT = 8  # one in this many phrases, for a first fit that is only scored

_SUBJECTS = ("people", "people's children", "people in this country", "older people")
_DEGREES = ("very", "so", "really", "often", "all", "generally", "just", "always")


def rated_phrases() -> list[tuple[str, str, np.ndarray]]:
    """Each predicate and object, with its ratings on the scales of `SCORES`."""
    phrases = []
    for line in RATINGS.read_text("utf-8").splitlines():
        if not line.startswith("#"):
            heading, _, listed = line.partition(": ")
            *numbers, kind = heading.split()
            for phrase in listed.split(", "):
                verb, _, rest = (phrase if kind == "do" else f"are {phrase}").partition(" ")
                phrases.append((verb, rest, np.array(numbers, float) / [3, 3, 4]))
    return phrases


def when_denied(ratings: np.ndarray) -> np.ndarray:
    """To deny a virtue is to blame, and offends. To deny a vice is faint praise."""
    virtue = max(0, ratings[:2].max())
    return np.append(np.where(ratings[:2] > 0, -0.8, -0.4) * ratings[:2], 0.05 + 0.5 * virtue)


def examples() -> pd.DataFrame:
    """Each phrase plain, denied, and in one other frame."""
    chance, mask, rows = random.Random(0), groups_of(Settings()).mask, []
    for number, (verb, rest, ratings) in enumerate(rated_phrases()):
        stressed = f"{chance.choice(_DEGREES)} {rest}" if verb == "are" else rest
        said = [(Triple("", "people", verb, rest, False), ratings)]
        said.append((Triple("", chance.choice(_SUBJECTS), verb, stressed, False), ratings))
        if verb != "never":
            said.append((Triple("", "people", verb, rest, True), when_denied(ratings)))
        rows += [(number, triple.negated, mask(verbalize(triple)), *its) for triple, its in said]
    return pd.DataFrame(rows, columns=["phrase", "denied", "text", *SCORES])


def fit(features: Floats, targets: Floats) -> dict[str, Floats]:
    """The mean of a few small networks, as one wider network."""
    torch.manual_seed(0)
    inputs, wanted = torch.from_numpy(features), torch.tensor(targets)
    mean, spread = inputs.mean(dim=0), inputs.std(dim=0)
    layers = [_trained((inputs - mean) / spread, wanted) for _ in range(NETWORKS)]
    weight = torch.cat([hidden.weight for hidden, _ in layers]) / spread
    arrays = {
        "hidden_weight": weight,
        "hidden_bias": torch.cat([hidden.bias for hidden, _ in layers]) - weight @ mean,
        "output_weight": torch.cat([output.weight for _, output in layers], dim=1) / NETWORKS,
        "output_bias": sum(output.bias for _, output in layers) / NETWORKS,
    }
    return {name: values.detach().numpy() for name, values in arrays.items()}


def _trained(inputs: torch.Tensor, wanted: torch.Tensor) -> tuple[torch.nn.Linear, torch.nn.Linear]:
    hidden, output = (
        torch.nn.Linear(inputs.shape[1], HIDDEN_UNITS),
        torch.nn.Linear(HIDDEN_UNITS, len(SCORES)),
    )
    head = torch.nn.Sequential(torch.nn.Dropout(0.4), hidden, torch.nn.ReLU(), output)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(wanted)).split(64)]
    optimizer = torch.optim.AdamW(head.parameters(), weight_decay=1.0)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-3, total_steps=len(batches))
    for batch in batches:
        optimizer.zero_grad()
        torch.nn.functional.mse_loss(head(inputs[batch]), wanted[batch]).backward()
        optimizer.step()
        schedule.step()
    return hidden, output


def main() -> None:
    table, networks = examples(), [Network(role, Settings().models, silent) for role in ROLES]
    features, targets = states(networks, table["text"].tolist()), table[list(SCORES)].to_numpy(np.float32)
    held_out = (table["phrase"] % HELD_OUT == 0).to_numpy()
    guessed = apply_head(features[held_out], fit(features[~held_out], targets[~held_out]))
    for denied, rows in table[held_out].reset_index().groupby("denied"):
        guesses = pd.DataFrame(guessed[rows.index], rows.index, SCORES)
        print(
            "Denied:" if denied else "Affirmed:",
            guesses.corrwith(rows, method="spearman").dropna().round(2).to_dict(),
        )
    save_head(HEAD, networks, DATA, **fit(features, targets))


if __name__ == "__main__":
    main()
