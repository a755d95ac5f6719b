"""How triviality goes with lift, and with where a hypothesis came from (SPLITS!, sections 5.1 and 5.3)."""

from dataclasses import dataclass

import pandas as pd

from folkgraph.analysis.lift import CUTS
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.reports.results import supported

_FEWEST = 3  # hypotheses, for a correlation


@dataclass(frozen=True)
class TrivialityReport:
    correlations: pd.DataFrame  # for each `cut`: Spearman's correlation of lift with triviality, and its p
    sources: (
        pd.DataFrame
    )  # for each `origin` and `prompt`: its `hypotheses`, their triviality, the `supported`


def triviality_report(results: pd.DataFrame, max_q: float) -> TrivialityReport:
    from scipy.stats import spearmanr

    scored = results.dropna(subset="triviality")
    if scored.empty:
        raise FolkgraphError("no saved hypothesis has a triviality yet: run `splits test`")
    rows = []
    for cut in CUTS:
        lifts = scored.get(f"lift_{cut}", scored["lift"])
        varied = len(scored) >= _FEWEST and min(lifts.nunique(), scored["triviality"].nunique()) > 1
        rows.append((cut, len(scored), *(spearmanr(lifts, scored["triviality"]) if varied else (None, None))))
    marked = scored.assign(supported=scored.index.isin(supported(scored, max_q).index))
    sources = marked.groupby(["origin", "prompt"], dropna=False).agg(
        hypotheses=("id", "size"),
        mean=("triviality", "mean"),
        standard_error=("triviality", "sem"),
        median=("triviality", "median"),
        supported=("supported", "sum"),
    )
    correlations = pd.DataFrame(rows, columns=["cut", "hypotheses", "spearman", "p_value"])
    return TrivialityReport(correlations, sources.reset_index())
