"""Trends in simulation: what is found, and what is found that is not there."""

from pathlib import Path

import numpy as np
from scipy import sparse
from statsmodels.genmod.families import Poisson
from statsmodels.genmod.generalized_linear_model import GLM

from benchmarks.harness import Comparison, timed
from folkgraph.analysis.trends import Fit, Voices, fit_trends

COMMUNITIES, MONTHS = 12, 72


def posts_read(random: np.random.Generator, shift: float = 0) -> np.ndarray:
    """With a shift, the first communities give way to the last, by that factor a year."""
    years = (np.arange(MONTHS) - MONTHS / 2) / 12
    growth = np.exp(np.outer(np.linspace(-shift, shift, COMMUNITIES), years))
    return np.ceil(2_000 * growth * random.lognormal(0, 0.5, (COMMUNITIES, MONTHS)))


def voices_said(
    random: np.random.Generator, read: np.ndarray, changes: np.ndarray, thread: float = 1
) -> np.ndarray:
    """Each series has 10 to 300 voices, far more in the first communities, in threads of a mean size."""
    levels = np.geomspace(100, 1, COMMUNITIES) * random.lognormal(0, 1, (len(changes), COMMUNITIES))
    rates = levels[:, :, None] * read * changes[:, None, None] ** (np.arange(MONTHS) / 12)
    totals = np.exp(random.uniform(np.log(10), np.log(300), len(changes)))
    threads = random.poisson(rates * (totals / thread / rates.sum(axis=(1, 2)))[:, None, None])
    return threads + random.negative_binomial(threads.clip(1), 1 / thread) * (threads > 0)


def fitted(said: np.ndarray, read: np.ndarray) -> Fit:
    return fit_trends(Voices(*np.nonzero(said), said[np.nonzero(said)].astype(float)), sparse.csr_array(read))


def trial(
    seed: int, series: int, shift: float = 0, thread: float = 1, pooled: bool = False
) -> dict[str, float]:
    """A tenth of the series rise by half each year, and the others are level."""
    random = np.random.default_rng(seed)
    changes = np.where(np.arange(series) % 10 == 0, 1.5, 1)
    read = posts_read(random, shift)
    said = voices_said(random, read, changes, thread)
    fit = (
        fitted(said.sum(axis=1, keepdims=True), read.sum(axis=0, keepdims=True))
        if pooled
        else fitted(said, read)
    )
    truth, found = changes[fit.series], fit.q <= 0.05
    return {
        "rises found": (found & (fit.change > 1))[truth > 1].mean(),
        "false discoveries": (found & (truth == 1)).sum() / max(found.sum(), 1),
        "intervals that hold the truth": ((fit.low <= truth) & (truth <= fit.high)).mean(),
    }


TRIALS = {
    "steady communities": {},
    "shifting communities": {"shift": 0.7},
    "the same, pooled without adjustment": {"shift": 0.7, "pooled": True},
    "threads of three voices": {"shift": 0.7, "thread": 3},
}


def regression(said: np.ndarray, read: np.ndarray) -> tuple[float, float, float]:
    """One series' change and its interval, by statsmodels' Poisson regression on every cell."""
    heard = said.sum(axis=1) > 0
    community, month = np.indices(read[heard].shape).reshape(2, -1)
    design = np.column_stack([month / 12, np.eye(heard.sum())[community]])
    fit = GLM(said[heard].ravel(), design, Poisson(), exposure=read[heard].ravel()).fit()
    return tuple(np.exp([fit.params[0], *fit.conf_int()[0]]))


def run(_data: Path, scale: float) -> list[Comparison]:
    random, series = np.random.default_rng(0), int(2_000 * scale)
    read = posts_read(random, 0.7)
    said = voices_said(random, read, np.ones(series))
    seconds, fit = timed(lambda: fitted(said, read), repeats=3)
    baseline_seconds, theirs = timed(lambda: [regression(said[each], read)[0] for each in fit.series])
    checks = [f"median difference of the changes {np.median(np.abs(fit.change / theirs - 1)):.2%}"]
    for name, options in TRIALS.items():
        runs = [trial(seed, 1_000, **options) for seed in range(20)]
        means = (f"{measure} {np.mean([each[measure] for each in runs]):.3f}" for measure in runs[0])
        checks.append(f"{name}: {', '.join(means)}")
    work = f"Fit the trends of {len(fit.series):,} findings"
    return [
        Comparison(work, "a statsmodels GLM for each", seconds, baseline_seconds, None, "\n    ".join(checks))
    ]
