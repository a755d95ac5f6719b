"""What every benchmark shares: timing, and the record of one comparison."""

import importlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Comparison:
    """The same amount of work, done by folkgraph and by a baseline."""

    work: str  # with its size: "Scan 958,000 posts"
    baseline: str
    seconds: float  # folkgraph's
    baseline_seconds: float
    goal: float | None  # the ratio aimed for
    check: str  # how the two answers compare, or the quality of each

    @property
    def ratio(self) -> float:
        return self.baseline_seconds / self.seconds


def measure(row: str, data: Path, scale: float) -> list[Comparison]:
    return importlib.import_module(f"benchmarks.{row}").run(data, scale)


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[float, T]:
    """The seconds of the fastest run, and the last result."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result
