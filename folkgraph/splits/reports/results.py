"""Results as frames, and the two-stage filter (SPLITS!, section 6)."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from folkgraph.analysis.lift import CUTS

_NAMES = ["id", "target", "contrast", "topic", "lexicon", "origin", "prompt"]
_FIGURES = ["author_p_value", "q_value", "triviality", "matches"]


def results_frame(results: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """`lift` and `p_value` are at 0.5%; `lift_1`, `p_value_1` and so on are at the other cuts."""

    def column(name: str) -> list[Any]:
        return [each[name] for each in results]

    def at(cut: str, suffix: str) -> dict[str, Any]:
        figures = ("lift", "p_value")
        return {name + suffix: np.array([each[cut] for each in column(f"{name}s")]) for name in figures}

    first, *later = CUTS
    columns: dict[str, Any] = {name: column(name) for name in _NAMES} | {"claim": column("triple")}
    columns |= {"held_out": np.array(column("held_out"), bool)} | at(first, "")
    columns |= {name: np.array(column(name), int if name == "matches" else float) for name in _FIGURES}
    for cut in later:
        columns |= at(cut, f"_{cut}")
    return pd.DataFrame(columns)


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows of any frame, with None for what is missing."""
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))


def at_each_cut(row: Mapping[str, Any], figure: str) -> dict[str, float]:
    """A row's `lift` or `p_value`, by the name of each cut."""
    return {cut: row.get(f"{figure}_{cut}", row[figure]) for cut in CUTS}


def supported(results: pd.DataFrame, max_q: float = 0.05) -> pd.DataFrame:
    """The first stage: what the data supports, at a false discovery rate."""
    return results[(results["q_value"] < max_q) & (results["lift"] > 1)]


def promising(results: pd.DataFrame, max_q: float = 0.05, share: float = 0.3) -> pd.DataFrame:
    """Both stages: the least trivial `share` of what is supported, the least trivial first."""
    passed = supported(results, max_q)
    # A hypothesis whose triviality was not scored cannot be ruled out by it.
    trivial = passed["triviality"] > passed["triviality"].quantile(share)
    return passed[~trivial].sort_values(["triviality", "id"], ignore_index=True)
