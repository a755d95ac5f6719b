"""Memory during training: keeping it between steps, and running out of it."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from folkgraph.schema.errors import FolkgraphError

# The parameters of glibc's mallopt, and their defaults.
_TRIM_THRESHOLD, _MMAP_MAX = -1, -4
_DEFAULTS = {_TRIM_THRESHOLD: 128 * 1024, _MMAP_MAX: 65536}


@contextmanager
def reusing_memory() -> Iterator[None]:
    """Have the allocator keep what one step frees for the next.

    glibc hands every large block back to the kernel, which zeroes it page by page when it is asked for
    again. A step frees all its gradients, so on a CPU that costs as much as the backward pass itself.
    """
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_TRIM_THRESHOLD, -1)
    libc.mallopt(_MMAP_MAX, 0)
    try:
        yield
    finally:
        for parameter, default in _DEFAULTS.items():
            libc.mallopt(parameter, default)
        libc.malloc_trim(0)


@contextmanager
def explaining_exhaustion(advice: str) -> Iterator[None]:
    """Turn a failure to allocate, on any device, into an error that says what to do."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # torch's CPU allocator raises a plain RuntimeError.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "allocate memory" in str(error):
            raise FolkgraphError(f"out of memory: {advice}") from None
        raise
