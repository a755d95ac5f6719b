"""A generated graph of any size, for the benchmarks of stores, queries and exports.

Every claim is distinct and has a statement and a post; one in ten has two. Predicates, concepts and support
are skewed, as they are in real posts. The words are made of syllables and mean nothing.
"""

import json
from pathlib import Path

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

_TABLES = """
CREATE MACRO chance(n, salt) AS hash(n || salt) % 1000003 / 1000003;
CREATE MACRO pick(items, n, salt, skew) AS items[1 + floor(pow(chance(n, salt), skew) * len(items))::INT];
CREATE MACRO word(n) AS translate(n::STRING, '0123456789', 'bakelimotu');
CREATE MACRO best(id, support) AS min_by(id, (-support, id), 101);
CREATE MACRO key(n, salt) AS left(md5(n || salt), 16);

CREATE TABLE drawn AS SELECT n, key(n, 'claim') AS id, pick({entities}, n, 'entity', 1.5) AS entity,
    pick({predicates}, n, 'verb', 4) AS lemma, chance(n, 'not') < 0.15 AS negated,
    floor(pow(chance(n, 'concept'), 2) * ({claims} // 5 + 1))::INT AS concept,
    -- A changed claim is reworded and gains a post.
    chance(n, 'changed') < {changed} AS changed, 1 + (n % 10 = 0)::INT + changed::INT AS statements,
    round(chance(n, 'mood'), 4) AS mood, TIMESTAMP '2015-01-01' + to_seconds(hash(n) % 300000000) AS seen
FROM range({claims}) AS _(n);

CREATE VIEW Claim AS SELECT *, entity || 's' AS subject, lemma AS predicate,
    word(concept) || ' with ' || word(n) AS object,
    upper(entity[1]) || subject[2:] || if(negated, ' do not ', ' ') || if(changed, 'really ', '')
        || lemma || ' ' || object || '.' AS text, text AS name,
    if(n % 10 = 0, statements + floor(pow(chance(n, 'support'), 20) * 500), statements) AS support,
    support AS authors,
    if(statements > 1, 'cluster', 'singleton') AS derivation,
    CASE WHEN mood < 0.4 THEN 'negative' WHEN mood < 0.8 THEN 'neutral' ELSE 'positive' END AS sentiment,
    (1 - mood) * 0.7 AS negative, 0.3 AS neutral, mood * 0.7 AS positive,
    seen AS first_seen, seen AS last_seen, 0 AS rating_count
FROM drawn;

CREATE VIEW said AS SELECT *, key(n || '.' || copy, 'statement') AS statement,
    'reddit:' || key(n || '.' || copy, 'post') AS post
FROM (SELECT *, unnest(range(statements)) AS copy FROM Claim);
CREATE VIEW Statement AS SELECT * REPLACE (statement AS id), id AS triple, 'presupposed' AS mode,
    'Why do ' || subject || if(negated, ' not ', ' ') || lemma || ' ' || object || '?' AS sentence
FROM said;
CREATE VIEW Post AS SELECT post AS id, 'reddit' AS platform, 'ask' || word(n % 40) AS community,
    'r/' || community AS name, seen AS created, strftime(seen, '%Y-%m') AS month,
    'https://example.org/' || post[8:] AS url
FROM said;
CREATE VIEW Entity AS SELECT entity AS id, entity AS name,
    if(list_position({entities}, entity) > 5, 'religion', 'nationality') AS kind, count(*) AS claim_count,
    sum(statements) AS statement_count, sum(support) AS support, 100 * {claims} AS posts_scanned,
    best(Claim.id, support) AS top_claims, countif(sentiment = 'negative') AS negative_count,
    countif(sentiment = 'neutral') AS neutral_count, countif(sentiment = 'positive') AS positive_count
FROM Claim GROUP BY entity;
CREATE VIEW Predicate AS SELECT lemma AS id, lemma AS name, count(*) AS claim_count,
    best(Claim.id, support) AS top_claims
FROM Claim GROUP BY lemma;
CREATE VIEW Concept AS SELECT word(concept) AS id, word(concept) AS name, count(*) AS claim_count,
    count(DISTINCT entity) AS entity_count
FROM drawn GROUP BY concept;
CREATE VIEW Term AS SELECT id, name, id AS text FROM Predicate;

CREATE VIEW ABOUT AS SELECT id AS source, entity AS target FROM drawn;
CREATE VIEW HAS_PREDICATE AS SELECT id AS source, lemma AS target FROM drawn;
CREATE VIEW HAS_OBJECT AS SELECT id AS source, word(concept) AS target FROM drawn;
CREATE VIEW SUPPORTS AS SELECT statement AS source, id AS target FROM said;
CREATE VIEW FOUND_IN AS SELECT statement AS source, post AS target FROM said;
CREATE VIEW CONTRADICTS AS SELECT id AS source, key(xor(n, 1), 'claim') AS target
FROM drawn WHERE n % 200 < 2 AND xor(n, 1) < {claims};
CREATE VIEW ASSOCIATED_WITH AS SELECT entity AS source, lemma AS target, count(*) AS count,
    4 * chance(entity, lemma) - 1 AS pmi, 10 * pmi AS alpha, 2 * pmi AS z
FROM drawn GROUP BY entity, lemma;

CREATE VIEW census AS SELECT community, date_trunc('month', created)::DATE AS month, 100 * count(*) AS posts
FROM Post GROUP BY ALL;
"""


def generate(graphs: Path, claims: int, changed: float = 0.0) -> Path:
    """Write a graph's tables to a folder in `graphs`, with a share of the claims in a changed state."""
    folder = graphs / digest("generated", claims, changed, _TABLES, TABLES)
    if folder.exists():
        return folder
    with atomically(folder) as draft, engine(graphs) as db:
        draft.mkdir()
        db.execute(_TABLES.format(entities=ENTITIES, predicates=PREDICATES, claims=claims, changed=changed))
        views = {name for (name,) in db.execute("SHOW TABLES").fetchall()}
        for table in TABLES:
            rows = db.table(table) if table in views else db.sql("SELECT 1 WHERE false")
            wanted = (
                f'"{name}"::{type} AS "{name}"' if name in rows.columns else f'NULL::{type} AS "{name}"'
                for name, type in columns(table).items()
            )
            order = "entity, support DESC, id" if table == "Claim" else "1, 2"  # as they are published
            rows.select(", ".join(wanted)).order(order).to_parquet(str(draft / f"{table}.parquet"))
        db.table("census").to_parquet(str(draft / "census.parquet"))
        (draft / "provenance.json").write_text(json.dumps({"settings": {}, "models": {}, "funnel": {}}))
    return folder


def publish_generated(workspace: Workspace, claims: int, changed: float = 0.0) -> Path:
    """Make a generated graph the workspace's own, in the store that the workspace uses."""
    folder = generate(workspace.root / "graphs", claims, changed)
    store = open_store(workspace)
    store.publish(folder, workspace.graph_folder())
    store.close()
    with workspace.ledger.write() as db:
        set_value(db, "graph", folder.name)
    return folder
