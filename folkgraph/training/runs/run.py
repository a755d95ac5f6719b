"""A whole run: from a recipe to a standard model folder with its card."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

import torch

from folkgraph.models.backends import runtime
from folkgraph.models.download.weights import revision
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.training.runs.card import model_card
from folkgraph.training.runs.loop import Loop, from_main, start_accelerator
from folkgraph.training.runs.memory import explaining_exhaustion
from folkgraph.training.runs.objective import Objective
from folkgraph.training.runs.recipe import Machine, Recipe
from folkgraph.training.runs.run_folder import Record, RunFolder, read_record


def train(
    task: str,
    make_objective: Callable[[], Objective],
    recipe: Recipe,
    data: Record,
    output: Path,
    machine: Machine,
    progress: Progress,
    files: Mapping[str, str] = {},
    keep_model: bool = True,
) -> Record:
    """Start, resume or recall the run in `output`, and return its result.

    `data` describes what is trained on, with a hash as its `content`.
    `files` are texts to keep with the model.
    """
    accelerator = start_accelerator(runtime.device(machine.device))
    shown = progress if accelerator.is_main_process else silent
    if earlier := read_record(Path(recipe.model)).get("data"):
        data = data | {"base_model_data": earlier, "content": digest(data["content"], earlier["content"])}
    folder = RunFolder(output, {"task": task, "recipe": asdict(recipe), "data": data})
    with ExitStack() as stack:
        stack.enter_context(explaining_exhaustion("lower the batch size or the maximum length"))
        if accelerator.is_main_process:
            stack.enter_context(folder.held())
        if finished := from_main(accelerator, folder.result):
            shown(f"Already trained: {output.name}", 0, 0)
            return dict(finished)

        torch.manual_seed(recipe.seed)  # for a head that starts at random
        objective = make_objective()
        device = torch.cuda.get_device_name() if objective.model.device.type == "cuda" else "CPU"
        precision = str(objective.pretrained.precision).removeprefix("torch.")
        hardware = f"{accelerator.num_processes} × {device}, {precision}"
        shown(f"Training on {hardware}", 0, 0)
        history = Loop(objective, recipe, accelerator).run(folder, machine, shown)

        def finish() -> Record:
            result = objective.conclude() | {"epochs": history, "hardware": hardware}
            result["base_revision"] = revision(recipe.model)

            def write(draft: Path) -> None:
                if keep_model:
                    objective.model.save_pretrained(draft)
                    objective.pretrained.tokenizer.save_pretrained(draft)
                for name, text in {**files, "README.md": model_card(folder.run, result)}.items():
                    (draft / name).write_text(text, encoding="utf-8")

            folder.finish(write, result)
            return result

        return dict(from_main(accelerator, finish))


def labelled_as(label: str, progress: Progress) -> Progress:
    """Tell the stages of one run from those of the others that a command makes."""
    return lambda stage, done, total: progress(f"{label}: {stage}", done, total)
