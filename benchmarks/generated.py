"""A generated graph of any size, for the benchmarks of stores, queries and exports.

Every claim is distinct and has a statement and a post; one in ten has two. Predicates, concepts and support
are skewed, as they are in real posts. The words are made of syllables and mean nothing.
"""

import json
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from folkgraph.graph.build.builds import commit_build, start_build
from folkgraph.graph.build.publish import publish
from folkgraph.graph.build.table_files import write_tables
from folkgraph.graph.build.vectors import VECTORS, packed
from folkgraph.graph.stores.select import open_store
from folkgraph.schema.graph import TABLES, columns
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.engine import engine
from folkgraph.workspace.files import atomically
from folkgraph.workspace.ledger.database import set_value
from folkgraph.workspace.workspace import Workspace

ENTITIES = [
    "american",
    "chinese",
    "french",
    "german",
    "indian",
    "atheist",
    "christian",
    "hindu",
    "jewish",
    "muslim",
]
#: Commonest first.
PREDICATES = ["be", "have", "love", "eat", "hate", "like", "believe", "use", "drink", "wear"]
PREDICATES += [f"verb{number}" for number in range(len(PREDICATES), 500)]

#: Where large graphs are kept between runs, since they take minutes to make.
KEPT = Path(tempfile.gettempdir(), "folkgraph-benchmarks")

_TABLES = """
CREATE MACRO chance(n, salt) AS hash(n || salt) % 1000003 / 1000003;
CREATE MACRO pick(items, n, salt, skew) AS items[1 + floor(pow(chance(n, salt), skew) * len(items))::INT];
CREATE MACRO word(n) AS translate(n::STRING, '0123456789', 'bakelimotu');
CREATE MACRO best(id, support) AS min_by(id, (-support, id), 101);
CREATE MACRO key(n, salt) AS left(md5(n || salt), 16);

CREATE TABLE drawn AS SELECT n, key(n, 'claim') AS id, pick({entities}, n, 'entity', {skew}) AS entity,
    pick({predicates}, n, 'verb', 4) AS lemma, chance(n, 'not') < 0.15 AS negated,
    floor(pow(chance(n, 'concept'), 2) * ({claims} // 5 + 1))::INT AS concept,
    -- A changed claim is reworded and gains a post.
    chance(n, 'changed') < {changed} AS changed, 1 + (n % 10 = 0)::INT + changed::INT AS statements,
    round(chance(n, 'mood'), 4) AS mood, TIMESTAMP '2015-01-01' + to_seconds(hash(n) % 300000000) AS seen
FROM range({claims}) AS _(n);

CREATE VIEW draft_Claim AS SELECT *, entity || 's' AS subject, lemma AS predicate,
    word(concept) || ' with ' || {ending} AS object,
    upper(entity[1]) || subject[2:] || if(negated, ' do not ', ' ') || if(changed, 'really ', '')
        || lemma || ' ' || object || '.' AS text, text AS name,
    if(n % 10 = 0, statements + floor(pow(chance(n, 'support'), 20) * 500), statements) AS support,
    support AS authors, support AS voices, 'people' AS scope, [entity] AS groups,
    if(statements > 1, 'cluster', 'singleton') AS derivation,
    CASE WHEN mood < 0.4 THEN 'negative' WHEN mood < 0.8 THEN 'neutral' ELSE 'positive' END AS sentiment,
    (1 - mood) * 0.7 AS negative, 0.3 AS neutral, mood * 0.7 AS positive,
    seen AS first_seen, seen AS last_seen, 0 AS rating_count,
    list_sort([key(n || '.' || copy, 'statement') FOR copy IN range(statements)]) AS first_statements
FROM drawn;

CREATE VIEW said AS SELECT *, key(n || '.' || copy, 'statement') AS statement,
    'reddit:' || key(n || '.' || copy, 'post') AS post
FROM (SELECT *, unnest(range(statements)) AS copy FROM draft_Claim);
CREATE VIEW draft_Statement AS SELECT * REPLACE (statement AS id), id AS triple, 'presupposed' AS mode,
    copy + 1 AS voice, 0 AS repeats, false AS is_copy, 'asserts' AS stance, 'rules' AS extractor,
    'en' AS language, [lemma, word(concept), word(n)] AS terms,
    'Why do ' || subject || if(negated, ' not ', ' ') || lemma || ' ' || object || '?' AS sentence
FROM said;
CREATE VIEW draft_Post AS SELECT post AS id, 'reddit' AS platform, 'ask' || word(n % 40) AS community,
    'r/' || community AS name, seen AS created, strftime(seen, '%Y-%m') AS month,
    'https://example.org/' || post[8:] AS url, 'posts.csv' AS source, post[8:] AS row_id, 1 AS statement_count
FROM said;
CREATE VIEW draft_Entity AS SELECT entity AS id, entity AS name,
    if(list_position({entities}, entity) > 5, 'religion', 'nationality') AS kind, count(*) AS claim_count,
    sum(statements) AS statement_count, sum(support) AS support, 100 * {claims} AS posts_scanned,
    sum(voices) AS voices, 0 AS mention_count, count(*) AS term_total,
    best(draft_Claim.id, support) AS top_claims, top_claims AS top_voiced,
    countif(sentiment = 'negative') AS negative_count,
    countif(sentiment = 'neutral') AS neutral_count, countif(sentiment = 'positive') AS positive_count
FROM draft_Claim GROUP BY entity;
CREATE VIEW draft_Predicate AS SELECT lemma AS id, lemma AS name, count(*) AS claim_count,
    sum(voices) AS voices, best(draft_Claim.id, support) AS top_claims, top_claims AS top_voiced
FROM draft_Claim GROUP BY lemma;
CREATE VIEW draft_Concept AS SELECT word(concept) AS id, word(concept) AS name, count(*) AS claim_count,
    count(DISTINCT entity) AS entity_count, count(*) AS voices
FROM drawn GROUP BY concept;
CREATE VIEW draft_Term AS SELECT id, name, id AS text FROM draft_Predicate;

CREATE VIEW draft_ABOUT AS SELECT id AS source, entity AS target FROM drawn;
CREATE VIEW draft_HAS_PREDICATE AS SELECT id AS source, lemma AS target FROM drawn;
CREATE VIEW draft_HAS_OBJECT AS SELECT id AS source, word(concept) AS target FROM drawn;
CREATE VIEW draft_SUPPORTS AS SELECT statement AS source, id AS target FROM said;
CREATE VIEW draft_FOUND_IN AS SELECT statement AS source, post AS target FROM said;
CREATE VIEW draft_CONTRADICTS AS SELECT id AS source, key(xor(n, 1), 'claim') AS target
FROM drawn WHERE n % 200 < 2 AND xor(n, 1) < {claims};
CREATE VIEW draft_ASSOCIATED_WITH AS SELECT entity AS source, lemma AS target, count(*) AS count,
    count(*) AS voices,
    4 * chance(entity, lemma) - 1 AS pmi, 10 * pmi AS alpha, 2 * pmi AS z
FROM drawn GROUP BY entity, lemma;

CREATE VIEW census AS SELECT community, date_trunc('month', created)::DATE AS month, 100 * count(*) AS posts
FROM draft_Post GROUP BY ALL;
"""

# The same as a build, with authors who post again.
_BUILD = """
INSERT INTO built_entities SELECT id, name, kind FROM draft_Entity;
INSERT INTO built_claims BY NAME
SELECT id, entity, subject, predicate, object, negated, lemma, text, [] AS mentions, negative, neutral,
    positive, authors AS stated_authors, positive - negative AS warmth, neutral AS competence,
    negative AS harm
FROM draft_Claim;
INSERT INTO built_statements BY NAME
SELECT draft_Statement.id, triple AS claim, post, sentence, text, triple, entity, subject, predicate, object,
    negated, lemma, mode, scope, groups, extractor, language
FROM draft_Statement;
INSERT INTO built_posts BY NAME SELECT * EXCLUDE (name, month, statement_count),
    key(floor(pow(chance(id, 'author'), 2) * {claims}), 'author') AS author
FROM draft_Post;
INSERT INTO built_traits
SELECT 'trait' || n, 'facet' || n % 12, 'catalogue', 'are ' || word(n), 'are not ' || word(n)
FROM range(400) AS _(n);
INSERT INTO built_expressions
SELECT id, 'trait' || floor(pow(chance(n, 'trait'), 2) * 400)::INT, NOT negated, 0.9
FROM drawn WHERE n % 2 = 0;
INSERT INTO built_contradictions FROM draft_CONTRADICTS;
INSERT INTO built_census FROM census;
"""
_PROVENANCE: dict[str, object] = {"settings": {}, "models": {}, "funnel": None}


def generate(graphs: Path, claims: int, changed: float = 0.0) -> Path:
    """Write a graph's tables to a folder in `graphs`, with a share of the claims in a changed state."""
    folder = graphs / digest("generated", claims, changed, _TABLES, TABLES)
    if folder.exists():
        return folder
    with atomically(folder) as draft, engine(graphs) as db:
        db.execute(_drawn(claims, changed, ENTITIES, skew=1.5, ending="word(n)"))
        for table in TABLES:
            _complete(db, table)
        list(write_tables(db, TABLES, draft))
        db.table("census").to_parquet(str(draft / "census.parquet"))
        db.sql("SELECT '' AS id, '' AS sayer WHERE false").to_parquet(str(draft / "same_voice.parquet"))
        (draft / "provenance.json").write_text(json.dumps(_PROVENANCE))
    return folder


def _complete(db: duckdb.DuckDBPyConnection, table: str) -> None:
    """Define a table of the graph from its draft. What was not drawn is null, or empty."""
    drafted = (f"draft_{table}",) in db.execute("SHOW TABLES").fetchall()
    rows = db.table(f"draft_{table}") if drafted else db.sql("SELECT 1 WHERE false")
    wanted = (
        f'"{name}"' if name in rows.columns else f'NULL::{type} AS "{name}"'
        for name, type in columns(table).items()
    )
    rows.select(", ".join(wanted)).create_view(table)


def _drawn(claims: int, changed: float, entities: list[str], skew: float, ending: str) -> str:
    return _TABLES.format(
        claims=claims, changed=changed, entities=entities, predicates=PREDICATES, skew=skew, ending=ending
    )


def built_workspace(claims: int) -> Workspace:
    """Claims on 500 groups, handed to the publisher as the pipeline would: with findings and vectors."""
    ws = Workspace(KEPT / f"built-{claims}")
    name = digest(claims, _TABLES, _BUILD, TABLES, VECTORS)
    if ws.ledger.value("build") != name:
        groups = [*ENTITIES, *(f"group{number}" for number in range(len(ENTITIES), 500))]
        with engine(ws.root) as db:
            # Two short words in place of one that no other claim has, for a vocabulary of a real size.
            db.execute(_drawn(claims, 0, groups, skew=4, ending="word(n // 1000) || ' ' || word(n % 1000)"))
            start_build(db)
            db.execute(_BUILD.format(claims=claims))
            db.execute("DROP TABLE built_vectors")
            vectors = _vectors(db.sql("SELECT id, concept FROM drawn").to_arrow_table())
            db.register("built_vectors", pa.RecordBatchReader.from_batches(VECTORS, vectors))
            commit_build(ws, db, name, _PROVENANCE)
    publish(ws)
    return ws


def _vectors(claims: pa.Table, width: int = 384) -> Iterator[pa.RecordBatch]:
    """Claims on one concept have similar vectors."""
    random = np.random.default_rng(0)
    topics = random.choice([-1, 1], (50, width)).astype(np.float32) / width**0.5
    for batch in claims.to_batches(8192):
        vectors = topics[batch["concept"].to_numpy() % len(topics)]
        vectors[random.integers(8, size=vectors.shape, dtype=np.uint8) == 0] *= -1
        yield from packed(batch["id"], vectors).to_batches()


def publish_generated(workspace: Workspace, claims: int, changed: float = 0.0) -> Path:
    """Make a generated graph the workspace's own, in the store that the workspace uses."""
    folder = generate(workspace.root / "graphs", claims, changed)
    with closing(open_store(workspace)) as store:
        store.publish(folder, workspace.graph_folder())
    adopt(workspace, folder)
    return folder


def adopt(workspace: Workspace, folder: Path) -> None:
    """Make a folder of tables the workspace's graph. That is all that an export needs."""
    with workspace.ledger.write() as db:
        set_value(db, "graph", folder.name)
