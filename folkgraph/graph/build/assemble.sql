-- The graph's tables, from the build's (built_*) and the ledger's. assemble.py adds ASSOCIATED_WITH, and the
-- relationships that a column of their source stands for.

CREATE TABLE claim_of AS SELECT DISTINCT triple, claim FROM built_statements;

-- Hiding any wording of a claim hides the claim, so that it stays hidden when another comes to represent it.
CREATE TABLE hidden AS SELECT claim FROM claim_of SEMI JOIN hidden_triples USING (triple);
DELETE FROM claim_of WHERE claim IN (FROM hidden);

CREATE VIEW Statement AS
SELECT *, text AS name FROM built_statements ANTI JOIN hidden USING (claim);

CREATE VIEW Post AS
SELECT *, strftime(created, '%Y-%m') AS month,
       concat_ws(' ', coalesce(community, platform), strftime(created, '%Y-%m-%d')) AS name
FROM built_posts WHERE id IN (SELECT post FROM Statement);

CREATE TABLE Rating AS
SELECT * EXCLUDE (name), 'Rating of "' || text || '"' AS name FROM ledger_ratings JOIN claim_of USING (triple);

CREATE TABLE Claim AS
WITH evidence AS (
    SELECT claim AS id, count(DISTINCT post) AS support, count(DISTINCT author) AS known_authors,
           min(created) AS first_seen, max(created) AS last_seen
    FROM Statement JOIN built_posts ON built_posts.id = post
    GROUP BY claim
), means AS (
    SELECT triple AS id, text, count(*) AS ratings,
           avg(coh) AS coh_mean, avg(com) AS com_mean, avg(dom) AS dom_mean,
           avg(cr1) AS cr1_mean, avg(cr2) AS cr2_mean
    FROM Rating WHERE kind = 'person'
    GROUP BY triple, text
)
SELECT *, text AS name, concept(object) AS concept, left(md5(concept), 16) AS concept_id,
       coalesce(ratings, 0) AS rating_count,
       greatest(known_authors, stated_authors) AS authors,
       if(support > 1, 'cluster', 'singleton') AS derivation,
       CASE greatest(negative, neutral, positive)
           WHEN neutral THEN 'neutral' WHEN negative THEN 'negative' ELSE 'positive'
       END AS sentiment
FROM built_claims JOIN evidence USING (id) LEFT JOIN means USING (id, text);

CREATE TABLE Entity AS
WITH claims AS (
    SELECT entity, count(*) AS claims, sum(support) AS posts, histogram(sentiment) AS sentiments,
           min_by(id, (-support, id), 101) AS top
    FROM Claim GROUP BY entity
), statements AS (
    SELECT entity, count(*) AS statements FROM Statement GROUP BY entity
)
SELECT id, name, kind, coalesce(claims, 0) AS claim_count, coalesce(statements, 0) AS statement_count,
       coalesce(posts, 0) AS support, (SELECT coalesce(sum(posts), 0) FROM built_census) AS posts_scanned,
       coalesce(sentiments['negative'], 0) AS negative_count, coalesce(sentiments['neutral'], 0) AS neutral_count,
       coalesce(sentiments['positive'], 0) AS positive_count, coalesce(top, []) AS top_claims
FROM built_entities LEFT JOIN claims ON claims.entity = id LEFT JOIN statements ON statements.entity = id;

CREATE TABLE Predicate AS
SELECT min_by(id, (-support, id), 101) AS top_claims, lemma AS id, lemma AS name, count(*) AS claim_count
FROM Claim GROUP BY lemma;

CREATE TABLE Concept AS
SELECT concept_id AS id, concept AS name, count(*) AS claim_count,
       count(DISTINCT entity) AS entity_count
FROM Claim WHERE concept <> '' GROUP BY ALL;

CREATE TABLE term_counts AS
SELECT entity, term, count(*) AS count
FROM (SELECT entity, unnest(terms(predicate, object)) AS term FROM Statement) GROUP BY ALL;

CREATE VIEW Term AS SELECT DISTINCT term AS id, term AS name, term AS text FROM term_counts;

CREATE VIEW Hypothesis AS FROM ledger_hypotheses LEFT JOIN claim_of USING (triple);
CREATE VIEW Topic AS SELECT DISTINCT topic AS id, topic AS name FROM Hypothesis;

CREATE VIEW MENTIONS AS
SELECT DISTINCT source, target FROM (SELECT id AS source, entity, unnest(mentions) AS target FROM Claim)
WHERE target <> entity AND target IN (SELECT id FROM Entity);
CREATE VIEW CONTRADICTS AS
FROM (SELECT source, target FROM built_contradictions UNION SELECT target, source FROM built_contradictions)
WHERE source IN (SELECT id FROM Claim) AND target IN (SELECT id FROM Claim);
