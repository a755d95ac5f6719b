"""The options that the commands for corpora, training and evaluation share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Kind(StrEnum):
    sk = "sk"
    uk = "uk"
    findings = "findings"
    balanced = "balanced"


KindOption = Annotated[
    Kind,
    typer.Option(
        case_sensitive=False,
        help="sk: the claims as sentences. uk: a statement of each voice. "
        "findings: each as a sentence. balanced: their traits, said and denied of all groups alike.",
    ),
]
ModelOption = Annotated[str, typer.Option(help="The model to start from: a hub name or a folder.")]
OutputOption = Annotated[
    Path, typer.Option("--output", "-o", help="The folder to train in and to resume from.")
]
EpochsOption = Annotated[int, typer.Option(help="Passes over the training examples.")]
RateOption = Annotated[float, typer.Option(help="The peak learning rate.")]
BatchOption = Annotated[int, typer.Option(help="Examples in a step, over all processes.")]
LengthOption = Annotated[int, typer.Option(help="Tokens kept of each text.")]
SeedOption = Annotated[int, typer.Option(min=0, help="Decides the splits and all else that is random.")]
StanceOption = Annotated[
    list[str] | None,
    typer.Option(
        help="With --kind uk: asserts (the default), prescribes, asks, reports or rejects; repeat it."
    ),
]
