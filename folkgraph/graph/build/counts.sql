-- What is counted over claims, and the smaller tables.

CREATE TABLE term_uses AS
SELECT entity, term, sayer, count(*) AS uses
FROM (SELECT e.entity, sayer, unnest(terms) AS term FROM evidence e JOIN statement_terms USING (id)) GROUP BY ALL;

CREATE TABLE term_counts AS SELECT entity, term, sum(uses)::INT64 AS count, count(*) AS voices
FROM term_uses GROUP BY ALL;

CREATE MACRO shortlist(id, most) AS min_by(id, (-most, id), 101);

CREATE TABLE counted_entities AS
WITH claims AS (
    SELECT entity, count(*) AS claims, sum(support) AS posts, histogram(sentiment) AS sentiments,
           shortlist(id, voices) AS voiced, shortlist(id, support) AS supported
    FROM Claim GROUP BY entity
), statements AS (
    SELECT entity, count(*) AS statements, count(DISTINCT sayer) AS sayers FROM evidence GROUP BY entity
), mentions AS (
    SELECT entity, count(*) AS mentions FROM Mention GROUP BY entity
), terms AS (
    SELECT entity, sum(least(terms, getvariable('most_terms'))) AS terms
    FROM (SELECT entity, count(*) AS terms FROM term_uses GROUP BY entity, sayer) GROUP BY entity
)
SELECT id, name, kind, coalesce(claims, 0) AS claim_count, coalesce(statements, 0) AS statement_count,
       coalesce(posts, 0) AS support, (SELECT coalesce(sum(posts), 0) FROM built_census) AS posts_scanned,
       coalesce(sentiments['negative'], 0) AS negative_count, coalesce(sentiments['neutral'], 0) AS neutral_count,
       coalesce(sentiments['positive'], 0) AS positive_count, coalesce(sayers, 0) AS voices,
       coalesce(mentions, 0) AS mention_count, coalesce(terms, 0) AS term_total,
       coalesce(voiced, []) AS top_voiced, coalesce(supported, []) AS top_claims
FROM built_entities LEFT JOIN claims ON claims.entity = id LEFT JOIN statements ON statements.entity = id
LEFT JOIN mentions ON mentions.entity = id LEFT JOIN terms ON terms.entity = id;

CREATE VIEW claim_sayers AS SELECT lemma, concept_id, sayer FROM evidence JOIN Claim ON Claim.id = claim;

CREATE TABLE Predicate AS
SELECT *, lemma AS id, lemma AS name FROM (
    SELECT lemma, count(*) AS claim_count, shortlist(id, voices) AS top_voiced, shortlist(id, support) AS top_claims
    FROM Claim GROUP BY lemma
) JOIN (SELECT lemma, count(DISTINCT sayer) AS voices FROM claim_sayers GROUP BY lemma) USING (lemma);

CREATE TABLE Concept AS
SELECT *, concept_id AS id FROM (
    SELECT concept_id, concept AS name, count(*) AS claim_count, count(DISTINCT entity) AS entity_count
    FROM Claim WHERE concept <> '' GROUP BY ALL
) JOIN (SELECT concept_id, count(DISTINCT sayer) AS voices FROM claim_sayers GROUP BY ALL) USING (concept_id);

CREATE VIEW Term AS SELECT DISTINCT term AS id, term AS name, term AS text FROM term_counts;

CREATE VIEW Hypothesis AS FROM ledger_hypotheses LEFT JOIN claim_of USING (triple);
CREATE VIEW Topic AS SELECT DISTINCT topic AS id, topic AS name FROM Hypothesis;

CREATE VIEW HAS_VALUE (source, target) AS SELECT post, id FROM cells;
CREATE VIEW MENTIONS AS
SELECT DISTINCT source, target FROM (SELECT id AS source, entity, unnest(mentions) AS target FROM Claim)
WHERE target <> entity AND target IN (SELECT id FROM built_entities);
CREATE VIEW CONTRADICTS AS
FROM (SELECT source, target FROM built_contradictions UNION SELECT target, source FROM built_contradictions)
WHERE source IN (SELECT id FROM Claim) AND target IN (SELECT id FROM Claim);

-- Beside the graph, for comparisons: the statements whose voice has an earlier one, each with that one.
CREATE VIEW same_voice AS SELECT id, sayer FROM evidence WHERE id <> sayer;
