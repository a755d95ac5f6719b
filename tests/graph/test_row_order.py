"""A statistic is the same to its last digit, in whatever order DuckDB's threads meet the rows."""

from contextlib import closing

import numpy as np
import pyarrow.parquet as pq

from folkgraph.api.service import Service
from folkgraph.graph.summaries.portrayal import contrast_scores


def test_compared_scores_do_not_depend_on_the_order_of_rows(full_workspace):
    random, answers = np.random.default_rng(0), []
    with closing(Service(full_workspace)) as service:
        graph = service.graph()
        for _ in range(12):
            for name in ("Claim", "Statement", "SUPPORTS"):
                file = graph.snapshot.folder / f"{name}.parquet"
                rows = pq.read_table(file)
                file.unlink()  # the original may be a link to it
                pq.write_table(rows.take(random.permutation(len(rows))), file)
            answers.append(contrast_scores(graph, {"entity": {"eq": "german"}}, {}))
    assert len(answers[0]) == 3
    assert answers == answers[:1] * 12
