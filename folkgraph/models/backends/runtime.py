"""Where and how models run: device, precision and batches. Importing this module does not import torch."""

import ctypes
import os
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal

from folkgraph.schema.errors import FolkgraphError

if TYPE_CHECKING:
    import torch


def device(choice: str = "auto") -> Literal["cpu", "cuda"]:
    """The device for a value of `models.device`, which FOLKGRAPH_DEVICE overrides for one process."""
    source = "`models.device`"
    if forced := os.environ.get("FOLKGRAPH_DEVICE", "").strip().lower():
        choice, source = forced, "FOLKGRAPH_DEVICE"
    if choice not in ("auto", "cpu", "cuda"):
        raise FolkgraphError(f"{source} must be auto, cpu or cuda")
    if choice == "cpu":
        return "cpu"
    fault = _gpu_fault()
    if fault and choice == "cuda":
        raise FolkgraphError(f"{source} is 'cuda', but {fault}")
    return "cpu" if fault else "cuda"


def _gpu_fault() -> str | None:
    """Why no GPU can be used, or None if one can."""
    # Importing torch costs seconds, so that waits until the driver has reported a GPU.
    if "torch" not in sys.modules and not _driver_has_gpu():
        return "NVIDIA's driver finds no GPU"
    import torch

    if not torch.cuda.is_available():
        return "PyTorch finds no CUDA GPU"
    with warnings.catch_warnings(action="ignore"):  # torch says the same at length
        major, minor = torch.cuda.get_device_capability()
    if torch.version.hip or has_kernels(torch.cuda.get_arch_list(), major, minor):
        return None
    return f"this build of PyTorch has no kernels for the GPU (compute capability {major}.{minor})"


def has_kernels(built: Sequence[str], major: int, minor: int) -> bool:
    """Machine code (sm) runs on later GPUs of its own generation, and PTX (compute) on any later GPU.

    >>> [has_kernels(["sm_75", "sm_80", "compute_90"], *gpu) for gpu in [(7, 0), (7, 5), (8, 9), (12, 0)]]
    [False, True, True, True]
    """
    targets = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(built))
    return any(
        (int(first), int(second)) <= (major, minor) and (kind == "compute" or int(first) == major)
        for kind, first, second in targets
    )


@cache
def _driver_has_gpu() -> bool:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False
    return bool(driver.cuInit(0) == 0)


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
