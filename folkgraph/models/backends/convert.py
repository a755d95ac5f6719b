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

from folkgraph.models.backends.int8 import WEIGHTS, Int8
from folkgraph.models.backends.int8_encoder import encoder_program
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
    if not _write_faithful_copy(original, folder, out):
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()


def _write_faithful_copy(original: PyTorch, folder: Path, out: Path) -> bool:
    model: Any = (
        getattr(original.model[0], "auto_model", None) if original.task == "embed" else original.model
    )
    architecture = model and model.config.model_type
    known = ("t5",) if original.task == "judge" else _HEADS
    if architecture not in known or not hasattr(original.tokenizer, "backend_tokenizer"):
        return False

    probes: list[Text] = [*_PROBES, _PROBES[:2]] if original.task == "classify" else [*_PROBES]
    expected = np.concatenate([original.forward([probe]) for probe in probes])
    if original.task == "judge":
        _write_t5(original, folder, out)
    out.mkdir(exist_ok=True)
    np.savez(out / "head.npz", **_head(model, original.task), **original.head)
    tokenizer = original.tokenizer.backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(original.max_tokens)
    tokenizer.save(str(out / "tokenizer.json"))
    for first_token in {"embed": (False, True), "classify": (True,)}.get(original.task, (False,)):
        if original.task != "judge":
            (out / WEIGHTS).write_bytes(encoder_program(model.base_model, first_token))
        copy = Int8(out, original.task)
        if _agree(np.concatenate([copy.forward([probe]) for probe in probes]), expected, original.task):
            return True
    return False


def _write_t5(original: PyTorch, folder: Path, out: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):  # type: ignore[misc]
        def load_model(self, *args: Any, **options: Any) -> Any:
            return original.model

    _isolate_verdicts(original.model, original.verdict_ids())
    Converter(str(folder)).convert(str(out), quantization="int8")


def _head(model: Any, task: Task) -> dict[str, Any]:
    architecture = model.config.model_type
    head = {"relu": architecture == "distilbert"}
    if task == "classify":
        for layer, path in zip(("hidden", "output"), _HEADS[architecture], strict=True):
            for name, values in model.get_submodule(path).named_parameters():
                head[f"{layer}_{name}"] = values.detach().numpy()
    return head


@torch.no_grad()
def _isolate_verdicts(model: Any, ids: list[int]) -> None:
    """Make T5's output layer compute only the difference of the two verdicts' logits.

    Each logit is a sum of large terms that nearly cancel, and rounding those to int8 is most of the error.
    So the difference of the weights moves into the normalisation before the layer, which stays in fp32.
    """
    unacceptable, acceptable = model.lm_head.weight[ids]
    model.decoder.final_layer_norm.weight *= acceptable - unacceptable
    model.lm_head.weight = torch.nn.Parameter(torch.full_like(model.lm_head.weight, -0.5))
    model.lm_head.weight[ids[1]] = 0.5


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
