"""Tune the first layers of an encoder on a CPU, to give an answer for a text and to point at a token."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModel, AutoTokenizer, BatchEncoding, get_linear_schedule_with_warmup

from folkgraph.models.backends import runtime
from folkgraph.models.backends.tuned_weights import narrow

BATCH = 32


class Example(NamedTuple):
    text: str
    answer: int = 0
    place: int | None = None  # of a character of the token to point at


class Tuned(torch.nn.Module):
    def __init__(self, folder: Path, layers: int, answers: int) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        # No dropout: a CPU is slow to draw its random numbers.
        options = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0, "add_pooling_layer": False}
        self._published = partial(AutoModel.from_pretrained, folder, num_hidden_layers=layers, **options)
        self.encoder = self._published()
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, answers)
        self.pointer = torch.nn.Linear(self.encoder.config.hidden_size, 1, bias=False)

    def inputs(self, batch: Sequence[Example]) -> BatchEncoding:
        return self.tokenizer([each.text for each in batch], padding=True, return_tensors="pt")

    def forward(self, inputs: BatchEncoding) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The logits of the answers, those of the tokens, and the tokens' states."""
        with torch.autocast("cpu", enabled=runtime.dtype("cpu") == torch.bfloat16):
            states = self.encoder(**inputs).last_hidden_state.float()
        is_token = inputs["attention_mask"].bool()
        mean = (states * is_token[..., None]).sum(dim=1) / is_token.sum(dim=1, keepdim=True)
        tokens = self.pointer(states)[..., 0].masked_fill(~is_token, -torch.inf)
        return self.head(mean), tokens, states[is_token]

    def loss(self, batch: Sequence[Example]) -> torch.Tensor:
        inputs = self.inputs(batch)
        answers, tokens, _ = self(inputs)
        places = [
            -1 if each.place is None else inputs.char_to_token(at, each.place)
            for at, each in enumerate(batch)
        ]
        pointing = cross_entropy(tokens, torch.tensor(places), ignore_index=-1, reduction="sum") / len(batch)
        return cross_entropy(answers, torch.tensor([each.answer for each in batch])) + pointing / 2

    def batches(self, examples: Sequence[Example], lot: random.Random) -> list[list[Example]]:
        """Texts of about one length go together, so that little is padding."""
        lengths = [
            len(ids) + lot.random() for ids in self.tokenizer([each.text for each in examples]).input_ids
        ]
        ordered = [examples[at] for at in np.argsort(lengths)]
        batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
        return lot.sample(batches, len(batches))

    def fit(
        self,
        epochs: Sequence[Sequence[Example]],
        rate: float,
        loss_of: Callable[[Sequence[Example]], torch.Tensor],
    ) -> Iterator[float]:
        """Yields each epoch's mean loss."""
        lot = random.Random(0)
        weights = [each for each in self.parameters() if each.requires_grad]
        optimiser = torch.optim.AdamW(weights, rate, fused=True)
        steps = sum(len(examples) // BATCH + 1 for examples in epochs)
        schedule = get_linear_schedule_with_warmup(optimiser, steps // 20, steps)
        for examples in epochs:
            losses = []
            for batch in self.batches(examples, lot):
                loss = loss_of(batch)
                loss.backward()
                torch.nn.utils.clip_grad_norm_(weights, 1)
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
                losses.append(loss.item())
            yield float(np.mean(losses))

    def arrays(self, kept: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """What `folkgraph.models.heads` stores: the head, the units kept, and each weight's change."""
        narrow(published := self._published(), kept)
        arrays = kept | {
            "layers": np.array(self.encoder.config.num_hidden_layers),
            "output_weight": self.head.weight.detach().numpy(),
            "token_weight": self.pointer.weight.detach().numpy()[0],
            "output_bias": self.head.bias.detach().numpy(),
        }
        for name, weight in self.encoder.named_parameters():
            if weight.requires_grad:
                change = (weight - published.get_parameter(name)).detach().numpy()
                step = max(change.std() / 2, np.abs(change).max() / 127, 1e-12)  # coarse steps compress well
                arrays[f"change {name}"] = np.round(change / step).astype(np.int8)
                arrays[f"step {name}"] = np.float32(step)
        return arrays
