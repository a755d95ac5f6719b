"""Turning a published encoder into one that folkgraph has tuned, of which it ships only the changes."""

from collections.abc import Mapping
from typing import Any

import torch

#: In a layer of BERT, the modules that feed the units of each part, and the one that reads them.
PARTS = {
    "attention": (
        ("attention.self.query", "attention.self.key", "attention.self.value"),
        "attention.output.dense",
    ),
    "neurons": (("intermediate.dense",), "output.dense"),
}


@torch.no_grad()
def tune(encoder: Any, arrays: Mapping[str, Any]) -> None:
    """A change to a weight is stored in whole steps, or as the product of two thin matrices."""
    narrow(encoder, arrays)
    for name, weight in encoder.named_parameters():
        layer = name.removesuffix(".weight")
        if f"change {name}" in arrays:
            change = arrays[f"change {name}"] * arrays[f"step {name}"]
        elif f"{layer}.up" in arrays:
            change = arrays[f"{layer}.up"].astype(float) @ arrays[f"{layer}.down"].astype(float)
        else:
            continue
        weight += torch.from_numpy(change).to(weight.device)


def narrow(encoder: Any, arrays: Mapping[str, Any]) -> None:
    """Keep of a part of a layer only the units that an array such as `kept neurons 2` lists."""
    for number, layer in enumerate(encoder.encoder.layer):
        for part, (feeders, reader) in PARTS.items():
            if (kept := arrays.get(f"kept {part} {number}")) is None:
                continue
            for linear in map(layer.get_submodule, feeders):
                linear.weight, linear.bias = (
                    torch.nn.Parameter(each[kept]) for each in (linear.weight, linear.bias)
                )
            linear = layer.get_submodule(reader)
            linear.weight = torch.nn.Parameter(linear.weight[:, kept])
