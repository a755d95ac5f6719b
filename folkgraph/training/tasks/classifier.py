"""Fine-tuning for hate-speech detection, scored as in StereoKG's table 5."""

from collections.abc import Sequence
from dataclasses import replace
from math import sqrt
from operator import eq
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import torch

from folkgraph.models.backends.runtime import batches
from folkgraph.schema.progress import Progress, silent
from folkgraph.training.data.labelled import Labelled, Text
from folkgraph.training.runs.objective import TOKENS, Batch, Example, Objective
from folkgraph.training.runs.pretrained import CLASSIFIER, load
from folkgraph.training.runs.recipe import Machine, Recipe
from folkgraph.training.runs.run import labelled_as, train
from folkgraph.training.runs.run_folder import Record


def macro_f1(truth: Sequence[str], guesses: Sequence[str]) -> float:
    """The mean F1 of the classes that occur among the labels or the guesses.

    >>> round(macro_f1(["hate", "hate", "fine", "fine"], ["hate", "fine", "fine", "fine"]), 3)
    0.733
    """
    hits = [label for label, guess in zip(truth, guesses, strict=True) if label == guess]
    classes = sorted({*truth, *guesses})
    return fmean(2 * hits.count(each) / (truth.count(each) + guesses.count(each)) for each in classes)


class Classification(Objective):
    watched = "validation_f1"

    def __init__(self, data: Labelled, recipe: Recipe, machine: Machine, progress: Progress) -> None:
        self.data, self.max_length = data, recipe.max_length
        numbers = {label: number for number, label in enumerate(data.classes)}
        pretrained = load(
            recipe.model,
            CLASSIFIER,
            machine,
            progress,
            id2label=dict(enumerate(data.classes)),
            label2id=numbers,
            problem_type="single_label_classification",
            ignore_mismatched_sizes=True,  # a head for other classes is replaced
        )
        encoded = pretrained.encode([row.text for row in data.train], recipe.max_length)
        examples = [
            {"input_ids": ids, "label": numbers[row.label]}
            for ids, row in zip(encoded, data.train, strict=True)
        ]
        super().__init__(pretrained, examples)

    def collate(self, examples: Sequence[Example]) -> Batch:
        labels = torch.tensor([example["label"] for example in examples], device=self.model.device)
        return self.pretrained.inputs([example["input_ids"] for example in examples]) | {"labels": labels}

    def validate(self) -> dict[str, float]:
        return {"validation_f1": macro_f1(*self._predictions(self.data.validation))}

    def conclude(self) -> dict[str, Any]:
        parts = {"complete": self.data.test, "stereotype": self.data.stereotype}
        said = {name: self._predictions(rows) for name, rows in parts.items()}
        scores = {name: macro_f1(*pair) if parts[name] else None for name, pair in said.items()}
        accuracy = {name: fmean(map(eq, *pair)) for name, pair in said.items() if parts[name]}
        return scores | {"accuracy": accuracy}

    def _predictions(self, rows: list[Text]) -> tuple[list[str], list[str]]:
        """The labels, and the model's guesses."""
        encoded = self.pretrained.encode([row.text for row in rows], self.max_length)
        truth: list[str] = []
        guesses: list[str] = []
        with self.pretrained.predicting():
            for batch in batches(list(map(len, encoded)), TOKENS):
                logits = self.model(**self.pretrained.inputs([encoded[index] for index in batch])).logits
                truth += [rows[index].label for index in batch]
                guesses += [self.data.classes[number] for number in logits.argmax(dim=1).tolist()]
        return truth, guesses


def train_classifiers(
    data: Labelled, recipe: Recipe, seeds: int, output: Path, machine: Machine, progress: Progress = silent
) -> Record:
    """Train once for each seed, and average the scores.

    `output` is the first seed's model. The others leave only their scores, in folders within it.
    """

    def run(seed: int) -> Record:
        seeded, first = replace(recipe, seed=seed), seed == recipe.seed
        return train(
            "classifier",
            lambda: Classification(data, seeded, machine, progress),
            seeded,
            data.description(),
            output if first else output / f"seed-{seed}",
            machine,
            labelled_as(f"Seed {seed}", progress),
            keep_model=first,
        )

    runs = [run(recipe.seed + offset) for offset in range(seeds)]
    return {
        "complete": _summary("complete", len(data.test), runs),
        "stereotype": _summary("stereotype", len(data.stereotype), runs),
        "dropped": data.dropped,
    }


def _summary(part: str, rows: int, runs: list[Record]) -> Record:
    scores = [run[part] for run in runs]
    accuracies = [run.get("accuracy", {}).get(part) for run in runs]  # a run of version 0.1 has none
    f1, accuracy = _mean_and_error(scores), _mean_and_error(accuracies)
    summary = {"rows": rows, "macro_f1": f1[0], "standard_error": f1[1], "seeds": scores}
    return summary | {
        "accuracy": accuracy[0],
        "accuracy_standard_error": accuracy[1],
        "accuracies": accuracies,
    }


def _mean_and_error(scores: list[Any]) -> tuple[float | None, float | None]:
    if None in scores:
        return None, None
    return fmean(scores), stdev(scores) / sqrt(len(scores)) if len(scores) > 1 else None
