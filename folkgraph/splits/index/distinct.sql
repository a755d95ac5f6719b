-- The distinct posts of the view `shard`, whose rows come from several sources and may lack ids or authors.
-- Like rows of one source are separate posts, unless they share an id. A row that lacks its id or its author
-- is taken for a copy of a fuller one from another source, wherever that is possible.
WITH own AS (
    SELECT * FROM (SELECT *, regexp_replace(id, '^([^:]*:)?(t\d_)?', '') AS bare_id FROM shard)
    QUALIFY id IS NULL OR row_number() OVER (PARTITION BY source, wording, author, bare_id ORDER BY id, text) = 1
),
counted AS (
    SELECT *,
        count(*) OVER (PARTITION BY source, wording) AS in_source,
        count(*) OVER (PARTITION BY source, wording, author) AS by_author_in_source
    FROM own
),
-- No source holds a post twice, so there are at least as many posts as the fullest source has.
by_id AS (
    SELECT *,
        max(in_source) OVER (PARTITION BY wording) AS fewest,
        max(by_author_in_source) OVER (PARTITION BY wording, author) AS fewest_by_author
    FROM counted
    QUALIFY id IS NULL OR row_number() OVER (PARTITION BY wording, author, bare_id ORDER BY source) = 1
),
by_author AS (
    SELECT *, id IS NOT NULL AND count(author) OVER (PARTITION BY wording, bare_id) > 0 AS author_is_known
    FROM by_id
    QUALIFY id IS NOT NULL
        OR row_number() OVER (PARTITION BY wording, author ORDER BY id IS NULL, source, text) <= fewest_by_author
),
by_wording AS (
    SELECT id, author, text FROM by_author
    QUALIFY author IS NOT NULL
        OR row_number() OVER (PARTITION BY wording ORDER BY author IS NULL, author_is_known, id, source, text)
            <= greatest(fewest, count(DISTINCT bare_id) OVER (PARTITION BY wording))
)
FROM by_wording
