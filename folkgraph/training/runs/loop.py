"""The training loop that masked language models, classifiers and verbalizers share.

A step's examples and random numbers follow from the seed and the step's number alone. So a checkpoint needs
no generator's state, and on a CPU a resumed run ends with the very weights of an unbroken one. Some of a
GPU's kernels add in no fixed order, so there even two unbroken runs differ by rounding.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import DistributedDataParallelKwargs, broadcast_object_list

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress
from folkgraph.training.runs.batches import epoch_batches
from folkgraph.training.runs.memory import reusing_memory
from folkgraph.training.runs.objective import Objective
from folkgraph.training.runs.recipe import Machine, Recipe
from folkgraph.training.runs.run_folder import Record, RunFolder

WARM_UP = 0.06  # the share of steps, as in RoBERTa's fine-tuning
# StereoKG section 5.1: stop after this many checks in a row without a gain of DELTA.
PATIENCE, DELTA = 3, 0.01


def rate_factor(step: int, steps: int) -> float:
    """The share of the peak learning rate at a step: a linear rise, then a linear fall.

    >>> [round(rate_factor(step, 50), 2) for step in (0, 2, 26, 49)]
    [0.33, 1.0, 0.5, 0.02]
    """
    rising = math.ceil(WARM_UP * steps)
    return min((step + 1) / rising, (steps - step) / (steps - rising + 1))


def out_of_patience(scores: list[float]) -> bool:
    """Whether early stopping ends a run whose epochs had these validation scores.

    >>> out_of_patience([0.70, 0.705, 0.69, 0.708]), out_of_patience([0.70, 0.705, 0.69, 0.72])
    (True, False)
    """
    best, waited = -math.inf, 0
    for score in scores:
        best, waited = (score, 0) if score > best + DELTA else (best, waited + 1)
    return waited >= PATIENCE


def start_accelerator(device: str) -> Accelerator:
    """Join the other processes of `accelerate launch`, if there are any."""
    # A model may have parts that its loss never reaches, such as BERT's pooler.
    unused = DistributedDataParallelKwargs(find_unused_parameters=True)
    return Accelerator(cpu=device == "cpu", mixed_precision="no", kwargs_handlers=[unused])


def from_main(accelerator: Accelerator, work: Callable[[], Any]) -> Any:
    """Do something once and give every process the answer, so that machines need share no disk."""
    return broadcast_object_list([work() if accelerator.is_main_process else None])[0]


@dataclass
class Position:
    """How far a run has come."""

    step: int = 0
    losses: list[float] = field(default_factory=list)  # of this epoch's steps
    history: list[dict[str, float]] = field(default_factory=list)  # an entry for each epoch
    best: dict[str, torch.Tensor] | None = None  # the weights that early stopping would return to


class Loop:
    def __init__(self, objective: Objective, recipe: Recipe, accelerator: Accelerator) -> None:
        self.objective, self.recipe, self.accelerator = objective, recipe, accelerator
        self.replica = accelerator.prepare_model(objective)
        self.optimizer = torch.optim.AdamW(objective.parameters(), weight_decay=0.0, fused=True)
        self.position = Position()
        self.epoch_steps = math.ceil(len(objective.examples) / recipe.batch_size)

    def run(self, folder: RunFolder, machine: Machine, progress: Progress) -> list[dict[str, float]]:
        """Train from the folder's checkpoint, if it has one, to the end; return each epoch's figures."""
        if self._restore(from_main(self.accelerator, folder.load)):
            progress(f"Resuming after step {self.position.step}", 0, 0)
        position, saved = self.position, time.monotonic()
        lengths = [len(example["input_ids"]) for example in self.objective.examples]
        with reusing_memory():
            while (epoch := len(position.history)) < self.recipe.epochs and not self._stops_early():
                batches = epoch_batches(lengths, self.recipe.batch_size, self.recipe.seed, epoch)
                stage = self._stage()
                for batch in batches[len(position.losses) :]:
                    progress(stage, len(position.losses), len(batches))
                    self._step(batch)
                    if time.monotonic() - saved >= machine.checkpoint_seconds:
                        self._checkpoint(folder, progress)
                        saved = time.monotonic()
                progress(stage, len(batches), len(batches))
                self._end_epoch()
        if position.best:
            self.objective.load_state_dict(position.best)
        return position.history

    def _step(self, batch: list[int]) -> None:
        rank, processes = self.accelerator.process_index, self.accelerator.num_processes
        torch.manual_seed(int(digest(self.recipe.seed, self.position.step, rank), 16))
        # Every process must take part, even in a last batch that is too small to go round.
        examples = [self.objective.examples[index] for index in batch[rank::processes] or batch[:1]]
        with self.objective.pretrained.autocast():
            loss = self.replica.train()(self.objective.collate(examples))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.objective.parameters(), 1.0)
        factor = rate_factor(self.position.step, self.recipe.epochs * self.epoch_steps)
        self.optimizer.param_groups[0]["lr"] = self.recipe.learning_rate * factor
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.position.step += 1
        self.position.losses.append(self.accelerator.reduce(loss.detach(), "mean").item())
        if not math.isfinite(self.position.losses[-1]):
            raise FolkgraphError(f"the loss diverged at step {self.position.step}; lower the learning rate")

    def _end_epoch(self) -> None:
        position = self.position
        figures = {"loss": fmean(position.losses)}
        figures |= from_main(self.accelerator, self.objective.validate)
        watched = self.objective.watched
        if watched and all(figures[watched] > earlier[watched] for earlier in position.history):
            weights = self.objective.state_dict()
            position.best = {name: tensor.to("cpu", copy=True) for name, tensor in weights.items()}
        position.losses.clear()
        position.history.append(figures)

    def _stops_early(self) -> bool:
        watched = self.objective.watched
        return watched is not None and out_of_patience([epoch[watched] for epoch in self.position.history])

    def _stage(self) -> str:
        history = self.position.history
        stage = f"Epoch {len(history) + 1} of {self.recipe.epochs}"
        if not history:
            return stage
        figures = ", ".join(f"{name.replace('_', ' ')} {value:.3f}" for name, value in history[-1].items())
        return f"{stage} (the last: {figures})"

    def _checkpoint(self, folder: RunFolder, progress: Progress) -> None:
        if self.accelerator.is_main_process:
            weights, optimizer = self.objective.state_dict(), self.optimizer.state_dict()
            folder.save({"weights": weights, "optimizer": optimizer, "position": vars(self.position)})
            recent = fmean(self.position.losses[-100:])
            progress(f"Checkpoint at step {self.position.step}: loss {recent:.3f}", 0, 0)

    def _restore(self, state: Record | None) -> bool:
        if state:
            self.objective.load_state_dict(state["weights"])
            self.optimizer.load_state_dict(state["optimizer"])
            self.position = Position(**state["position"])
        return state is not None
