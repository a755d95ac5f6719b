"""Work on each entity's triples together. An entity whose triples have not changed keeps its last results."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from folkgraph.ingest.clustering.judge import Entail
from folkgraph.ingest.clustering.neighbours import Indices
from folkgraph.ingest.clusters import clustering_fingerprint
from folkgraph.ingest.stage import Run
from folkgraph.ingest.stages.analyses import analysed
from folkgraph.ingest.stages.verdicts import cached_entailment
from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.identifiers import digest
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.engine import literal
from folkgraph.workspace.executor import overlapping
from folkgraph.workspace.files import atomically
from folkgraph.workspace.fingerprints import code_fingerprint

#: Gives a row, with its `id`, for each triple of a few entities, from their analyses and embeddings.
Work = Callable[[Settings, Entail, pa.Table, Floats], pa.Table]

#: About so many triples are read at once, and worked on at once. An entity is never divided.
_READ_AT_ONCE, _AT_ONCE = 100_000, 12_000


def by_entity(run: Run, table: str, work: Work, name: str, schema: pa.Schema, title: str) -> None:
    """Define `name` as what `work` makes of a table of triples, in order. The caller holds the lock."""
    settings, db = run.ws.settings, run.db
    code = code_fingerprint(__name__, work.__module__, "folkgraph.graph.build.vectors")
    fingerprint = digest(code, clustering_fingerprint(settings), Embedder(settings.models).fingerprint)
    file = run.ws.folder("cache") / f"{name}-{fingerprint}" / "last.parquet"
    last = f"read_parquet({literal(file)})"
    db.execute(f"""
        CREATE TABLE given AS SELECT * EXCLUDE (masked, mentions, saying) FROM {analysed(table)};
        CREATE TABLE digests AS SELECT entity, sum(md5_number_lower(id || hash(given)))::STRING AS digest
        FROM given GROUP BY entity;
        CREATE TABLE changed AS FROM digests {f"ANTI JOIN {last} USING (digest)" * file.exists()};
    """)
    with cached_entailment(run) as entail:
        made = list(_on_changed(run, partial(work, settings, entail), title))
    db.register("made", pa.concat_tables([schema.empty_table(), *made]))
    rows = "FROM made JOIN (SELECT id, entity, digest FROM given JOIN changed USING (entity)) USING (id)"
    kept = f"UNION ALL BY NAME FROM {last} SEMI JOIN digests USING (digest)" * file.exists()
    with atomically(file) as draft:
        db.execute(f"COPY ({rows} {kept} ORDER BY entity, id) TO {literal(draft)} (COMPRESSION uncompressed)")
    db.unregister("made")
    db.execute(f"DROP TABLE given; CREATE VIEW {name} AS SELECT * EXCLUDE (entity, digest) FROM {last}")


def _on_changed(run: Run, work: Callable[[pa.Table, Floats], pa.Table], title: str) -> Iterator[pa.Table]:
    changed = "FROM given SEMI JOIN changed USING (entity)"
    counted = f"SELECT entity, count(*) AS size {changed} GROUP BY entity"
    # A query for each entity is slow, and one for all may not fit in memory.
    batches = run.db.execute(f"""
        SELECT list(entity ORDER BY entity), list(size ORDER BY entity)
        FROM (SELECT *, sum(size) OVER (ORDER BY entity) - size AS start FROM ({counted}))
        GROUP BY start // {_READ_AT_ONCE} ORDER BY min(start)
    """).fetchall()
    done, total = 0, sum(sum(sizes) for _, sizes in batches)
    for entities, sizes in batches:
        its = f"{changed} WHERE entity BETWEEN {literal(entities[0])} AND {literal(entities[-1])}"
        rows = run.db.sql(f"{its} ORDER BY entity, id").to_arrow_table()
        found = run.db.sql(f"FROM embeddings SEMI JOIN ({its}) USING (key)").to_arrow_table()
        vectors = np.asarray(found["vector"].combine_chunks().flatten()).reshape(len(found), -1)
        places = pc.index_in(rows["key"], found["key"]).to_numpy()
        spans = list(_spans(sizes))
        with closing(overlapping(partial(_on_span, work, rows, vectors, places), spans)) as results:
            for span, result in zip(spans, results, strict=True):
                yield result
                run.progress(title, done := done + span.stop - span.start, total)


def _spans(sizes: list[int]) -> Iterator[slice]:
    """
    >>> [(span.start, span.stop) for span in _spans([5_000, 9_000, 30_000, 2])]
    [(0, 14000), (14000, 44000), (44000, 44002)]
    """
    start, total = 0, sum(sizes)
    for end in accumulate(sizes):
        if end - start >= _AT_ONCE or end == total:
            yield slice(start, end)
            start = end


def _on_span(
    work: Callable[[pa.Table, Floats], pa.Table],
    rows: pa.Table,
    vectors: Floats,
    places: Indices,
    span: slice,
) -> pa.Table:
    return work(rows[span], vectors[places[span]])
