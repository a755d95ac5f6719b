"""Run each benchmark in a process of its own, and print its ratios and peak memory."""

import multiprocessing
import os
import pkgutil
import sys
import traceback
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.harness import measure
from benchmarks.memory import PeakMemory
from folkgraph.schema.errors import unknown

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


def report(row: str, data: Path, scale: float) -> None:
    with PeakMemory() as memory, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        comparisons = process.submit(measure, row, data, scale).result()
    print(f"\n{row}: peak memory {memory.gigabytes:.2f} GB, baselines included")
    for each in comparisons:
        verdict = "met" if each.ratio >= (each.goal or 0) else "MISSED"
        goal = f" (goal {each.goal:g}×, {verdict})" if each.goal else ""
        print(f"  {each.work}: {each.ratio:.2f}×{goal}")
        print(f"    folkgraph {each.seconds:.3g} s; {each.baseline} {each.baseline_seconds:.3g} s")
        print(f"    {each.check}", flush=True)


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The data folder; see docs/benchmarks.md.")],
    only: Annotated[list[str] | None, typer.Option(help=f"Rows to run: {', '.join(ROWS)}.")] = None,
    scale: Annotated[float, typer.Option(help="The share of the full size to run at.")] = 1.0,
) -> None:
    for row in set(only or ()) - set(ROWS):
        sys.exit(f"error: {unknown('row', row, ROWS)}")
    print(f"{os.cpu_count()} cores, {instruction_sets()}")
    failed = []
    for row in only or ROWS:
        try:
            report(row, data.resolve(), scale)
        except Exception:  # the other rows take long, and are still worth having
            traceback.print_exc()
            failed.append(row)
    if failed:
        sys.exit(f"error: these rows failed: {', '.join(failed)}")


if __name__ == "__main__":
    typer.run(main)
