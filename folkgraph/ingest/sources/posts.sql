-- One slab of records in; for each, its place in the census and its post or the reason why it is dropped.
-- `fields` has a column for each role of columns.py. CASE keeps the costly parts off the posts that are
-- dropped, which are nearly all.
WITH fields AS ({fields}),

-- Reddit numbers comments (t1) and submissions (t3) apart, so an id needs its kind.
kinds AS (
    SELECT *,
        try_cast(time AS DOUBLE) AS epoch,
        CASE WHEN {is_reddit} THEN CASE
            WHEN starts_with(id, 't1_') OR starts_with(id, 't3_') THEN left(id, 2)
            WHEN thread = id THEN 't3'
            WHEN coalesce(thread, reply) IS NOT NULL THEN 't1'
            WHEN submission IS NOT NULL THEN 't3'
            WHEN comment IS NOT NULL OR regexp_matches(url, '/comments/\w+/[^/]*/\w') THEN 't1'
            WHEN contains(url, '/comments/') THEN 't3'
        END END AS kind,
        CASE WHEN text IN ('[deleted]', '[removed]', '[ Removed by Reddit ]') THEN NULL ELSE text END AS body
    FROM fields
),

-- An id is the platform's own only where it cannot be a row number.
natives AS (
    SELECT *,
        CASE
            WHEN kind IS NULL THEN NULL
            WHEN starts_with(id, kind || '_') THEN id
            WHEN {is_json} OR coalesce(thread, url) IS NOT NULL OR regexp_matches(id, '^[0-9]*[a-z]|^[0-9]{{6}}')
                THEN kind || '_' || id
        END AS fullname,
        CASE
            WHEN {is_reddit} THEN NULL
            WHEN tweet IS NOT NULL OR regexp_full_match(id, {tweet_id}) THEN id
            ELSE nullif(regexp_extract(url, '^https?://(?:\w+\.)?(?:twitter|x)\.com/[\w/]+/status/(\d+)', 1), '')
        END AS status,
        CASE
            WHEN title IS NULL OR kind = 't1' THEN body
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
        CASE WHEN time IS NULL OR {no_time} THEN NULL ELSE coalesce({machine_time}, typed_time(time)) END AS created
    FROM kinds
),

judged AS (
    SELECT *,
        CASE
            WHEN fullname IS NOT NULL THEN 'reddit:' || fullname
            WHEN status IS NOT NULL THEN 'x:' || status
            -- A table's own id stays readable, but only the content can tell two tables' "1" apart. The
            -- author is hashed with the workspace's key, or the id would confirm a guess at the name.
            ELSE concat('file:', left(id, 64) || '~', left(md5(concat_ws(
                chr(31), id, place, created, replace(trim(whole, chr(32) || chr(9) || chr(10) || chr(13)), chr(13), ''),
                CASE WHEN id IS NULL THEN md5($key || lower(trim(author))) END
            )), 16))
        END AS post_id,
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
        END AS dropped
    FROM natives
)

SELECT
    number,
    dropped,
    CASE
        WHEN dropped = 'bad_line' THEN coalesce(problem, 'it is not a JSON object with a text')
        WHEN created IS NULL AND time IS NOT NULL AND NOT coalesce({no_time}, false) THEN 'its time cannot be read'
    END AS problem,
    md5_number_lower(post_id) AS key,
    place AS community,
    created,
    CASE WHEN dropped IS NULL THEN post_id END AS id,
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
            AND (NOT {is_reddit} OR fullname IS NULL OR contains(url, '/' || fullname[4:]))
            THEN CASE WHEN starts_with(url, '/') THEN 'https://www.reddit.com' || url ELSE url END
        WHEN kind = 't3' THEN 'https://www.reddit.com/comments/' || fullname[4:] || '/'
        WHEN thread IS NOT NULL
            THEN 'https://www.reddit.com/comments/' || replace(thread, 't3_', '') || '/_/' || fullname[4:] || '/'
        -- Without its thread, a comment has no page, but Reddit can still look it up.
        ELSE 'https://www.reddit.com/api/info?id=' || fullname
    END AS url,
    CASE WHEN dropped IS NULL THEN whole END AS text
FROM judged
