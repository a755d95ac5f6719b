-- What posts voice without asserting it.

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
