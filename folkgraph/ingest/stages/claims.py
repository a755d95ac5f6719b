"""What is worked out for each claim: the groups that it names, and the claims that it contradicts."""

from functools import partial

import pyarrow as pa

from folkgraph.graph.build.vectors import VECTORS, packed
from folkgraph.ingest.clustering.judge import Entail
from folkgraph.ingest.clustering.labels import label
from folkgraph.ingest.clusters import contradictions
from folkgraph.ingest.rows import triples_in
from folkgraph.ingest.stage import Run
from folkgraph.ingest.stages.analyses import analysed, wordings_in
from folkgraph.ingest.stages.by_entity import by_entity
from folkgraph.models.backends.interface import Floats
from folkgraph.schema.settings.root import Settings

_LINKED = VECTORS.append(pa.field("opposed", pa.list_(pa.string())))


def describe(run: Run) -> None:
    """Sentiment is scored on the `masked` text, so that a group's name cannot sway it.

    The text then gains "Some", "Many" or "Most", where the claim's statements say no more than that.
    """
    rows = run.db.sql("""
        FROM claims JOIN (
            SELECT claim AS id, list(quantifier) AS quantifiers FROM statements
            GROUP BY claim HAVING count(quantifier) > 0
        ) USING (id) WHERE stated IS NULL
    """).to_arrow_table()
    texts = map(partial(label, groups=run.groups), triples_in(rows), rows["quantifiers"].to_pylist())
    run.define("quantified", pa.table({"id": rows["id"], "label": pa.array(texts, pa.string())}))
    run.db.execute(f"""
        CREATE TABLE described AS
        SELECT claims.* REPLACE (coalesce(label, claims.text) AS text), masked, mentions FROM claims
        JOIN (SELECT id, masked, mentions FROM {analysed("claims")}) USING (id)
        LEFT JOIN quantified USING (id);
        -- An export that has this score has them all.
        CREATE VIEW masked AS SELECT md5(masked) AS key, masked AS text FROM described
        WHERE stated.harm IS NULL;
    """)


def link_contradictions(run: Run) -> None:
    """The claims' `vectors` are packed on the way."""
    by_entity(run, "claims", _linked, "linked", _LINKED, "Finding contradictions")
    run.db.execute("""
        CREATE VIEW contradictions AS SELECT id AS source, unnest(opposed) AS target FROM linked;
        CREATE VIEW vectors AS SELECT id, vector FROM linked;
    """)


def _linked(settings: Settings, entail: Entail, rows: pa.Table, vectors: Floats) -> pa.Table:
    ids = rows["id"].to_pylist()
    opposed: list[list[str]] = [[] for _ in ids]
    for one, other in contradictions(triples_in(rows), vectors, settings, entail, wordings_in(rows)):
        opposed[one].append(ids[other])
    return pa.table([*packed(ids, vectors).columns, opposed], schema=_LINKED)
