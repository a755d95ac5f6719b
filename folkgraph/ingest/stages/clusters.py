"""From triples to claims: the clusters of one meaning, and the triple that stands for each."""

import pyarrow as pa

from folkgraph.ingest import clusters
from folkgraph.ingest.clustering.judge import Entail
from folkgraph.ingest.clustering.labels import overstating
from folkgraph.ingest.rows import TRIPLE, triples_in
from folkgraph.ingest.stage import Run
from folkgraph.ingest.stages.analyses import wordings_in
from folkgraph.ingest.stages.by_entity import by_entity
from folkgraph.models.backends.interface import Floats
from folkgraph.schema.settings.root import Settings

_LABELS = pa.schema({"id": pa.string(), "label": pa.int64(), "overstates": pa.bool_()})


def cluster(run: Run) -> None:
    """`label` tells an entity's clusters apart. The `contested` triples compete to represent theirs."""
    by_entity(run, "triples", _labels, "labels", _LABELS, "Clustering")
    run.db.execute("""
        CREATE VIEW members AS FROM triples JOIN labels USING (id);
        CREATE TABLE contested AS SELECT key, text FROM members WHERE complete
        QUALIFY count(*) OVER (PARTITION BY entity, label) > 1;
    """)


def _labels(settings: Settings, entail: Entail, rows: pa.Table, vectors: Floats) -> pa.Table:
    triples, weights = triples_in(rows), rows["weight"].to_pylist()
    labels = clusters.cluster(triples, vectors, weights, settings, entail, wordings_in(rows))
    return pa.table([rows["id"], labels, overstating(triples, weights, labels.tolist())], schema=_LABELS)


def represent(run: Run) -> None:
    """A cluster's claim is its most acceptable complete triple, and without one it has none.

    A triple that is stronger than most of its cluster comes last. Of several that the model hardly tells
    apart, it is the one found most often.
    """
    run.db.execute(f"""
        CREATE TABLE representatives AS SELECT id, {TRIPLE}, text, acceptability, label
        FROM members LEFT JOIN (FROM acceptability SEMI JOIN contested USING (key)) USING (key) WHERE complete
        QUALIFY row_number() OVER (
            PARTITION BY entity, label ORDER BY overstates, round(acceptability, 2) DESC, weight DESC, id
        ) = 1;
        CREATE VIEW claim_of AS SELECT members.id AS triple, representatives.id AS claim
        FROM members JOIN representatives USING (entity, label);
    """)
