"""Makes the int8 copy of a checkpoint that `int8.py` runs. As a program, it takes IN TASK OUT [TUNING].

A copy is kept only if it answers as the original does. So a checkpoint with an unusual layer, pooling or
prompt, or one that int8 harms, needs no list of exceptions: it leaves OUT empty and runs in PyTorch.
"""

import shutil
import sys
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch

from folkgraph.models.backends.calibration import centre
from folkgraph.models.backends.int8 import WEIGHTS, Int8
from folkgraph.models.backends.int8_encoder import encoder_program
from folkgraph.models.backends.int8_layers import values
from folkgraph.models.backends.int8_t5 import t5_program
from folkgraph.models.backends.interface import Task, Text, softmax
from folkgraph.models.backends.pytorch import PyTorch
from folkgraph.models.errors import UnusableError
from folkgraph.schema.settings.models import ModelSettings

#: By architecture, the two linear layers that turn the first token's state into logits.
_ROBERTA_HEAD = ("classifier.dense", "classifier.out_proj")
_HEADS = {
    "bert": ("bert.pooler.dense", "classifier"),
    "distilbert": ("pre_classifier", "classifier"),
    "roberta": _ROBERTA_HEAD,
    "xlm-roberta": _ROBERTA_HEAD,
}

_PROBES = (
    "Sailors love the sea.",
    "Nobody here can stand the dreadful coffee that THEY serve at 9 o'clock!",
    "the sleeps cat of",
)


def convert(folder: Path, task: Task, out: Path, tuning: Path | None = None) -> None:
    original = PyTorch(folder, task, ModelSettings(device="cpu", precision="fp32"), tuning)
    if not _write_faithful_copy(original, out):
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()


def _write_faithful_copy(original: PyTorch, out: Path) -> bool:
    model: Any = (
        getattr(original.model[0], "auto_model", None) if original.task == "embed" else original.model
    )
    architecture = model and model.config.model_type
    known = ("t5",) if original.task == "judge" else _HEADS
    if architecture not in known or not hasattr(original.tokenizer, "backend_tokenizer"):
        return False
    if architecture == "t5" and model.config.feed_forward_proj != "relu":
        return False

    probes: list[Text] = [*_PROBES, _PROBES[:2]] if original.task == "classify" else [*_PROBES]
    expected = np.concatenate([original.forward([probe]) for probe in probes])
    out.mkdir(exist_ok=True)
    np.savez(out / "head.npz", **_head(original, model), **original.head)
    tokenizer = original.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(original.max_tokens)
    tokenizer.save(str(out / "tokenizer.json"))

    def read(text: str) -> None:
        original.forward([(text, text) if original.task == "classify" else text])

    sizes = {} if architecture == "t5" else centre(model.base_model, original.tokenizer, read)
    for first_token in {"embed": (False, True), "classify": (True,)}.get(original.task, (False,)):
        program = (
            t5_program(model)
            if architecture == "t5"
            else encoder_program(model.base_model, sizes, first_token)
        )
        (out / WEIGHTS).write_bytes(program)
        copy = Int8(out, original.task)
        if _agree(np.concatenate([copy.forward([probe]) for probe in probes]), expected, original.task):
            return True
    return False


def _head(original: PyTorch, model: Any) -> dict[str, Any]:
    architecture = model.config.model_type
    head = {"relu": architecture == "distilbert"}
    if original.task == "judge":
        scale = model.config.d_model**-0.5 if model.config.scale_decoder_outputs else 1
        verdicts = values(model.lm_head.weight[original.verdict_ids()] * scale)
        head |= {"output_weight": verdicts, "output_bias": np.float32(0)}
    if original.task == "classify":
        for layer, path in zip(("hidden", "output"), _HEADS[architecture], strict=True):
            for name, weights in model.get_submodule(path).named_parameters():
                head[f"{layer}_{name}"] = values(weights)
    return head


def _agree(found: Any, expected: Any, task: Task) -> bool:
    if found.shape != expected.shape:
        return False
    if task == "tuned":  # what it points at in a probe is chance
        found, expected = found[:, 1:], expected[:, 1:]
    if task in ("classify", "judge"):
        return bool(np.abs(softmax(found) - softmax(expected)).max() < 0.15)
    return bool(torch.cosine_similarity(torch.from_numpy(found), torch.from_numpy(expected)).min() > 0.98)


if __name__ == "__main__":
    try:
        convert(Path(sys.argv[1]), cast(Task, sys.argv[2]), *map(Path, sys.argv[3:]))
    except UnusableError as error:
        sys.exit(str(error))
