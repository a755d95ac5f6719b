-- One slab of records in; for each, its place in the census and its post or the reason why it is dropped.
-- `fields` has a column for each role of columns.py. CASE keeps the costly parts off the posts that are
-- dropped, which are nearly all.
WITH fields AS ({fields}),

-- Reddit numbers comments (kind 1) and submissions (kind 3) apart, so an id needs its kind.
kinds AS (
    SELECT *,
        try_cast(time AS DOUBLE) AS epoch,
        starts_with(id, 't1_') OR starts_with(id, 't3_') AS has_kind,
        CASE WHEN {is_reddit} THEN CASE
            WHEN has_kind THEN id[2]
            WHEN thread = id THEN '3'
            WHEN thread IS NOT NULL OR reply IS NOT NULL THEN '1'
            WHEN submission IS NOT NULL THEN '3'
            WHEN comment IS NOT NULL OR regexp_matches(url, '/comments/\w+/[^/]*/\w') THEN '1'
            WHEN contains(url, '/comments/') THEN '3'
        END END AS kind,
        CASE WHEN text IN ('[deleted]', '[removed]', '[ Removed by Reddit ]') THEN NULL ELSE text END AS body
    FROM fields
),

-- An id is the platform's own only where it cannot be a row number.
natives AS (
    SELECT *,
        CASE
            WHEN kind IS NULL THEN NULL
            WHEN has_kind THEN id[4:]
            WHEN {is_json} OR coalesce(thread, url) IS NOT NULL OR regexp_matches(id, '^\d*[a-z]|^\d{{6}}') THEN id
        END AS reddit_id,
        CASE
            WHEN {is_reddit} THEN NULL
            WHEN tweet IS NOT NULL OR regexp_full_match(id, {tweet_id}) THEN id
            ELSE nullif(regexp_extract(url, '^https?://(?:\w+\.)?(?:twitter|x)\.com/[\w/]+/status/(\d+)', 1), '')
        END AS status,
        CASE
            WHEN title IS NULL OR kind = '1' THEN body
            WHEN body IS NULL THEN title
            ELSE title || chr(10) || chr(10) || body
        END AS whole,
        CASE
            WHEN NOT {is_reddit} THEN community
            -- A post on somebody's own page has their name for its subreddit.
            WHEN starts_with(community, 'u_') OR starts_with(community, 'u/') THEN NULL
            WHEN starts_with(community, 'r/') THEN community[3:]
            WHEN starts_with(community, '/r/') THEN community[4:]
            ELSE community
        END AS place,
        coalesce({machine_time}, CASE WHEN NOT ({no_time}) THEN typed_time(time) END) AS created
    FROM kinds
),

judged AS (
    SELECT *,
        CASE
            WHEN problem IS NOT NULL OR ({is_json} AND coalesce(id, text, title) IS NULL) THEN 'bad_line'
            WHEN whole IS NULL THEN CASE WHEN text IS NULL THEN 'no_text' ELSE 'deleted' END
            WHEN NOT {is_reddit} AND (
                starts_with(whole, 'RT @') OR regexp_matches(retweet, '^(?i:retweeted|true|[1-9])')
            ) THEN 'retweet'
            WHEN NOT regexp_matches(whole, $pattern, 'i') THEN 'no_entity'
            WHEN list_contains($bots, lower(author))
                OR ({is_reddit} AND regexp_matches(author, '[-_](?i:bot)\d*$|[a-z]Bot$|-ModTeam$')) THEN 'bot'
            WHEN length(whole) > {max_text} THEN 'too_long'
        END AS dropped,
        -- A table's own id stays readable, but only the content can tell two tables' "1" apart. The author
        -- and the link are hashed with the workspace's key, or the id would confirm a guess at the name.
        CASE WHEN reddit_id IS NULL AND status IS NULL THEN concat('file:', left(id, 64) || '~', left(md5(concat_ws(
            chr(31), id, place, created, trim(replace(whole, chr(13), ''), ' ' || chr(9) || chr(10)),
            CASE WHEN id IS NULL AND coalesce(author, url) IS NOT NULL
                THEN md5($key || concat(lower(trim(author)), chr(31), url)) END
        )), 16)) END AS content_id
    FROM natives
)

SELECT
    number,
    dropped,
    CASE
        WHEN dropped = 'bad_line' THEN coalesce(problem, 'it is not a JSON object with a text')
        WHEN created IS NOT NULL THEN NULL
        WHEN NOT ({no_time}) THEN 'its time cannot be read'
    END AS problem,
    -- Hashing every id would take a fifth of the scan, and a native one fits in 64 bits as it is.
    CASE
        WHEN strlen(reddit_id) < 8 THEN encode(kind || reddit_id)::BIT::UBIGINT
        ELSE coalesce(try_cast(status AS UBIGINT), md5_number_lower(coalesce(kind || reddit_id, status, content_id)))
    END AS key,
    place AS community,
    created,
    CASE WHEN dropped IS NULL THEN coalesce('reddit:t' || kind || '_' || reddit_id, 'x:' || status, content_id) END AS id,
    CASE WHEN dropped IS NULL THEN CASE
        WHEN {is_reddit} THEN 'reddit' WHEN status IS NOT NULL THEN 'x' ELSE coalesce(lower(platform), 'file')
    END END AS platform,
    CASE WHEN dropped IS NULL THEN coalesce(author, author_number) END AS author,
    CASE
        WHEN dropped IS NOT NULL THEN NULL
        WHEN status IS NOT NULL THEN 'https://x.com/i/status/' || status
        WHEN regexp_matches(url, '^(https?://|/r/)')
            AND NOT regexp_matches(url, '/(@|~|u_|(u|user|users|profile|people|in)/)')
            AND NOT coalesce(strlen(author) > 2 AND contains(lower(url), lower(ltrim(trim(author), '@'))), false)
            -- Elsewhere in a table from Reddit, `url` is what the post links to.
            AND (NOT {is_reddit} OR reddit_id IS NULL OR contains(url, '/' || reddit_id))
            THEN CASE WHEN starts_with(url, '/') THEN 'https://www.reddit.com' || url ELSE url END
        WHEN kind = '3' THEN 'https://www.reddit.com/comments/' || reddit_id || '/'
        WHEN thread IS NOT NULL
            THEN 'https://www.reddit.com/comments/' || replace(thread, 't3_', '') || '/_/' || reddit_id || '/'
        -- Without its thread, a comment has no page, but Reddit can still look it up.
        ELSE 'https://www.reddit.com/api/info?id=t1_' || reddit_id
    END AS url,
    CASE WHEN dropped IS NULL THEN whole END AS text,
    CASE WHEN dropped IS NULL THEN $source END AS source,
    CASE WHEN dropped IS NULL THEN judged.id END AS row_id,
    CASE WHEN dropped IS NULL THEN map_from_entries([pair FOR pair IN kept IF pair.v <> '']) END AS columns,
    CASE WHEN dropped IS NULL THEN md5_number_lower(regexp_replace(whole, '\s', '', 'g')) END AS wording
FROM judged
