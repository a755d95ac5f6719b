"""From statements to claims: clusters, their representatives, sentiment and contradictions."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from folkgraph.english.predicates import predicate_lemma
from folkgraph.english.verbalize import verbalize
from folkgraph.groups.catalogue import catalogue
from folkgraph.ingest.clusters import cluster, contradictions
from folkgraph.ingest.run import Run
from folkgraph.ingest.stages import Stages
from folkgraph.ingest.verdicts import Verdicts
from folkgraph.schema.records import Triple
from folkgraph.workspace.engine import literal

_FIELDS = "entity, subject, predicate, object, negated"


def embed_triples(run: Run, stages: Stages) -> None:
    """Make `triples`: each in its commonest spelling, verbalized and embedded.

    A triple's `weight` is the number of posts that it was found in; an imported one has none.
    """
    rows = run.db.sql(f"""
        WITH spellings AS (
            SELECT triple AS id, {_FIELDS}, count(*) AS uses FROM statements GROUP BY ALL
            UNION ALL BY NAME SELECT DISTINCT claim AS id, unnest(claim_triple), 0 AS uses FROM imported
        ), stated AS (
            SELECT claim AS id, max(stated) AS stated FROM imported WHERE stated IS NOT NULL GROUP BY claim
        ), found AS (
            SELECT triple AS id, count(DISTINCT post) AS weight, bool_or(complete) AS complete
            FROM statements WHERE pinned IS NULL GROUP BY triple
        ), exported AS (
            SELECT DISTINCT claim AS id, unnest(claim_triple), true AS exported
            FROM imported WHERE stated IS NOT NULL
        )
        SELECT id, {_FIELDS}, weight, complete, if(weight IS NULL, stated, NULL) AS stated
        FROM spellings LEFT JOIN exported USING (id, {_FIELDS})
        LEFT JOIN stated USING (id) LEFT JOIN found USING (id)
        QUALIFY row_number() OVER (PARTITION BY id ORDER BY exported, uses DESC, {_FIELDS}) = 1
    """).to_arrow_table()
    rows = rows.append_column("wording", pa.array(map(verbalize, _triples(rows)), pa.string()))
    run.db.register("worded", _derive(rows, "lemma", pa.string(), predicate_lemma, "predicate"))
    run.db.execute("""
        CREATE TABLE triples AS
        SELECT * EXCLUDE (wording) REPLACE (left(lemma, 500) AS lemma),
               coalesce(stated.text, wording) AS text, md5(text) AS key FROM worded
    """)
    run.apply(stages.embeddings, "triples")
    # In this order, one entity's vectors can be read without the others'.
    run.db.execute("""
        CREATE TABLE vectors AS
        SELECT entity, id, vector FROM triples JOIN embeddings USING (key) ORDER BY entity
    """)


def cluster_triples(run: Run, verdicts: Verdicts) -> None:
    """Make `members`: each found triple with the number of its cluster within its entity."""
    run.db.execute("CREATE TABLE members (id STRING, entity STRING, label INT64)")
    for rows, vectors in _by_entity(run, "(FROM triples WHERE weight > 0)", "Clustering"):
        labels = cluster(
            _triples(rows), vectors, rows["weight"].to_pylist(), run.ws.settings, verdicts.scores
        )
        run.db.from_arrow(rows.select(["id", "entity"]).append_column("label", [labels])).insert_into(
            "members"
        )


def choose_representatives(run: Run, stages: Stages) -> Counter[str]:
    """Make `claim_of`, which gives each triple its claim, and return the statements left without one.

    A cluster is represented by its most acceptable complete triple; of several that the model hardly
    tells apart, by the one found most often.
    """
    run.db.execute("""
        CREATE TABLE contenders AS
        SELECT id, entity, label, weight, key, text,
               count(*) OVER (PARTITION BY entity, label) > 1 AS contested
        FROM members JOIN triples USING (id, entity) WHERE complete;
        CREATE VIEW contested AS FROM contenders WHERE contested;
    """)
    run.apply(stages.acceptability, "contested")
    run.db.execute("""
        CREATE TABLE representatives AS
        SELECT id AS claim, entity, label, acceptability
        FROM contenders LEFT JOIN (FROM acceptability SEMI JOIN contested USING (key)) USING (key)
        QUALIFY row_number() OVER (
            PARTITION BY entity, label ORDER BY round(acceptability, 2) DESC, weight DESC, id
        ) = 1;

        CREATE TABLE claim_of AS SELECT id AS triple, claim
        FROM members JOIN representatives USING (entity, label);
        -- Imported triples keep the claims they came with, except that a triple has only one claim.
        INSERT INTO claim_of SELECT DISTINCT pinned, pinned FROM statements
        WHERE pinned IS NOT NULL AND pinned NOT IN (SELECT triple FROM claim_of);
        INSERT INTO claim_of SELECT statements.triple, min(claim)
        FROM statements JOIN claim_of ON claim_of.triple = pinned
        WHERE statements.triple NOT IN (SELECT triple FROM claim_of) GROUP BY ALL;

        INSERT INTO built_statements BY NAME
        SELECT * EXCLUDE (statement, complete, pinned), statement AS text
        FROM statements JOIN claim_of USING (triple)
        JOIN (SELECT id AS triple, lemma FROM triples) USING (triple);
    """)
    return Counter(incomplete=run.count("statements") - run.count("built_statements"))


def score_claims(run: Run, stages: Stages) -> None:
    """Fill the build's claims, with the sentiment of each once its groups are masked."""
    rows = run.db.sql("FROM triples WHERE id IN (SELECT claim FROM built_statements)").to_arrow_table()
    rows = _derive(rows, "masked", pa.string(), run.groups.mask, "text")
    rows = _derive(rows, "mentions", pa.list_(pa.string()), run.groups.mentioned, "object")
    run.db.register("claims", rows)
    run.db.execute(
        "CREATE VIEW masked AS SELECT md5(masked) AS key, masked AS text FROM claims WHERE stated IS NULL"
    )
    run.apply(stages.sentiment, "masked")
    run.db.execute(f"""
        INSERT INTO built_claims BY NAME
        SELECT id, {_FIELDS}, lemma, text, mentions, stated.authors AS stated_authors,
               coalesce(stated.negative, negative) AS negative, coalesce(stated.neutral, neutral) AS neutral,
               coalesce(stated.positive, positive) AS positive,
               coalesce(stated.acceptability, acceptability) AS acceptability
        FROM claims LEFT JOIN sentiment ON sentiment.key = md5(masked)
        LEFT JOIN (SELECT claim AS id, acceptability FROM representatives) USING (id);
        INSERT INTO built_vectors SELECT id, vector FROM vectors SEMI JOIN claims USING (id);
    """)


def link_contradictions(run: Run, verdicts: Verdicts) -> None:
    for rows, vectors in _by_entity(run, "claims", "Finding contradictions"):
        ids = rows["id"].to_pylist()
        if pairs := contradictions(_triples(rows), vectors, run.ws.settings, verdicts.scores):
            ends = {"source": [ids[a] for a, _ in pairs], "target": [ids[b] for _, b in pairs]}
            run.db.from_arrow(pa.table(ends)).insert_into("built_contradictions")


def record_origins(run: Run) -> None:
    """Fill the build's posts and entities. An import may bring entities that the settings lack."""
    run.db.execute("""
        INSERT INTO built_posts BY NAME SELECT * EXCLUDE (key, size, source, row_id, columns) FROM posts
        WHERE id IN (SELECT post FROM built_statements);
        INSERT INTO built_posts BY NAME SELECT id, platform, community, created, url
        FROM imported ANTI JOIN built_posts USING (id)
        QUALIFY row_number() OVER (PARTITION BY id ORDER BY created, community, url, platform) = 1;
    """)
    entities = {entity.id: entity for entity in run.groups.entities}
    rows = [(entity.id, entity.name, entity.kind) for entity in entities.values()]
    for (id,) in run.db.execute("SELECT DISTINCT entity FROM built_claims").fetchall():
        if id not in entities:
            known = catalogue().get(id)
            rows.append(
                (id, known.name, known.kind) if known else (id, id.replace("-", " ").title(), "group")
            )
    run.db.from_arrow(pa.table(list(zip(*rows, strict=True)), ["id", "name", "kind"])).insert_into(
        "built_entities"
    )


def _derive(
    rows: pa.Table, name: str, type: pa.DataType, function: Callable[[str], object], source: str
) -> pa.Table:
    return rows.append_column(name, pa.array(map(cache(function), rows[source].to_pylist()), type))


def _triples(rows: pa.Table) -> list[Triple]:
    return list(map(Triple, *(rows[name].to_pylist() for name in _FIELDS.split(", "))))


def _by_entity(run: Run, table: str, stage: str) -> Iterator[tuple[pa.Table, NDArray[Any]]]:
    """Each entity's rows of a table of triples, in the order of their ids, with their embeddings."""
    ordered = run.db.sql(f"SELECT id, {_FIELDS}, weight FROM {table} ORDER BY entity, id").to_arrow_table()
    run.db.register("ordered", ordered.select(["entity", "id"]))
    start = 0
    for entity, size in run.db.execute(
        "SELECT entity, count(*) FROM ordered GROUP BY 1 ORDER BY 1"
    ).fetchall():
        run.progress(stage, start, len(ordered))
        vectors = run.db.sql(f"""
            SELECT vector FROM vectors SEMI JOIN ordered USING (entity, id)
            WHERE entity = {literal(entity)} ORDER BY id
        """)
        flat = vectors.to_arrow_table()["vector"].combine_chunks().flatten()
        yield ordered.slice(start, size), np.array(flat).reshape(size, -1)
        start += size
    if start:
        run.progress(stage, start, start)
