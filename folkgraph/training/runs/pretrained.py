"""A transformers model with its tokenizer, on the device and in the precision that it will run in."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch

from folkgraph.models.backends import runtime
from folkgraph.models.backends.checkpoints import read_checkpoint
from folkgraph.models.download.hub import fetch
from folkgraph.models.errors import ModelError, UnusableError
from folkgraph.schema.progress import Progress, silent
from folkgraph.training.runs.recipe import Machine

MASKED_LM, CLASSIFIER, SEQ2SEQ = "masked language model", "sequence classifier", "sequence-to-sequence model"
CAUSAL_LM = "causal language model"
_CLASSES = {
    CAUSAL_LM: "AutoModelForCausalLM",
    MASKED_LM: "AutoModelForMaskedLM",
    CLASSIFIER: "AutoModelForSequenceClassification",
    SEQ2SEQ: "AutoModelForSeq2SeqLM",
}


@dataclass(frozen=True)
class Pretrained:
    model: Any
    tokenizer: Any
    precision: torch.dtype

    def encode(self, texts: Sequence[str], max_length: int = 128) -> list[list[int]]:
        """Token ids. A text that spells a special token, such as "<mask>", stays text."""
        return list(self._tokenize(list(texts), max_length)["input_ids"]) if texts else []

    def encode_with_offsets(self, text: str) -> Any:
        """One text's encoding, which can tell the token at a character."""
        return self._tokenize(text, 128)

    def _tokenize(self, texts: str | list[str], max_length: int) -> Any:
        limit = min(max_length, self.tokenizer.model_max_length)
        # Many tokenizers state no limit. RoBERTa keeps two of its positions for padding.
        if (positions := getattr(self.model.config, "max_position_embeddings", 0)) > 0:
            limit = min(limit, positions - 2)
        return self.tokenizer(texts, truncation=True, max_length=limit, split_special_tokens=True)

    def padded(self, rows: Sequence[Sequence[int]], filler: int) -> torch.Tensor:
        width = max(map(len, rows))
        return torch.tensor(
            [[*row, *[filler] * (width - len(row))] for row in rows], device=self.model.device
        )

    def inputs(self, rows: Sequence[Sequence[int]]) -> dict[str, torch.Tensor]:
        return {
            "input_ids": self.padded(rows, self.tokenizer.pad_token_id),
            "attention_mask": self.padded([[1] * len(row) for row in rows], 0),
        }

    def autocast(self) -> torch.autocast:
        """Mixed precision: the weights stay in fp32."""
        return torch.autocast(self.model.device.type, torch.bfloat16, enabled=self.precision != torch.float32)

    @contextmanager
    def predicting(self) -> Iterator[None]:
        self.model.eval()
        with torch.no_grad(), self.autocast():
            yield


def load(
    name: str, kind: str, machine: Machine, progress: Progress = silent, *, whole: bool = False, **config: Any
) -> Pretrained:
    """A model as one of those kinds. `whole` refuses one whose head would have to be made at random."""
    folder, device = fetch(name, progress=progress), runtime.device(machine.device)
    precision = runtime.dtype(device, machine.precision)
    dtype = precision if kind == CAUSAL_LM else torch.float32  # those are large, and are not trained here
    try:
        model, tokenizer, missing = read_checkpoint(folder, _CLASSES[kind], dtype=dtype, **config)
    except UnusableError as error:
        raise ModelError(name, None, f"it does not load as a {kind} ({error})") from None
    if whole and missing:
        raise ModelError(name, None, f"it was not trained as a {kind}")
    lacks_padding = tokenizer.pad_token_id is None and kind != CAUSAL_LM
    if lacks_padding or (kind == MASKED_LM and tokenizer.mask_token_id is None):
        raise ModelError(name, None, f"its tokenizer lacks a special token that a {kind} needs")
    if getattr(model.config, "pad_token_id", None) is None:  # a decoder needs it to find a text's end
        model.config.pad_token_id = tokenizer.pad_token_id
    return Pretrained(model.to(device), tokenizer, precision)
