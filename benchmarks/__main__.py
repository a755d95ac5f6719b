"""Run each benchmark in a process of its own, and print its ratios and peak memory."""

import multiprocessing
import os
import pkgutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.harness import measure
from benchmarks.memory import PeakMemory

FOLDER = Path(__file__).parent
ROWS = [
    module.name
    for module in pkgutil.iter_modules([str(FOLDER)])
    if not module.ispkg and "\ndef run(" in (FOLDER / f"{module.name}.py").read_text(encoding="utf-8")
]


def instruction_sets() -> str:
    from numpy._core._multiarray_umath import __cpu_features__ as features

    telling = ("AVX2", "AVX512F", "AVX512VNNI", "AVX512BF16", "NEON", "SVE")
    return " ".join(name for name in telling if features.get(name))


def main(
    data: Annotated[Path, typer.Argument(help="The data folder; docs/benchmarks.md lists what it holds.")],
    only: Annotated[list[str] | None, typer.Option(help=f"Rows to run: {', '.join(ROWS)}.")] = None,
    scale: Annotated[float, typer.Option(help="The share of the full size to run at.")] = 1.0,
) -> None:
    print(f"{os.cpu_count()} cores, {instruction_sets()}")
    for row in only or ROWS:
        with PeakMemory() as memory, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            comparisons = process.submit(measure, row, data.resolve(), scale).result()
        print(f"\n{row}: peak memory {memory.gigabytes:.2f} GB, baselines included")
        for each in comparisons:
            verdict = "met" if each.ratio >= (each.goal or 0) else "MISSED"
            goal = f" (goal {each.goal:g}×, {verdict})" if each.goal else ""
            print(f"  {each.work}: {each.ratio:.2f}×{goal}")
            print(f"    folkgraph {each.seconds:.3g} s; {each.baseline} {each.baseline_seconds:.3g} s")
            print(f"    {each.check}", flush=True)


if __name__ == "__main__":
    typer.run(main)
