"""Make an encoder several times cheaper: keep its most useful units, and have them imitate the whole."""

import copy
import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy, mse_loss, pad

from benchmarks.tuning import Example, Pointing, Tuned
from folkgraph.models.backends.tuned_weights import PARTS, narrow

STUDIED = 2500  # texts by which the units are chosen
NEURONS_IN_A_BLOCK = 64
TEMPERATURE = 2


def narrowed(whole: Tuned, examples: Sequence[Example], heads: int, neurons: int) -> Tuned:
    """A copy with so many heads and neurons in all its layers: those that sway its answers most."""
    moments, uses = _study(whole, examples)
    config, part = whole.encoder.config, copy.deepcopy(whole)
    part.kept = dict(_chosen(uses, "attention", config.hidden_size // config.num_attention_heads, heads))
    part.kept |= _chosen(uses, "neurons", NEURONS_IN_A_BLOCK, neurons // NEURONS_IN_A_BLOCK)
    narrow(part.encoder, part.kept)
    for (name, own), (_, wide) in zip(_readers(part), _readers(whole), strict=True):
        _refit(own, wide, moments[name], part.kept[name])
    return part


def shrunk(
    teacher: Pointing, examples: Sequence[Example], heads: int, neurons: int, rate: float
) -> dict[str, np.ndarray]:
    """The `arrays` of a narrowed copy that has imitated the whole. No label is read."""
    pupil = narrowed(teacher, examples, heads, neurons)

    def loss(batch: Sequence[Example]) -> torch.Tensor:
        inputs = teacher.inputs(batch)
        with torch.no_grad():
            *wanted, wanted_states = teacher(inputs)
        *own, states = pupil(inputs)
        answers, tokens = (
            cross_entropy(logits.clamp(min=-1e4) / TEMPERATURE, (aim / TEMPERATURE).softmax(dim=1))
            for logits, aim in zip(own, wanted, strict=True)
        )
        return TEMPERATURE**2 * (answers + tokens / 4) + 4 * mse_loss(states, wanted_states)

    list(pupil.fit([examples], rate, loss))
    return pupil.arrays()


def _readers(model: Tuned) -> Iterator[tuple[str, torch.nn.Linear]]:
    for number, layer in enumerate(model.encoder.encoder.layer):
        for part, (_, reader) in PARTS.items():
            yield f"kept {part} {number}", layer.get_submodule(reader)


def _study(model: Tuned, examples: Sequence[Example]) -> tuple[dict, dict]:
    """For each part, the second moments of its units and a constant, and each unit's sway over answers."""
    seen, moments, uses, lot = {}, {}, {}, random.Random(0)
    hooks = [
        reader.register_forward_pre_hook(lambda _, inputs, name=name: seen.update({name: inputs[0]}))
        for name, reader in _readers(model)
    ]
    for batch in model.batches(lot.sample(examples, STUDIED), lot):
        inputs = model.inputs(batch)
        loss = sum(
            cross_entropy(each, each.softmax(dim=1).multinomial(1)[:, 0]) for each in model(inputs)[:-1]
        )
        for name, slopes in zip(seen, torch.autograd.grad(loss, list(seen.values())), strict=True):
            units = seen[name].detach().float()
            rows = pad(units[inputs["attention_mask"].bool()], (0, 1), value=1)
            moments[name] = moments.get(name, 0) + (rows.T @ rows).double()
            sway = ((units - rows.mean(dim=0)[:-1]) * slopes).sum(dim=1)
            uses[name] = uses.get(name, 0) + sway.square().sum(dim=0).numpy()
    for hook in hooks:
        hook.remove()
    return moments, uses


def _chosen(
    uses: dict[str, np.ndarray], part: str, size: int, count: int
) -> Iterator[tuple[str, np.ndarray]]:
    """The best blocks of all layers, and at least two of each. A block is a head, or neurons of one rank."""
    ranked = {}
    for name in (name for name in uses if part in name):
        blocks = (uses[name].argsort() if part == "neurons" else np.arange(len(uses[name]))).reshape(-1, size)
        ranked[name] = blocks[np.argsort(-uses[name][blocks].sum(axis=1))]
    worth = np.array([uses[name][blocks].sum(axis=1) for name, blocks in ranked.items()])
    worth[:, :2] = np.inf
    for (name, blocks), stays in zip(ranked.items(), worth >= np.sort(worth.ravel())[-count], strict=True):
        yield name, np.sort(blocks[stays].ravel())


@torch.no_grad()
def _refit(own: torch.nn.Linear, whole: torch.nn.Linear, moments: torch.Tensor, kept: np.ndarray) -> None:
    """By least squares, the kept units take over what they can predict of the others."""
    kept, weights = [*kept, -1], torch.column_stack([whole.weight, whole.bias]).double()
    among = moments[kept][:, kept]
    ridge = 1e-3 * among.diagonal().diag()
    fitted = torch.linalg.solve(among + ridge, moments[kept] @ weights.T + ridge @ weights.T[kept]).T
    own.weight.copy_(fitted[:, :-1])
    own.bias.copy_(fitted[:, -1])
