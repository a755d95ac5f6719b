-- The claims' statements, and the posts that hold a statement or a mention.

CREATE TABLE statement_terms AS SELECT id, terms FROM with_terms('built_statements');

CREATE TABLE Statement AS
SELECT s.* REPLACE (numbered.voice AS voice, numbered.groups AS groups, 'asserts' AS stance,
                    coalesce(is_copy, false) AS is_copy), text AS name, terms, repeats
FROM built_statements s JOIN statement_terms USING (id) JOIN (
    SELECT id, groups, dense_rank() OVER (PARTITION BY claim ORDER BY first_in_claim) AS voice,
           if(id = first_in_claim, count(*) OVER (PARTITION BY first_in_claim) - 1, NULL) AS repeats
    FROM evidence
) numbered USING (id);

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
