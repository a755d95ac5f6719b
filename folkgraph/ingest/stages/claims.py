"""What is worked out for each claim: the groups that it names, and the claims that it contradicts."""

import pyarrow as pa

from folkgraph.ingest.clustering.labels import label
from folkgraph.ingest.clusters import contradictions
from folkgraph.ingest.rows import triples_in
from folkgraph.ingest.stage import Run
from folkgraph.ingest.stages.triples import by_entity, with_column
from folkgraph.ingest.stages.verdicts import cached_entailment

_LINKS = pa.schema({"source": pa.string(), "target": pa.string()})


def describe(run: Run) -> None:
    """Sentiment is scored on the `masked` text, so that a group's name cannot sway it.

    The text then gains "Some", "Many" or "Most", where the claim's statements say no more than that.
    """
    rows = run.db.sql("""
        FROM claims LEFT JOIN (
            SELECT claim AS id, list(quantifier) AS quantifiers FROM statements
            GROUP BY claim HAVING count(quantifier) > 0
        ) USING (id)
    """).to_arrow_table()
    rows = with_column(rows, "masked", pa.string(), run.groups.mask, "text")
    rows = with_column(rows, "mentions", pa.list_(pa.string()), run.groups.mentioned, "object")
    columns = (rows[name].to_pylist() for name in ("text", "quantifiers", "stated"))
    texts = [
        label(triple, quantifiers, run.groups) if quantifiers and not stated else text
        for triple, text, quantifiers, stated in zip(triples_in(rows), *columns, strict=True)
    ]
    rows = rows.drop_columns(["text", "quantifiers"]).append_column("text", pa.array(texts, pa.string()))
    run.define("described", rows)
    run.db.execute(
        "CREATE VIEW masked AS SELECT md5(masked) AS key, masked AS text FROM described "
        "WHERE stated.harm IS NULL"  # an export that has this score has them all
    )


def link_contradictions(run: Run) -> None:
    links = []
    with cached_entailment(run) as entail:
        for rows, vectors in by_entity(run, "claims", "Finding contradictions"):
            ids, pairs = (
                rows["id"].to_pylist(),
                contradictions(triples_in(rows), vectors, run.ws.settings, entail),
            )
            links += [{"source": ids[one], "target": ids[other]} for one, other in pairs]
    run.define("contradictions", pa.Table.from_pylist(links, _LINKS))
    run.db.execute("CREATE VIEW vectors AS SELECT entity, id, vector FROM claims JOIN embeddings USING (key)")
