"""Any checkpoint, run as published by transformers or sentence-transformers."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from folkgraph.models.backends import runtime
from folkgraph.models.backends.checkpoints import loading, read_checkpoint
from folkgraph.models.backends.interface import (
    MAX_TOKENS,
    POOLED_LAYERS,
    VERDICTS,
    Floats,
    Task,
    Text,
    tuned_answers,
)
from folkgraph.models.backends.tuned_weights import tune
from folkgraph.models.errors import UnusableError
from folkgraph.schema.settings.models import ModelSettings

_CLASSES = {"classify": "AutoModelForSequenceClassification", "judge": "AutoModelForSeq2SeqLM"}


class PyTorch:
    def __init__(self, folder: Path, task: Task, settings: ModelSettings, tuning: Path | None = None) -> None:
        self.task = task
        self._in_use = threading.Lock()  # a tokenizer of transformers serves one thread at a time
        self.device = runtime.device(settings.device)
        self._batch_tokens = 4096 if self.device == "cuda" else 256
        self.head: dict[str, Any] = {}
        arrays = dict(np.load(tuning)) if tuning else {}
        if task == "embed":
            self.model = _sentence_transformer(folder, settings)
            self.tokenizer = self.model.tokenizer
        elif task in ("pool", "tuned"):
            layers = int(arrays.get("layers", POOLED_LAYERS))
            self.model, self.tokenizer = load(
                folder, "AutoModel", settings, num_hidden_layers=layers, add_pooling_layer=False
            )
        else:
            self.model, self.tokenizer = load(folder, _CLASSES[task], settings)
        if task == "tuned":
            self.head = {name: arrays[name] for name in ("token_weight", "output_weight", "output_bias")}
        if tuning:
            tune(self.model[0].auto_model if task == "embed" else self.model, arrays)

    @property
    def max_tokens(self) -> int:
        if self.task == "embed":
            return int(self.model.max_seq_length)
        return min(MAX_TOKENS, int(self.tokenizer.model_max_length))

    def in_batches(self, texts: Sequence[Text]) -> Iterator[tuple[list[int], Floats]]:
        with self._in_use:
            batches = runtime.batches(self._lengths(texts), self._batch_tokens, filled=True)
            return iter([(batch, self.forward([texts[place] for place in batch])) for batch in batches])

    @torch.inference_mode()
    def forward(self, texts: Sequence[Text]) -> Floats:
        """For texts of one length."""
        rows: Floats = self._outputs(texts).float().cpu().numpy()
        return (
            tuned_answers(rows, self._tokenize(texts).encodings, self.head) if self.task == "tuned" else rows
        )

    def verdict_ids(self) -> list[int]:
        return [self.tokenizer.encode(word, add_special_tokens=False)[0] for word in VERDICTS]

    def _lengths(self, texts: Sequence[Text]) -> list[int]:
        if self.task == "embed":
            return [self.model.preprocess([text])["input_ids"].numel() for text in texts]
        return [len(ids) for ids in self._tokenize(texts)["input_ids"]]

    def _outputs(self, texts: Sequence[Text]) -> Any:
        if self.task == "embed":
            return self.model.encode(
                list(texts), batch_size=len(texts), convert_to_tensor=True, show_progress_bar=False
            )
        inputs = self._tokenize(texts, return_tensors="pt").to(self.device)
        if self.task == "tuned":
            return self.model(**inputs).last_hidden_state
        if self.task == "pool":
            return self.model(**inputs).last_hidden_state.float().mean(dim=1)
        if self.task == "classify":
            return self.model(**inputs).logits
        start = torch.full((len(texts), 1), self.model.config.decoder_start_token_id, device=self.device)
        logits = self.model(**inputs, decoder_input_ids=start, use_cache=False).logits[:, 0]
        return logits[:, self.verdict_ids()]

    def _tokenize(self, texts: Sequence[Text], **options: str) -> Any:
        return self.tokenizer(list(texts), truncation=True, max_length=self.max_tokens, **options)


def load(folder: Path, auto_class: str, settings: ModelSettings, **options: Any) -> tuple[Any, Any]:
    """A model, ready on its device, and its tokenizer. `auto_class` names a class of transformers."""
    device = runtime.device(settings.device)
    # Casting after loading would also round the buffers, such as rotary frequencies, that must stay in fp32.
    dtype = runtime.dtype(device, settings.precision)
    model, tokenizer, missing = read_checkpoint(folder, auto_class, dtype=dtype, **options)
    if missing:
        raise UnusableError(f"it lacks the weights {missing[0]}")
    return model.to(device).eval(), tokenizer


def _sentence_transformer(folder: Path, settings: ModelSettings) -> Any:
    from sentence_transformers import SentenceTransformer

    device = runtime.device(settings.device)
    options = {"dtype": runtime.dtype(device, settings.precision)}
    with loading():
        return SentenceTransformer(
            str(folder), device=device, local_files_only=True, model_kwargs=options
        ).eval()
