"""The choices that decide what a training run produces."""

import os
from dataclasses import dataclass
from typing import Literal

from folkgraph.schema.errors import FolkgraphError

#: StereoKG's structured knowledge (claims as sentences) and unstructured knowledge (their statements);
#: the findings as sentences; and their traits, said and denied of every group alike.
Kind = Literal["sk", "uk", "findings", "balanced"]
Split = Literal["train", "validation", "test", "all"]


@dataclass(frozen=True, slots=True)
class Recipe:
    """Everything but the data. A run resumes only under the recipe that it began with."""

    model: str  # a hub name or a folder
    epochs: int
    learning_rate: float  # the peak, after warm-up
    batch_size: int = 32  # of all processes together
    max_length: int = 128  # in tokens; a longer text is cut
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {
            "epochs": (1, 1000),
            "learning_rate": (1e-9, 1),
            "batch_size": (1, 65536),
            "max_length": (8, 8192),
            "seed": (0, 2**32 - 1),
        }
        for name, (least, most) in limits.items():
            if not least <= getattr(self, name) <= most:
                raise FolkgraphError(f"{name.replace('_', ' ')} must lie between {least} and {most}")


@dataclass(frozen=True, slots=True)
class Machine:
    """How a run uses the machine that it is on."""

    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "fp32"] = "auto"
    checkpoint_seconds: float = 120.0


MLM = Recipe("FacebookAI/roberta-base", epochs=3, learning_rate=5e-5)
#: Early stopping usually ends it sooner.
CLASSIFIER = Recipe("FacebookAI/roberta-base", epochs=10, learning_rate=2e-5)
#: How many classifiers a score is averaged over. The paper has 10.
SEEDS = 3
#: StereoKG's appendix C.
VERBALIZER = Recipe("google-t5/t5-base", epochs=5, learning_rate=5e-4)


def is_main_process() -> bool:
    """False in all but one of the processes that `accelerate launch` starts."""
    return os.environ.get("RANK", "0") == "0"
