-- Traits, and the testimony that findings are counted from. It goes on from counts.sql.

-- Of the corrections that meet in one claim, the last counts. One without a side takes the trait away.
CREATE TABLE expressions AS
WITH corrected AS (
    SELECT coalesce(claim, triple) AS triple, trait, holds, 1.0 AS score
    FROM corrections LEFT JOIN claim_of USING (triple)
    QUALIFY row_number() OVER (PARTITION BY coalesce(claim, triple), trait ORDER BY place DESC) = 1
)
SELECT triple, trait, arg_max(holds, (score, holds)) AS holds, max(score) AS score
FROM (FROM built_expressions ANTI JOIN corrected USING (triple, trait) UNION ALL BY NAME FROM corrected)
WHERE holds IS NOT NULL AND trait IN (SELECT id FROM built_traits) GROUP BY ALL;

CREATE TABLE EXPRESSES AS SELECT id AS source, trait AS target, holds, score FROM Claim JOIN expressions ON triple = id;

CREATE TABLE MENTION_EXPRESSES AS SELECT id AS source, trait AS target, holds, score
FROM Mention JOIN expressions ON expressions.triple = coalesce(claim, Mention.triple);

CREATE MACRO finding_id(entity, trait, holds) AS left(md5(concat_ws(' ', entity, trait, holds)), 16);

-- What is said of a state is no finding about its people.
CREATE VIEW of_people AS FROM Claim WHERE scope IS DISTINCT FROM 'state';

CREATE TABLE EVIDENCE_FOR AS
SELECT source, finding_id(entity, target, holds) AS target, entity, target AS trait, holds, score
FROM EXPRESSES JOIN of_people ON id = source;

CREATE TABLE described_findings AS
SELECT DISTINCT target AS id, entity, kind, trait, facet, holds,
       concat(e.name, ' ', if(holds, says, denies), '.') AS text
FROM EVIDENCE_FOR JOIN built_entities e ON e.id = entity JOIN built_traits t ON t.id = trait;

-- A row for each finding and each statement or mention that bears on it, with its post's `id` and properties.
-- The best quotations rank first: surely assigned, no copy, and of a length that reads well alone.
CREATE TABLE testimony AS
WITH said AS (
    SELECT e.id AS saying, e.claim, 'asserts' AS stance, c.entity, trait, holds, score, e.post, e.voice, e.groups,
           sentence, coalesce(is_copy, false) AS is_copy, warmth, competence, harm
    FROM evidence e JOIN EVIDENCE_FOR ON source = e.claim JOIN Claim c ON c.id = e.claim
    JOIN built_statements s ON s.id = e.id
    UNION ALL BY NAME
    SELECT m.id AS saying, stance, entity, target AS trait, holds, score, post,
           coalesce(voice, author, post) AS voice, groups, sentence, is_copy
    FROM Mention m JOIN MENTION_EXPRESSES x ON x.source = m.id JOIN built_posts p ON p.id = post
    WHERE scope IS DISTINCT FROM 'state'
), ranked AS (
    SELECT * EXCLUDE (voice, score, is_copy), dense_rank() OVER (ORDER BY voice)::INT AS sayer,
           row_number() OVER (
               ORDER BY is_copy, length(sentence) NOT BETWEEN 20 AND 160, round(score, 1) DESC, saying, trait
           )::INT AS rank
    FROM said
), roles AS (
    SELECT *, if(stance = 'asserts', 'for', 'mention') AS role FROM ranked
    UNION ALL SELECT * REPLACE (NOT holds AS holds), 'against' FROM ranked WHERE stance = 'asserts'
    UNION ALL SELECT *, 'against' FROM ranked WHERE stance = 'rejects'
)
SELECT f.id AS finding, roles.* EXCLUDE (post), p.id, community, platform, source, row_id, created
FROM roles JOIN described_findings f USING (entity, trait, holds) JOIN built_posts p ON p.id = post
ORDER BY entity, finding, rank;

CREATE TABLE SHARES_VOICE AS
SELECT DISTINCT saying AS source, first.saying AS target FROM (
    SELECT saying, claim, min({saying: saying, claim: claim}) OVER (PARTITION BY finding, sayer) AS first
    FROM testimony WHERE role = 'for'
) WHERE claim <> first.claim;

-- An emergent trait is named by a claim's words, so it goes when its claims are hidden.
CREATE TABLE Trait AS
SELECT *, says AS name, coalesce(claims, 0) AS claim_count, coalesce(sayers, 0) AS voices,
       coalesce(entities, 0) AS entity_count
FROM built_traits
LEFT JOIN (SELECT target AS id, count(*) AS claims FROM EXPRESSES GROUP BY ALL) USING (id)
LEFT JOIN (
    SELECT trait AS id, count(DISTINCT sayer) AS sayers, count(DISTINCT entity) AS entities
    FROM testimony WHERE role = 'for' GROUP BY ALL
) USING (id)
WHERE origin IS DISTINCT FROM 'emergent' OR claims > 0 OR id IN (SELECT target FROM MENTION_EXPRESSES);

-- A voice's mean is over its distinct claims, so that saying a thing again moves nothing.
CREATE VIEW scored_voices AS
SELECT entity, avg(warmth) AS warmth, avg(competence) AS competence, avg(harm) AS harm
FROM (SELECT claim, sayer FROM evidence WHERE id = first_in_claim) JOIN of_people ON id = claim
WHERE warmth IS NOT NULL GROUP BY entity, sayer;
