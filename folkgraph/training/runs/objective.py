"""What the training loop asks of a task."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import torch

from folkgraph.models.backends.runtime import batches
from folkgraph.training.runs.pretrained import Pretrained

#: `input_ids`, and whatever else the task keeps with them.
Example = dict[str, Any]
Batch = dict[str, torch.Tensor]

#: The label that transformers' losses pass over.
IGNORED = -100
#: The size of a batch that is only predicted.
TOKENS = 2048


class Objective(torch.nn.Module, ABC):
    """A model, the examples that it learns from, and how it is judged. Calling it gives a batch's loss."""

    #: The validation figure that early stopping watches; higher is better.
    watched: str | None = None

    def __init__(self, pretrained: Pretrained, examples: list[Example]) -> None:
        super().__init__()
        self.pretrained, self.model, self.examples = pretrained, pretrained.model, examples

    @abstractmethod
    def collate(self, examples: Sequence[Example]) -> Batch: ...

    def forward(self, batch: Batch) -> torch.Tensor:
        loss: torch.Tensor = self.model(**batch).loss
        return loss

    @abstractmethod
    def validate(self) -> dict[str, float]:
        """Figures on held-out examples, after each epoch."""

    @abstractmethod
    def conclude(self) -> dict[str, Any]:
        """What the run reports of the finished model."""

    def validation_loss(self, examples: list[Example]) -> dict[str, float]:
        """The mean loss of a label; nothing, where a corpus is too small to hold anything out."""
        total = labels = 0.0
        with self.pretrained.predicting():
            for indices in batches([len(example["input_ids"]) for example in examples], TOKENS):
                batch = self.collate([examples[index] for index in indices])
                count = int((batch["labels"] != IGNORED).sum())
                total, labels = total + count * self(batch).item(), labels + count
        return {"validation_loss": total / labels} if labels else {}
