"""The null control of findings' q-values: python -m benchmarks.distinctiveness WORKSPACE

What each voice says of each group is dealt to a group at random, so every distinctive finding is a false one.
"""

import sys

import duckdb
import numpy as np

from folkgraph.graph.build.findings import count_findings
from folkgraph.workspace.workspace import Workspace

SHUFFLES = 40
RATE = 0.05


def main(ws: Workspace) -> None:
    with duckdb.connect() as db:
        for view, file in (("said", "testimony"), ("published", "Finding")):
            db.read_parquet(f"{ws.graph_folder()}/{file}.parquet").create_view(view)
        [(findings, distinctive)] = db.sql(f"SELECT count(*), countif(q <= {RATE}) FROM published").fetchall()
        print(f"{findings:,} findings, of which {distinctive:,} have q <= {RATE}")
        pairs = db.sql(
            "SELECT DISTINCT entity, sayer FROM said WHERE role = 'for' ORDER BY ALL"
        ).to_arrow_table()
        dice, false = np.random.default_rng(0), []
        for _ in range(SHUFFLES):
            db.register(
                "dealt", pairs.append_column("drawn", pairs["entity"].take(dice.permutation(len(pairs))))
            )
            db.execute("""
                CREATE OR REPLACE TABLE shuffled AS
                SELECT said.* REPLACE (drawn AS entity, concat(drawn, ' ', trait, holds) AS finding)
                FROM said JOIN dealt USING (entity, sayer) WHERE role = 'for';
                CREATE OR REPLACE TABLE described AS
                SELECT DISTINCT finding AS id, entity, trait, holds, '' AS kind, '' AS facet, '' AS text
                FROM shuffled
            """)
            false.append(
                int((count_findings(db, "described", "shuffled", None)["q"].to_numpy() <= RATE).sum())
            )
    print(f"{np.count_nonzero(false)} of {SHUFFLES} shuffles give any; the most is {max(false)}")


if __name__ == "__main__":
    main(Workspace(sys.argv[1]))
