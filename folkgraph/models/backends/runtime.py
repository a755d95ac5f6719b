"""Where and how models run: device, precision and batches. Importing this module does not import torch."""

import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from folkgraph.schema.errors import FolkgraphError

if TYPE_CHECKING:
    import torch


def device(choice: str = "auto") -> Literal["cpu", "cuda"]:
    """The device for a value of `models.device`."""
    if choice == "cpu":
        return "cpu"
    # Importing torch costs seconds, so that waits until the driver has reported a GPU.
    if "torch" in sys.modules or _driver_has_gpu():
        import torch

        if torch.cuda.is_available():
            return "cuda"
    if choice == "cuda":
        raise FolkgraphError("`models.device` is 'cuda', but PyTorch finds no CUDA GPU")
    return "cpu"


def _driver_has_gpu() -> bool:
    import ctranslate2

    return bool(ctranslate2.get_cuda_device_count())


def dtype(device: str, precision: str = "auto") -> "torch.dtype":
    """bf16 where the hardware has instructions for it. Emulated, it is a hundred times slower than fp32."""
    import torch

    if precision == "fp32":
        return torch.float32
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def threads() -> int:
    """The cores that this process may use, or fewer if OMP_NUM_THREADS says so."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores, int(asked) or cores) if asked.isdigit() else cores


def quiet() -> None:
    """Keep transformers' notices and progress bars off the terminal. Call it before loading a model."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    warnings.filterwarnings("ignore", module=r"(torch|transformers|sentence_transformers)(\.|$)")


def batches(lengths: Sequence[int], tokens: int, *, filled: bool = False) -> Iterator[list[int]]:
    """Indices of texts, in batches of about `tokens` tokens that each hold one length.

    Nothing is padded, so no work is wasted and no text's result depends on the length of another.

    >>> list(batches([3, 2, 3, 3], tokens=6))
    [[1], [0, 2], [3]]

    Floating-point libraries choose the order of their sums by the shape of a matrix. `filled` repeats a
    short batch's last text, so that a text meets the same shape whatever comes with it.

    >>> list(batches([3, 2, 3, 3], tokens=6, filled=True))
    [[1, 1, 1], [0, 2], [3, 3]]
    """
    by_length = defaultdict(list)
    for index, length in enumerate(lengths):
        by_length[length].append(index)
    for length, indices in sorted(by_length.items()):
        rows = max(1, tokens // max(1, length))
        for start in range(0, len(indices), rows):
            batch = indices[start : start + rows]
            yield batch + batch[-1:] * (rows - len(batch)) if filled else batch
