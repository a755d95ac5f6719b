-- From the records and their tokens to one row for each post, and the census.
CREATE OR REPLACE VIEW copies AS
SELECT * EXCLUDE (token), coalesce(joins, token) AS post FROM tokens LEFT JOIN joined_tokens USING (token);

CREATE OR REPLACE TABLE winners AS
WITH kept AS NOT MATERIALIZED (
    -- The newest text counts, or else the longest. The platform's own record gives the id.
    SELECT *, (revised IS NOT NULL, revised, size, id_kind = 'native', row_id IS NOT NULL) AS merit
    FROM copies WHERE is_kept
),
repeated AS (SELECT post FROM kept GROUP BY post HAVING count(*) > 1)
SELECT post, id, url, platform, community, person, created, source, row_id, columns, text_key, names_a_group,
    part, place, key, revised, last_revised, is_withdrawn, 1 AS copies
FROM kept ANTI JOIN repeated USING (post)
UNION ALL
SELECT post,
    arg_min(id, (id_kind <> 'native', row_mark IS NULL, length(id), id)),
    arg_min(url, (id_kind <> 'native', -epoch(revised), -length(url), url)),
    coalesce(min(nullif(platform, 'file')), 'file'),
    min(community),
    arg_min(person, (account IS NULL, person)),
    arg_min(created, (created = date_trunc('day', created), second(created) = 0, created)),
    unnest(first((source, row_id) ORDER BY cardinality(columns) > 0 DESC, merit DESC, source, row_id)),
    list_reduce(list(columns ORDER BY merit, source DESC, columns), lambda a, b: map_concat(a, b)),
    unnest(first((text_key, names_a_group, part, place) ORDER BY merit DESC, text_key)),
    min(key), max(revised), max(last_revised), bool_or(is_withdrawn), count(*)
FROM kept SEMI JOIN repeated USING (post) GROUP BY post;

CREATE OR REPLACE VIEW judged_posts AS
SELECT *, CASE
    WHEN is_withdrawn THEN 'deleted'
    -- Its newest version was dropped: it names no group any more, or was removed.
    WHEN coalesce(revised, '-infinity') < last_revised THEN 'outdated'
    WHEN NOT names_a_group THEN 'no_entity'
END AS dropped
FROM winners;

-- Different posts that came with one id get ids of their own.
CREATE OR REPLACE TABLE renamed AS
SELECT post, 'file:' || left(md5(post::VARCHAR), 16) AS new_id FROM winners
WHERE key IN (FROM shared_ids) OR id IN (SELECT id FROM winners GROUP BY id HAVING count(*) > 1);
