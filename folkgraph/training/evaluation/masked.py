"""Asking a masked language model about a few positions."""

from collections.abc import Callable, Sequence
from typing import Any

import torch

from folkgraph.models.backends.runtime import batches
from folkgraph.schema.progress import Progress, silent
from folkgraph.training.runs.memory import reusing_memory
from folkgraph.training.runs.objective import TOKENS, Batch
from folkgraph.training.runs.pretrained import Pretrained

#: A sentence's token ids, and the position to hide.
Blank = tuple[Sequence[int], int]


def logits_at(model: Any, inputs: Batch, chosen: torch.Tensor) -> torch.Tensor:
    """Scores of the vocabulary at the chosen positions only, a row for each.

    The output layer is a third of roberta-base, and is wasted on every token that is not masked. Cutting the
    encoder's output down before the head sees it works for any architecture, whatever its head is called.
    """

    def keep_chosen(module: Any, arguments: Any, output: Any) -> None:
        output["last_hidden_state"] = output["last_hidden_state"][chosen].unsqueeze(0)

    with model.base_model.register_forward_hook(keep_chosen):
        logits: torch.Tensor = model(**inputs).logits
    return logits[0].float()


def fill_blanks(
    pretrained: Pretrained,
    blanks: Sequence[Blank],
    read: Callable[[torch.Tensor, torch.Tensor], torch.Tensor],
    stage: str = "",
    progress: Progress = silent,
) -> list[Any]:
    """For each blank, what `read` makes of the logits there and of the token that was hidden."""
    answers: dict[int, Any] = {}
    with pretrained.predicting(), reusing_memory():
        for batch in batches([len(ids) for ids, _ in blanks], TOKENS):
            inputs = pretrained.inputs([blanks[index][0] for index in batch])
            ids = inputs["input_ids"]
            chosen = torch.zeros_like(ids, dtype=torch.bool)
            chosen[range(len(batch)), [blanks[index][1] for index in batch]] = True
            inputs["input_ids"] = ids.masked_fill(chosen, pretrained.tokenizer.mask_token_id)
            values = read(logits_at(pretrained.model, inputs, chosen), ids[chosen])
            answers.update(zip(batch, values.tolist(), strict=True))
            progress(stage, len(answers), len(blanks))
    return [answers[index] for index in range(len(blanks))]
