"""Masked-LM training against transformers' stock `Trainer`, at the same batch size, precision and data.

It needs only torch, transformers and accelerate. Alone: `python -m benchmarks.mlm CORPUS [MODEL]`.
"""

import multiprocessing
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import torch
from transformers import DataCollatorForLanguageModeling, PrinterCallback, Trainer, TrainingArguments

from benchmarks.harness import Comparison, timed
from folkgraph.schema.progress import silent
from folkgraph.training.data.corpus_file import Corpus, read_corpus
from folkgraph.training.runs.loop import Loop, start_accelerator
from folkgraph.training.runs.pretrained import MASKED_LM, Pretrained, load
from folkgraph.training.runs.recipe import MLM, Machine, Recipe
from folkgraph.training.runs.run_folder import RunFolder
from folkgraph.training.tasks.mlm import MaskedLanguageModelling

HELD_OUT = 640
#: Neither side writes a checkpoint.
MACHINE = Machine(checkpoint_seconds=float("inf"))


def stock(pretrained: Pretrained, texts: list[str], recipe: Recipe, folder: str) -> None:
    arguments = TrainingArguments(
        folder,
        per_device_train_batch_size=recipe.batch_size,
        learning_rate=recipe.learning_rate,
        num_train_epochs=recipe.epochs,
        bf16=pretrained.precision == torch.bfloat16,
        use_cpu=pretrained.model.device.type == "cpu",
        save_strategy="no",
        disable_tqdm=True,
    )
    examples = [{"input_ids": ids} for ids in pretrained.encode(texts)]
    trainer = Trainer(
        pretrained.model, arguments, DataCollatorForLanguageModeling(pretrained.tokenizer), examples
    )
    trainer.remove_callback(PrinterCallback)
    trainer.train()


def ours(pretrained: Pretrained, texts: list[str], recipe: Recipe, folder: str) -> None:
    corpus = Corpus([{"text": text, "split": "train"} for text in texts], {})
    objective = MaskedLanguageModelling(pretrained, corpus, recipe)
    loop = Loop(objective, recipe, start_accelerator(pretrained.model.device.type))
    loop.run(RunFolder(Path(folder), {}), MACHINE, silent)


def validation_loss(pretrained: Pretrained, texts: list[str]) -> float:
    """By the stock recipe's own masking and loss, with the same blanks for every model."""
    torch.manual_seed(1)
    collate = DataCollatorForLanguageModeling(pretrained.tokenizer)
    examples = [{"input_ids": ids} for ids in sorted(pretrained.encode(texts), key=len)]
    total = blanks = 0.0
    with pretrained.predicting():
        for start in range(0, len(examples), 64):
            batch = collate(examples[start : start + 64]).to(pretrained.model.device)
            count = int((batch["labels"] != -100).sum())
            total, blanks = total + count * pretrained.model(**batch).loss.item(), blanks + count
    return total / blanks


def measure(side: str, texts: list[str], held_out: list[str], recipe: Recipe) -> tuple[float, float]:
    """The seconds of training, and the validation loss after it."""
    pretrained = load(recipe.model, MASKED_LM, MACHINE)
    with tempfile.TemporaryDirectory() as folder:
        seconds, _ = timed(lambda: {"stock": stock, "ours": ours}[side](pretrained, texts, recipe, folder))
    return seconds, validation_loss(pretrained, held_out)


def compare(corpus: Path, recipe: Recipe, sentences: int | None = None) -> Comparison:
    texts = sorted({row["text"] for row in read_corpus(corpus).rows})
    random.Random(0).shuffle(texts)
    apart = min(HELD_OUT, len(texts) // 5)
    held_out, texts = texts[:apart], texts[apart:][:sentences]
    # A process for each, since both accelerate and the allocator keep state.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        (seconds, loss), (stock_seconds, stock_loss) = (
            pool.submit(measure, side, texts, held_out, recipe).result() for side in ("ours", "stock")
        )
    return Comparison(
        f"Train {Path(recipe.model).name} on {recipe.epochs} × {len(texts):,} sentences, in batches of 32",
        "transformers' Trainer",
        seconds,
        stock_seconds,
        goal=6 if torch.cuda.is_available() else 2,
        check=f"validation loss {loss:.3f} against {stock_loss:.3f}, on {len(held_out)} sentences",
    )


def run(data: Path, scale: float) -> list[Comparison]:
    corpus = data / "stereokg" / "stereoKG_linearised.txt"
    return [compare(corpus, replace(MLM, epochs=1), max(64, int(1600 * scale)))]


if __name__ == "__main__":
    comparison = compare(Path(sys.argv[1]), replace(MLM, model=next(iter(sys.argv[2:]), MLM.model)))
    print(f"{comparison.ratio:.2f}×: {comparison}")
