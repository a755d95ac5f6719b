"""Fine-tuning T5 on WebNLG to word triples: StereoKG's appendix C."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sacrebleu.metrics.chrf import CHRF

from folkgraph.english.verbalize import verbalize
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.training.data.webnlg import Entry, read_webnlg
from folkgraph.training.runs.objective import IGNORED, Batch, Example, Objective
from folkgraph.training.runs.pretrained import SEQ2SEQ, Pretrained, load
from folkgraph.training.runs.recipe import Machine, Recipe
from folkgraph.training.runs.run import train
from folkgraph.training.runs.run_folder import Record
from folkgraph.training.tasks.wording import checked, generate, prompt


def chrf(sentences: Sequence[str], entries: Sequence[Entry]) -> float:
    """Character n-gram F-score from 0 to 100, each sentence against the best of its entry's texts."""
    most = max(len(entry.texts) for entry in entries)
    references = [[entry.texts[place % len(entry.texts)] for entry in entries] for place in range(most)]
    return float(CHRF().corpus_score(list(sentences), references).score)


class Verbalization(Objective):
    def __init__(self, pretrained: Pretrained, train: list[Entry], dev: list[Entry], recipe: Recipe) -> None:
        def examples(entries: list[Entry]) -> list[Example]:
            prompts = [prompt(entry.triple) for entry in entries for _ in entry.texts]
            texts = [text for entry in entries for text in entry.texts]
            encoded = (pretrained.encode(each, recipe.max_length) for each in (prompts, texts))
            return [{"input_ids": ids, "labels": labels} for ids, labels in zip(*encoded, strict=True)]

        super().__init__(pretrained, examples(train))
        self.dev, self.validation = dev, examples(dev)

    def collate(self, examples: Sequence[Example]) -> Batch:
        labels = self.pretrained.padded([example["labels"] for example in examples], IGNORED)
        return self.pretrained.inputs([example["input_ids"] for example in examples]) | {"labels": labels}

    def validate(self) -> dict[str, float]:
        return self.validation_loss(self.validation)

    def conclude(self) -> dict[str, Any]:
        triples = [entry.triple for entry in self.dev]

        def scores(sentences: list[str]) -> dict[str, Any]:
            rejected = checked(sentences, triples).rejected
            faithful = 1 - sum(rejected.values()) / len(triples)
            return {"chrf": chrf(sentences, self.dev), "faithful": faithful, "rejected": rejected}

        return {
            "triples": len(triples),
            "rules": scores(list(map(verbalize, triples))),
            "model": scores(generate(self.pretrained, triples)),
        }


def train_verbalizer(
    folder: Path, recipe: Recipe, output: Path, machine: Machine, progress: Progress = silent
) -> Record:
    entries, dev = read_webnlg(folder, "train"), read_webnlg(folder, "dev")
    return train(
        "verbalizer",
        lambda: Verbalization(load(recipe.model, SEQ2SEQ, machine, progress), entries, dev, recipe),
        recipe,
        {"folder": folder.resolve().name, "triples": len(entries), "content": digest(entries, dev)},
        output,
        machine,
        progress,
    )
