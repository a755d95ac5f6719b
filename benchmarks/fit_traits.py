"""Tune the encoder that gives traits, warmth, competence and harm.

    python -m benchmarks.fit_traits DATA WORKSPACE

The workspace is that of the real posts. The tuned encoder is then shrunk.
All that takes three quarters of an hour on one core with AVX-512 BF16.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from benchmarks import predicates, shrinking_sayings
from benchmarks.labelled import is_held_out
from benchmarks.trait_examples import NO_TRAIT, Example, examples, varied
from benchmarks.trait_labels import read_trait_labels, side_name, triples_of
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.traits.catalogue import catalogue
from folkgraph.ingest.traits.sayings import saying
from folkgraph.ingest.traits.subjects import said_of
from folkgraph.models.backends import runtime
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import save_head
from folkgraph.models.roles.saying_encoder import HEAD, SCORES
from folkgraph.schema.progress import silent
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.workspace import Workspace

DATA = "model-written wordings and ratings; model-labelled claims of Reddit posts, questions and BiasAsker"
SIDES = [side_name(trait.id, holds) for trait in catalogue() for holds in (True, False)]
RANK, EPOCHS, BATCH, RATE = 32, 5, 64, 2.5e-3
#: Of cosines, to make them logits; and of the scores' squared error, beside the sides' cross-entropy.
SHARPNESS, SCORE_WEIGHT = 20, 12


class Change(nn.Module):
    """A low-rank change to a linear layer (Hu and others, 2022)."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.down = nn.Linear(layer.in_features, RANK, bias=False)
        self.up = nn.Linear(RANK, layer.out_features, bias=False)
        nn.init.zeros_(self.up.weight)
        layer.register_forward_hook(lambda _, inputs, output: output + self.up(self.down(inputs[0])))


class Model(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.encoder = AutoModel.from_pretrained(folder, add_pooling_layer=False).requires_grad_(False).eval()
        layers = {name: each for name, each in self.encoder.named_modules() if isinstance(each, nn.Linear)}
        self.dtype = runtime.dtype("cpu")
        for layer in layers.values():
            layer.to(self.dtype)
        self.changed, self.changes = list(layers), nn.ModuleList(map(Change, layers.values()))
        width = self.encoder.config.hidden_size
        self.centres = nn.Parameter(torch.zeros(len(SIDES), width))
        self.none, self.scores = nn.Linear(width, 1), nn.Linear(width, 2 * len(SCORES))
        nn.init.constant_(self.none.bias, 0.6)

    def batches(self, rows: Sequence[Example], size: int) -> list[tuple[torch.Tensor, list[Example]]]:
        """Each holds one length, so that nothing is padded."""
        by_length = defaultdict(list)
        for ids, row in zip(self.tokenizer([row.text for row in rows])["input_ids"], rows, strict=True):
            by_length[len(ids)].append((ids, row))
        chunks = [its[at : at + size] for its in by_length.values() for at in range(0, len(its), size)]
        return [(torch.tensor([ids for ids, _ in chunk]), [row for _, row in chunk]) for chunk in chunks]

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        with torch.autocast("cpu", enabled=self.dtype == torch.bfloat16):
            states = self.encoder(ids).last_hidden_state
        return nn.functional.normalize(states.float().mean(dim=1))

    def side_head(self) -> tuple[torch.Tensor, torch.Tensor]:
        """A side's logit is a cosine to its centre. The last is that of no trait."""
        weight = torch.cat([nn.functional.normalize(self.centres), self.none.weight])
        return SHARPNESS * weight, SHARPNESS * torch.cat([torch.zeros(len(SIDES)), self.none.bias])

    def arrays(self) -> dict[str, np.ndarray]:
        tensors = dict(zip(("side_weight", "side_bias"), self.side_head(), strict=True))
        tensors |= {"score_weight": self.scores.weight, "score_bias": self.scores.bias}
        for name, change in zip(self.changed, self.changes, strict=True):
            tensors |= {f"{name}.up": change.up.weight, f"{name}.down": change.down.weight}
        return {name: each.detach().half().numpy() for name, each in tensors.items()}


_PLACES = {side: place for place, side in enumerate([*SIDES, NO_TRAIT])}


def right_sides(rows: Sequence[Example]) -> torch.Tensor:
    right = torch.zeros(len(rows), len(_PLACES), dtype=torch.bool)
    for number, row in enumerate(rows):
        right[number, [_PLACES[side] for side in row.sides]] = True
    return right


def loss(model: Model, ids: torch.Tensor, rows: Sequence[Example]) -> torch.Tensor:
    vectors, right = model(ids), right_sides(rows)
    known = right.any(dim=1)
    logits = nn.functional.linear(vectors[known], *model.side_head())
    sides = logits.logsumexp(dim=1) - logits.masked_fill(~right[known], -1e4).logsumexp(dim=1)
    wanted = np.array([np.zeros(6) if row.ratings is None else row.ratings.ravel() for row in rows], "f4")
    trust = torch.tensor([0.0 if row.ratings is None else row.trust for row in rows])
    errors = (model.scores(vectors) - torch.from_numpy(wanted)).square().sum(dim=1)
    return (sides.sum() + SCORE_WEIGHT * trust @ errors) / BATCH


@torch.no_grad()
def start_heads(model: Model, rows: Sequence[Example]) -> None:
    """From the untuned vectors, so that the first steps do not undo what the encoder knows."""
    batches = model.batches(rows, 256)
    vectors, rows = torch.cat([model(ids) for ids, _ in batches]), [row for _, its in batches for row in its]
    centres = nn.functional.normalize(right_sides(rows)[:, :-1].float().T @ vectors)
    model.centres += torch.where(centres.any(dim=1, keepdim=True), centres, torch.randn_like(centres) / 20)
    wanted = torch.tensor(np.array([row.ratings.ravel() for row in rows], "f4"))
    model.scores.weight[:] = torch.linalg.solve(
        vectors.T @ vectors + 3 * torch.eye(vectors.shape[1]), vectors.T @ (wanted - wanted.mean(dim=0))
    ).T
    model.scores.bias[:] = wanted.mean(dim=0)


def fit(folder: Path, written: list[Example], real: list[Example]) -> Model:
    torch.manual_seed(0)
    chance, model, batches = random.Random(0), Model(folder), []
    start_heads(model, [each for each in written if each.ratings is not None])
    for _ in range(EPOCHS):
        rows = [*varied(written, chance), *real]
        epoch = model.batches(chance.sample(rows, len(rows)), BATCH)
        batches += chance.sample(epoch, len(epoch))
    # A step takes two batches, since those of one length are mostly of one kind.
    steps = list(zip(batches[::2], batches[1::2], strict=False))
    tuned = [each for each in model.parameters() if each.requires_grad]
    optimizer = torch.optim.AdamW(tuned, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, RATE, len(steps), pct_start=0.1, anneal_strategy="linear", cycle_momentum=False
    )
    for step in steps:
        optimizer.zero_grad()
        for ids, rows in step:
            loss(model, ids, rows).backward()
        nn.utils.clip_grad_norm_(tuned, 5)
        optimizer.step()
        schedule.step()
    return model


def save_shrunk(network: Network, arrays: dict, written: list, real: list, data: Path, ws: Workspace) -> None:
    """The workspace's sayings are imitated too, but for a fifth."""
    chance, groups = random.Random(0), groups_of(ws.settings)
    found = {saying(said_of(triple, groups).text).text for triple in triples_of(ws).values()}
    own = sorted(text for text in found if not is_held_out(text))
    learnt = [
        own + [each.text for each in (*varied(written, chance), *real)]
        for _ in range(shrinking_sayings.EPOCHS)
    ]
    whole = shrinking_sayings.Sayings(network.folder, arrays)
    part = shrinking_sayings.shrunk(whole, learnt, predicates.of_posts(data))
    save_head(HEAD, [network], DATA, sides=np.array(SIDES), **part.arrays())


def main(data: Path, ws: Workspace) -> None:
    network = Network("embedder", ModelSettings(), silent)
    written, real = examples(read_trait_labels("traits_fit.tsv", data, ws))
    save_shrunk(network, fit(network.folder, written, real).arrays(), written, real, data, ws)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Workspace(sys.argv[2]))
