"""The paper's figures 3, 5 and 6, drawn from the sandbox's frames."""

from typing import Any

import pandas as pd

from folkgraph.analysis.figures import BLUE, GREY, ORANGE, Figure
from folkgraph.analysis.figures import check_destination as check_destination
from folkgraph.analysis.figures import save as save
from folkgraph.splits.corpus.validation import Validation
from folkgraph.splits.reports.results import promising, supported

_PANELS_IN_A_ROW = 3


def curves(validation: Validation) -> Figure:
    """Self- and anti-self-identification against group-ness, a panel for each demographic."""
    count = len(validation.demographics)
    across, down = min(count, _PANELS_IN_A_ROW), -(-count // _PANELS_IN_A_ROW)
    figure = Figure(figsize=(4.5 * across, 3.4 * down), layout="constrained")
    for place, row in enumerate(validation.demographics.itertuples(), 1):
        curve, axes = (
            validation.curves[validation.curves["demographic"] == row.demographic],
            figure.add_subplot(down, across, place),
        )
        axes.plot(curve["percentile"], curve["self_rate"], "o-", color=BLUE, ms=3, label="says they belong")
        axes.plot(curve["percentile"], curve["anti_rate"], "s-", color=ORANGE, ms=3, label="says they do not")
        if pd.notna(row.suggested):
            axes.axvline(row.suggested, color=GREY, linestyle="--", label="suggested threshold")
        verdict = "" if pd.notna(row.suggested) else ": the curves do not separate"
        axes.set_title(f"{row.demographic}{verdict}", parse_math=False)
        axes.set(
            xlabel="Users at or above this percentile of group-ness", ylabel="Per 1,000 posts", ylim=(0, None)
        )
        axes.legend(frameon=False)
    return figure


def lift_against_triviality(results: pd.DataFrame, max_q: float = 0.05, share: float = 0.3) -> Figure:
    """Every hypothesis, coloured by how far it gets through the two-stage filter."""
    figure = Figure(figsize=(7, 4.6), layout="constrained")
    unscored = results["triviality"].isna().any()
    # Results without a triviality stand in a strip of their own, beside the rest.
    axes, strip = figure.subplots(ncols=2, sharey=True, width_ratios=[6, 1 if unscored else 0.01])
    strip.set(xticks=[], xlabel="Not scored", visible=unscored)
    layers = {
        "tested": (results, GREY),
        f"supported, q < {max_q:g}": (supported(results, max_q), BLUE),
        f"and among the least trivial {share:.0%}": (promising(results, max_q, share), ORANGE),
    }
    for label, (points, colour) in layers.items():
        many = len(results) > 2000
        look: dict[str, Any] = {"s": 5 if many else 18, "color": colour, "linewidths": 0, "rasterized": many}
        axes.scatter(points["triviality"], points["lift"], label=f"{label} ({len(points):,})", **look)
        lifts = points["lift"][points["triviality"].isna()]
        strip.scatter([0] * len(lifts), lifts, **look)
    for each in (axes, strip):
        each.axhline(1, color="black", linewidth=0.6)
    axes.set(xlabel="Triviality", ylabel="Lift at 0.5%")
    if (results[["lift", "triviality"]].dropna().nunique() > 1).all():
        rho = results["lift"].corr(results["triviality"], method="spearman")
        axes.set_title(f"Spearman's correlation: {rho:.2f}")
    figure.legend(frameon=False, loc="outside lower center", ncols=2, markerscale=1.5)
    return figure


def triviality_by_source(results: pd.DataFrame) -> Figure:
    """The spread of triviality for each origin, and for each prompt of a model."""
    scored = results.dropna(subset="triviality")
    sources = scored["origin"] + scored["prompt"].map(
        lambda prompt: f": {prompt}" if pd.notna(prompt) else ""
    )
    spreads = {f"{name} ({len(its):,})": its for name, its in scored["triviality"].groupby(sources)}
    figure = Figure(figsize=(7, 1.2 + 0.5 * len(spreads)), layout="constrained")
    axes = figure.add_subplot(xlabel="Triviality")
    axes.boxplot(list(spreads.values()), orientation="horizontal", medianprops={"color": ORANGE})
    axes.set_yticks(range(1, len(spreads) + 1), list(spreads), parse_math=False)
    return figure
