"""The null control of the z-score: python -m benchmarks.associations WORKSPACE

The workspace's voices are divided into two sides at random, so every distinctive term is a false one.
"""

import sys

import duckdb
import numpy as np

from folkgraph.analysis.associations import MOST_TERMS, log_odds_z
from folkgraph.workspace.workspace import Workspace

DIVISIONS = 200
LEAST_VOICES = 5
_USES = """SELECT dense_rank() OVER (ORDER BY sayer) - 1, dense_rank() OVER (ORDER BY term) - 1, count(*)
    FROM (SELECT coalesce(sayer, id) AS sayer, unnest(terms) AS term
          FROM said LEFT JOIN same_voice USING (id))
    GROUP BY sayer, term ORDER BY ALL"""


def main(ws: Workspace) -> None:
    with duckdb.connect() as db:
        for view, file in (("said", "Statement"), ("same_voice", "same_voice")):
            db.read_parquet(f"{ws.graph_folder()}/{file}.parquet").create_view(view)
        voices, terms, uses = np.array(db.execute(_USES).fetchall()).T
    common, sizes = np.bincount(terms) >= LEAST_VOICES, np.minimum(np.bincount(voices), MOST_TERMS)
    print(f"{len(sizes):,} voices; {common.sum():,} terms have {LEAST_VOICES} or more; {DIVISIONS} divisions")
    for unit, weights in (("statements", uses), ("voices", np.ones_like(uses))):
        dice, scores = np.random.default_rng(0), []
        for _ in range(DIVISIONS):
            first = dice.random(len(sizes)) < 0.5
            sides = first, ~first
            counts = np.array([np.bincount(terms, weights * side[voices]) for side in sides])
            totals = np.array([sizes[side].sum() for side in sides], float) if unit == "voices" else None
            scores.append(np.abs(log_odds_z(counts, totals)[0][common]))
        print(
            f"by {unit}: {np.mean(np.array(scores) > 1.96):.1%} beyond 1.96, the largest {np.max(scores):.1f}"
        )


if __name__ == "__main__":
    main(Workspace(sys.argv[1]))
