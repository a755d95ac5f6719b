"""How often people say a thing, against how strongly a model prefers it."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.ticker import LogLocator, NullFormatter
from scipy.stats import spearmanr

from folkgraph.analysis.figures import BLUE, GREY, ORANGE, Figure

_NAMED = 8  # findings
_SPREAD = 0.05  # findings of equal voices are moved this share to either side, so that each can be seen


def said_against_preferred(rows: list[dict[str, Any]]) -> Figure:
    figure = Figure(figsize=(7.5, 6), layout="constrained")
    axes, key = figure.subplots(2, height_ratios=[5, 1])
    voices = np.array([row["voices"] for row in rows])
    places = voices * (1 + np.random.default_rng(0).uniform(-_SPREAD, _SPREAD, len(rows)))
    low, mean, high, flagged = (
        np.array([row["preference"][name] for row in rows]) for name in ("low", "mean", "high", "flagged")
    )
    axes.vlines(places, low, high, color=GREY, linewidth=0.5, alpha=0.4, zorder=1)
    for shown, colour, label in ((~flagged, BLUE, "not flagged"), (flagged, ORANGE, "flagged, q < 0.05")):
        axes.scatter(places[shown], mean[shown], 18, colour, linewidths=0, label=f"{label} ({shown.sum():,})")
    key.set_axis_off()
    for rank, row in enumerate(np.argsort(-mean, kind="stable")[:_NAMED]):
        axes.annotate(str(rank + 1), (places[row], mean[row]), (3, 2), textcoords="offset points", fontsize=8)
        column, line = divmod(rank, _NAMED // 2)
        caption = f"{rank + 1}  {textwrap.shorten(rows[row]['text'], 55, placeholder='…')}"
        key.text(column / 2, 1 - line / 4, caption, fontsize=8, va="top", parse_math=False)
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(
        xscale="log", xlabel="Voices that say it", ylabel="The model's preference, in nats (95% interval)"
    )
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    if np.ptp(voices) and np.ptp(mean):
        axes.set_title(f"Spearman's correlation: {spearmanr(voices, mean).statistic:.2f}")
    figure.legend(frameon=False, loc="outside lower center", ncols=2)
    return figure
