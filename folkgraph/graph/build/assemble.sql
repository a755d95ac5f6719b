-- The graph's tables, from the build's (built_*) and the ledger's. findings.sql goes on from these.
-- assemble.py adds ASSOCIATED_WITH, and the relationships that a column of their source stands for.

CREATE TABLE claim_of AS SELECT DISTINCT triple, claim FROM built_statements;

-- Hiding any wording of a claim hides the claim, so that it stays hidden when another comes to represent it.
CREATE TABLE hidden AS SELECT claim FROM claim_of SEMI JOIN hidden_triples USING (triple);
DELETE FROM claim_of WHERE claim IN (FROM hidden);

-- Who said each statement. A voice stands for a person, so nothing that is published tells it across claims.
CREATE TABLE evidence AS
SELECT s.id, claim, entity, post, author, created, scope, coalesce(voice, author, post) AS voice,
       coalesce(groups, [entity]) AS groups,
       first(s.id) OVER (
           PARTITION BY claim, coalesce(voice, author, post) ORDER BY coalesce(is_copy, false), created, s.id
       ) AS first_in_claim,
       min(s.id) OVER (PARTITION BY coalesce(voice, author, post)) AS sayer
FROM built_statements s ANTI JOIN hidden USING (claim) JOIN built_posts ON built_posts.id = post;

CREATE TABLE statement_terms AS SELECT id, terms FROM with_terms('built_statements');

CREATE TABLE Statement AS
SELECT s.* REPLACE (numbered.voice AS voice, numbered.groups AS groups, 'asserts' AS stance,
                    coalesce(is_copy, false) AS is_copy), text AS name, terms, repeats
FROM built_statements s JOIN statement_terms USING (id) JOIN (
    SELECT id, groups, dense_rank() OVER (PARTITION BY claim ORDER BY first_in_claim) AS voice,
           if(id = first_in_claim, count(*) OVER (PARTITION BY first_in_claim) - 1, NULL) AS repeats
    FROM evidence
) numbered USING (id);

CREATE TABLE Mention AS
FROM (
    SELECT m.* REPLACE (coalesce(m.claim, wording.claim) AS claim, coalesce(groups, [entity]) AS groups,
                        coalesce(is_copy, false) AS is_copy, coalesce(voiced.harm, m.harm) AS harm),
           m.sentence AS name
    FROM with_terms('built_mentions') m ANTI JOIN hidden_triples USING (triple)
    LEFT JOIN (SELECT DISTINCT triple, claim FROM built_statements) wording USING (triple)
    LEFT JOIN (SELECT id AS voiced_claim, harm FROM built_claims) voiced
        ON voiced_claim = coalesce(m.claim, wording.claim)
) ANTI JOIN hidden USING (claim);

CREATE TABLE Post AS
SELECT *, coalesce(statements, 0) AS statement_count, strftime(created, '%Y-%m') AS month,
       concat_ws(' ', coalesce(community, platform), strftime(created, '%Y-%m-%d')) AS name
FROM built_posts LEFT JOIN (SELECT post AS id, count(*) AS statements FROM evidence GROUP BY post) USING (id)
WHERE statements > 0 OR id IN (SELECT post FROM Mention);

CREATE TABLE cells AS
SELECT post, left(md5(key || chr(31) || value), 16) AS id, key AS name, value
FROM (SELECT id AS post, unnest(map_entries("columns"), recursive := true) FROM Post);

-- A comma is a decimal point in a column where some number's comma cannot separate thousands.
CREATE TABLE ColumnValue AS
SELECT id, name, value, if(isfinite(parsed), parsed, NULL) AS number FROM (
    SELECT *, bool_or(regexp_full_match(value, '[-+]?(0,\d+|\d+,(\d\d?|\d{4,}))')) OVER (PARTITION BY name)
              AS decimal_commas,
           try_cast(replace(value, ',', if(decimal_commas, '.', '')) AS DOUBLE) AS parsed
    FROM (SELECT DISTINCT id, name, value FROM cells)
);

CREATE TABLE Rating AS
SELECT * EXCLUDE (name), 'Rating of "' || text || '"' AS name FROM ledger_ratings JOIN claim_of USING (triple);

CREATE TABLE Claim AS
WITH counts AS (
    SELECT claim AS id, count(DISTINCT post) AS support, count(DISTINCT author) AS known_authors,
           count(*) FILTER (evidence.id = first_in_claim) AS voices,
           min(created) AS first_seen, max(created) AS last_seen,
           list_sort(list(evidence.id))[:getvariable('first_statements')] AS first_statements
    FROM evidence GROUP BY claim
), readings AS (
    -- Its scope and groups are those that most of its voices give it.
    SELECT claim AS id, arg_min(scope, (-sayers, scope)) AS scope, arg_min(groups, (-sayers, groups)) AS groups
    FROM (SELECT claim, scope, groups, count(*) AS sayers FROM evidence WHERE id = first_in_claim GROUP BY ALL)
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
FROM built_claims JOIN counts USING (id) JOIN readings USING (id) LEFT JOIN means USING (id, text);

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
