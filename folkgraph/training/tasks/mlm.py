"""Intermediate masked-LM training on a corpus of claims: StereoKG section 5.1."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import cross_entropy

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.training.data.corpus_file import Corpus, text_key
from folkgraph.training.evaluation.masked import logits_at
from folkgraph.training.runs.objective import IGNORED, Batch, Example, Objective
from folkgraph.training.runs.pretrained import MASKED_LM, Pretrained, load
from folkgraph.training.runs.recipe import Machine, Recipe
from folkgraph.training.runs.run import train
from folkgraph.training.runs.run_folder import TRAINED_CLAIMS, Record, trained_claims

MASKED_SHARE = 0.15


class MaskedLanguageModelling(Objective):
    def __init__(self, pretrained: Pretrained, corpus: Corpus, recipe: Recipe) -> None:
        train, validation = (
            [{"input_ids": ids} for ids in pretrained.encode(corpus.texts(split), recipe.max_length)]
            for split in ("train", "validation")
        )
        super().__init__(pretrained, train)
        self.validation = validation
        self.special = torch.tensor(pretrained.tokenizer.all_special_ids, device=self.model.device)

    def collate(self, examples: Sequence[Example]) -> Batch:
        """BERT's masking: of the chosen tokens, 80% are hidden, 10% swapped at random and 10% left.

        A claim is so short that 15% would often choose none of its tokens, so each has at least one chosen.
        """
        batch = self.pretrained.inputs([example["input_ids"] for example in examples])
        ids, tokenizer = batch["input_ids"], self.pretrained.tokenizer
        draws, treatment = torch.rand(2, *ids.shape, device=ids.device)
        draws[torch.isin(ids, self.special)] = 1
        chosen = (draws < MASKED_SHARE).scatter(1, draws.argmin(dim=1, keepdim=True), True)
        shown = torch.where(treatment < 0.9, torch.randint_like(ids, len(tokenizer)), ids)
        shown = shown.masked_fill(treatment < 0.8, tokenizer.mask_token_id)
        return batch | {
            "input_ids": torch.where(chosen, shown, ids),
            "labels": ids.masked_fill(~chosen, IGNORED),
        }

    def forward(self, batch: Batch) -> torch.Tensor:
        chosen = batch["labels"] != IGNORED
        inputs = {name: tensor for name, tensor in batch.items() if name != "labels"}
        return cross_entropy(logits_at(self.model, inputs, chosen), batch["labels"][chosen])

    def validate(self) -> dict[str, float]:
        torch.manual_seed(0)  # the same blanks every time, so that losses can be compared
        return self.validation_loss(self.validation)

    def conclude(self) -> dict[str, Any]:
        return {"sentences": len(self.examples)}


def train_mlm(
    corpus: Corpus, recipe: Recipe, output: Path, machine: Machine, progress: Progress = silent
) -> Record:
    """Train on the corpus's train split, and leave a model in `output`."""
    if not corpus.texts("train"):
        raise FolkgraphError("the corpus is empty: its train split holds no sentence")
    # The sentence too, since it may also be a claim under another group.
    seen = {key for row in corpus.split("train") for key in (row["claim"], text_key(row["text"])) if key}
    claims = sorted(seen | trained_claims(recipe.model))
    return train(
        "mlm",
        lambda: MaskedLanguageModelling(load(recipe.model, MASKED_LM, machine, progress), corpus, recipe),
        recipe,
        corpus.description(),
        output,
        machine,
        progress,
        files={TRAINED_CLAIMS: "".join(f"{claim}\n" for claim in claims)},
    )
