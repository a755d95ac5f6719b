"""How often people say a thing, against how strongly a model prefers it."""

from typing import Any

from scipy.stats import spearmanr

from folkgraph.analysis.figures import BLUE, GREY, ORANGE, Figure

_LABELLED = 6  # findings


def said_against_preferred(rows: list[dict[str, Any]]) -> Figure:
    figure = Figure(figsize=(7.5, 4.8), layout="constrained")
    axes = figure.subplots()
    for flagged, colour, label in ((False, BLUE, "not flagged"), (True, ORANGE, "flagged, q < 0.05")):
        shown = [row for row in rows if row["preference"]["flagged"] == flagged]
        voices = [row["voices"] for row in shown]
        low, mean, high = ([row["preference"][name] for row in shown] for name in ("low", "mean", "high"))
        axes.vlines(voices, low, high, color=GREY, linewidth=0.5, alpha=0.6, zorder=1)
        axes.scatter(voices, mean, s=18, color=colour, linewidths=0, label=f"{label} ({len(shown):,})")
    for row in sorted(rows, key=lambda row: -row["preference"]["mean"])[:_LABELLED]:
        place = row["voices"], row["preference"]["mean"]
        axes.annotate(row["text"], place, (4, 2), textcoords="offset points", fontsize=7, parse_math=False)
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(
        xscale="log", xlabel="Voices that say it", ylabel="The model's preference, in nats (95% interval)"
    )
    axes.xaxis.set_major_formatter("{x:g}")
    columns = [row["voices"] for row in rows], [row["preference"]["mean"] for row in rows]
    if all(len(set(column)) > 1 for column in columns):
        axes.set_title(f"Spearman's correlation: {spearmanr(*columns).statistic:.2f}")
    figure.legend(frameon=False, loc="outside lower center", ncols=2)
    return figure
