-- Claims and who said them, from the build's tables (built_*) and the ledger's. The other files go on from here.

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
