"""Tune the first layers of an encoder on a CPU, to give an answer for a text, and to point at a token."""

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


class Example(NamedTuple):
    text: str
    answer: int = 0
    place: int | None = None  # of a character of the token to point at
    aim: np.ndarray | None = None  # what another model makes of the text


class WordChanges(torch.nn.Module):
    """A few numbers for each word, which move its vector. They hold what a narrow layer has no room for."""

    def __init__(self, words: int, width: int, rank: int = 16) -> None:
        super().__init__()
        self.up = torch.nn.Parameter(torch.zeros(words, rank))
        self.down = torch.nn.Parameter(0.15 * torch.randn(rank, width))

    def added(self, _: torch.nn.Module, ids: tuple[torch.Tensor], vectors: torch.Tensor) -> torch.Tensor:
        return vectors + (self.up[ids] @ self.down).to(vectors.dtype)

    def arrays(self) -> dict[str, np.ndarray]:
        up, step = _in_steps(self.up.detach().numpy())
        name = "embeddings.word_embeddings"
        return {f"{name}.up": up, f"{name}.down": step * self.down.detach().numpy()}


class Tuned(torch.nn.Module):
    """An encoder with a linear head on its mean state."""

    def __init__(self, folder: Path, layers: int, answers: int, batch_size: int = 32) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer, self._batch_size = AutoTokenizer.from_pretrained(folder), batch_size
        # No dropout: a CPU is slow to draw its random numbers.
        options = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0, "add_pooling_layer": False}
        self._published = partial(AutoModel.from_pretrained, folder, num_hidden_layers=layers, **options)
        self.encoder = self._published()
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, answers)
        self.is_in_bf16 = runtime.dtype("cpu") == torch.bfloat16
        self.words: WordChanges | None = None
        self.kept: dict[str, np.ndarray] = {}  # the units of each part, once it is narrowed

    def change_words(self) -> None:
        embeddings = self.encoder.embeddings.word_embeddings
        self.words = WordChanges(*embeddings.weight.shape)
        embeddings.register_forward_hook(self.words.added)

    def inputs(self, batch: Sequence[Example]) -> BatchEncoding:
        return self.tokenizer([each.text for each in batch], padding=True, return_tensors="pt")

    def states(self, inputs: BatchEncoding) -> tuple[torch.Tensor, torch.Tensor]:
        """Those of the tokens, and each text's mean."""
        with torch.autocast("cpu", enabled=self.is_in_bf16):
            states = self.encoder(**inputs).last_hidden_state.float()
        is_token = inputs["attention_mask"][..., None]
        return states, (states * is_token).sum(dim=1) / is_token.sum(dim=1)

    def forward(self, inputs: BatchEncoding) -> tuple[torch.Tensor, ...]:
        """The logits of each kind of answer, and last the states that they come from."""
        _, mean = self.states(inputs)
        return self.head(mean), mean

    def batches(self, examples: Sequence[Example], lot: random.Random) -> list[list[Example]]:
        """Texts of about one length go together, so that little is padding."""
        lengths = [
            len(ids) + lot.random() for ids in self.tokenizer([each.text for each in examples]).input_ids
        ]
        ordered, size = [examples[at] for at in np.argsort(lengths)], self._batch_size
        batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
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
        steps = sum(len(examples) // self._batch_size + 1 for examples in epochs)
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

    def changes(self) -> dict[str, np.ndarray]:
        """What `folkgraph.models.backends.tuned_weights` needs to make this encoder of the published one."""
        narrow(published := self._published(), self.kept)
        arrays = self.kept | {"layers": np.array(self.encoder.config.num_hidden_layers)}
        for name, weight in self.encoder.named_parameters():
            if weight.requires_grad:
                change = (weight - published.get_parameter(name)).detach().numpy()
                arrays[f"change {name}"], arrays[f"step {name}"] = _in_steps(change)
        return arrays | (self.words.arrays() if self.words else {})

    def arrays(self) -> dict[str, np.ndarray]:
        """What `folkgraph.models.heads` stores."""
        head = {f"output_{name}": each.detach().numpy() for name, each in self.head.named_parameters()}
        return self.changes() | head


class Pointing(Tuned):
    def __init__(self, folder: Path, layers: int, answers: int) -> None:
        super().__init__(folder, layers, answers)
        self.pointer = torch.nn.Linear(self.encoder.config.hidden_size, 1, bias=False)

    def forward(self, inputs: BatchEncoding) -> tuple[torch.Tensor, ...]:
        """The logits of the answers, those of the tokens, and the tokens' states."""
        states, mean = self.states(inputs)
        is_token = inputs["attention_mask"].bool()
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

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | {"token_weight": self.pointer.weight.detach().numpy()[0]}


def _in_steps(change: np.ndarray) -> tuple[np.ndarray, np.float32]:
    step = max(change.std() / 8, np.abs(change).max() / 127, 1e-12)  # coarser ones cost answers
    return np.round(change / step).astype(np.int8), np.float32(step)
