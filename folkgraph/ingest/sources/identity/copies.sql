-- Gives each record a `token`. Records with one token are certainly one post; likeness.py then joins those
-- that only may be.
CREATE OR REPLACE TABLE records AS
SELECT * EXCLUDE (text, content, number) REPLACE (coalesce(text_key, md5(text)) AS text_key), length(text) AS size,
    regexp_matches(text, {pattern}, 'i') AS names_a_group
FROM remembered
UNION ALL BY NAME
SELECT * EXCLUDE (number), coalesce(account, number, author) AS person
FROM stored_dropped LEFT JOIN numbers USING (author);

-- An id that different authors or times share is no post's. Times may differ by what a spreadsheet cut off,
-- and those of one text by a time zone.
CREATE OR REPLACE TABLE shared_ids AS
SELECT key FROM (
    SELECT key, max(created) - min(created) AS spread, min(wording) <> max(wording) AS are_worded_apart,
        coalesce(min(account) <> max(account), min(author) <> max(author), false) AS have_two_authors,
        bool_or(created = date_trunc('day', created)) AS has_a_bare_day,
        count(revised) AS revisions, count(account) AS accounts
    FROM records WHERE id_kind = 'native' AND key IN (SELECT key FROM records GROUP BY key HAVING count(*) > 1)
    GROUP BY key
)
WHERE have_two_authors OR revisions = 0 AND CASE
    WHEN are_worded_apart AND NOT has_a_bare_day THEN spread >= INTERVAL 1 MINUTE
    ELSE spread >= INTERVAL 1 DAY AND (are_worded_apart OR accounts = 0)
END;
UPDATE records SET id_kind = 'table', row_mark = NULL, url = NULL WHERE key IN (FROM shared_ids);

-- The versions of one post are a series. A table's row has one only by its id and exact time together.
CREATE OR REPLACE MACRO series(id_kind, key, row_mark, created) AS CASE
    WHEN id_kind = 'native' THEN key
    WHEN row_mark IS NOT NULL AND created <> date_trunc('day', created) THEN hash(row_mark, created)
END;
CREATE OR REPLACE VIEW versions AS
SELECT series(id_kind, key, row_mark, created) AS series, revised, withdrawn, true AS is_record FROM records
UNION ALL SELECT key, revised, withdrawn, false FROM stored_census;
CREATE OR REPLACE TABLE changed AS SELECT DISTINCT series FROM versions WHERE revised IS NOT NULL OR withdrawn;
CREATE OR REPLACE TABLE latest AS
SELECT series, max(revised) AS last_revised, coalesce(bool_or(withdrawn), false) AS is_withdrawn
FROM versions SEMI JOIN changed USING (series)
GROUP BY series
HAVING bool_or(is_record) AND count(*) > 1
    AND (is_withdrawn OR min(coalesce(revised, '-infinity')) < last_revised);

CREATE OR REPLACE TABLE tokens AS
WITH marked AS NOT MATERIALIZED (
    SELECT *, id IS NOT NULL AS is_kept,
        hash(wording, row_mark, link_mark, platform, lower(community), person, created) AS marks,
        -- Equal rows are one post if they have an id or an author, and else as many as there are.
        id_kind = 'rounded' OR id_kind = 'table' AND row_mark IS NULL AND person IS NULL AS is_anonymous
    FROM records LEFT JOIN latest ON latest.series = series(id_kind, key, row_mark, created)
)
SELECT *, CASE WHEN id_kind = 'native' THEN key ELSE coalesce(series, marks) END AS token
FROM marked WHERE NOT is_anonymous
UNION ALL
SELECT *, hash(marks, row_number() OVER (PARTITION BY is_kept, part, marks ORDER BY place))
FROM marked WHERE is_anonymous;
DROP TABLE records;

-- The tokens that may still be one post. A mark that all of a wording's records have divides them further.
CREATE OR REPLACE VIEW alike AS
WITH candidates AS (
    SELECT *, 2 * part::BIGINT + is_kept::INT AS file FROM tokens
    WHERE wording IN (
        SELECT wording FROM tokens WHERE wording IN (SELECT wording FROM tokens WHERE id_kind <> 'native')
        GROUP BY wording HAVING min(token) <> max(token) AND min((part, is_kept)) <> max((part, is_kept))
    )
)
SELECT *, hash(
    wording,
    CASE WHEN bool_and(row_mark IS NOT NULL) OVER worded THEN row_mark END,
    CASE WHEN bool_and(person IS NOT NULL) OVER worded THEN person END,
    CASE WHEN bool_and(created IS NOT NULL) OVER worded THEN (created + INTERVAL 1 SECOND)::DATE END
) AS block
FROM candidates WINDOW worded AS (PARTITION BY wording);
