-- A file's records in; for each, its place in the census, and the reason why it is dropped or its post.
-- `fields` has a column for each role of formats.toml. CASE keeps the costly parts off the posts that are
-- dropped, which are nearly all. What stands between /* < and > */ never applies to a Reddit dump, and is cut
-- from its query: planning it would take as long as scanning 15,000 comments.
WITH fields AS ({fields}),

cleaned AS (
    SELECT *,
        try_cast(time AS DOUBLE) AS epoch,
        lower(trim(coalesce({platform_name}, platform))) AS stated,
        regexp_replace(stated, '^(?:www\.)?(\w+)(?:-comments|\.com|\.net|\.app)+$', '\1') AS site,
        {is_reddit} AND coalesce(site = 'reddit', true) AS is_reddit,
        CASE WHEN {is_dump} THEN false /*<*/ ELSE is_scientific(id) OR {rounded_ids} /*>*/ END AS is_rounded,
        CASE
            WHEN {thread_ids} OR is_rounded THEN NULL
            WHEN {is_dump} THEN id
            /*<*/ WHEN address IS NOT NULL THEN regexp_extract(address, '([^/]+)/?$', 1)
            -- pandas writes 17 as 17.0, and people shield ids from spreadsheets as '17 or ="17".
            WHEN NOT is_blank(id) THEN regexp_replace(id, '^(?:''|=")?(\d+)(?:\.0|")?$', '\1') /*>*/
        END AS own_id,
        CASE
            WHEN {is_json} THEN text
            /*<*/ -- A script printed bytes, whose escapes would hide a group's name from the pattern.
            WHEN starts_with(text, 'b''') AND ends_with(text, '''') OR starts_with(text, 'b"') AND ends_with(text, '"')
            THEN coalesce(try(decode(regexp_replace(
                replace(replace(text[3:-2], '\\', '\x5C'), '\n', '\x0A'), '\\[rt]|\\([^x])', '\1', 'g'
            )::BLOB)), text)
            -- twarc-csv and many scripts escape line ends.
            WHEN contains(text, '\n') AND ({is_x} OR regexp_matches(text, '\\n(\\n|[^a-z])'))
                THEN replace(replace(text, '\r\n', chr(10)), '\n', chr(10))
            ELSE text /*>*/
        END AS said,
        coalesce({machine_time}, CASE WHEN NOT (is_blank(time) OR coalesce(epoch < 1900, false)) THEN typed_time(time) END)
            AS created
    FROM fields
),

-- Reddit numbers comments (kind 1) and submissions (kind 3) apart, so an id needs its kind.
kinds AS (
    SELECT *,
        starts_with(own_id, 't1_') OR starts_with(own_id, 't3_') AS has_kind,
        CASE WHEN is_reddit THEN CASE
            WHEN has_kind THEN own_id[2]
            WHEN thread = own_id THEN '3'
            WHEN thread IS NOT NULL AND NOT {thread_ids} OR reply IS NOT NULL THEN '1'
            WHEN {has_selftext} AND comment <> submission THEN '1'
            WHEN submission IS NOT NULL AND NOT {thread_titles} THEN '3'
            WHEN comment IS NOT NULL AND title IS NULL OR regexp_matches(url, '/comments/\w+/[^/]*/\w') THEN '1'
            WHEN contains(url, '/comments/') AND NOT {thread_titles} THEN '3'
        END END AS kind,
        body(said) AS body
    FROM cleaned
),

-- An id is the platform's own only where the file shows the platform, and the id cannot be a row number.
natives AS (
    SELECT *,
        CASE
            WHEN kind IS NULL THEN NULL
            WHEN has_kind THEN own_id[4:]
            WHEN {is_json} OR coalesce(thread, url) IS NOT NULL OR regexp_matches(own_id, '^\d*[a-z]|^\d{{6}}') THEN own_id
        END AS reddit_id,
        CASE
            WHEN is_reddit OR site NOT IN ('x', 'twitter') OR {is_declared} AND NOT {is_x} THEN NULL::VARCHAR
            /*<*/ WHEN {is_x} AND ({is_declared} OR tweet IS NOT NULL) AND own_id IS NOT NULL THEN own_id
            WHEN ({is_x} OR site IS NOT NULL) AND regexp_full_match(own_id, '\d{{10,19}}') THEN own_id
            -- The upper bits of X's ids are the time of posting.
            WHEN regexp_full_match(own_id, '\d{{18,19}}')
                AND abs((try_cast(own_id AS UBIGINT) >> 22) + 1288834974657 - epoch_ms(created)) < 2 * 864e5 THEN own_id
            ELSE nullif(regexp_extract(url, '^https?://(?:\w+\.)?(?:twitter|x)\.com/[\w/]+/status/(\d+)', 1), '') /*>*/
        END AS status,
        CASE WHEN status IS NOT NULL THEN coalesce(nullif(regexp_extract(original, '^\D*(\d+)(\W|$)', 1), ''), status) END
            AS first_status,
        coalesce(scope, nullif(regexp_extract(address, '://([^/]+)', 1), '')) AS within,
        -- A scope may be a person, so it is hashed with the workspace's key.
        CASE WHEN {is_declared} AND NOT {is_x} THEN coalesce(site, {platform}) || ':' || own_id
            || coalesce('~' || left(md5($key || within), 8), '') END AS other_id,
        coalesce(reddit_id, status, other_id) IS NOT NULL AS is_native,
        CASE
            WHEN title IS NULL OR kind = '1' OR {thread_titles} THEN body
            WHEN body IS NULL THEN title
            ELSE title || chr(10) || chr(10) || body
        END AS whole,
        CASE
            WHEN NOT is_reddit THEN community
            -- A post on somebody's own page has their name for its subreddit.
            WHEN starts_with(community, 'u_') OR starts_with(community, 'u/') THEN NULL
            WHEN starts_with(community, 'r/') THEN community[3:]
            WHEN starts_with(community, '/r/') THEN community[4:]
            ELSE community
        END AS place,
        coalesce(text = '[deleted]', false) OR is_set(withdrawn) AS is_withdrawn
    FROM kinds
),

judged AS (
    SELECT *,
        CASE
            WHEN problem IS NOT NULL OR NOT is_parsed THEN 'bad_line'
            WHEN {has_other_records} AND is_post IS NULL THEN 'not_a_post'
            WHEN {is_json} AND coalesce(id, address, text, title) IS NULL THEN 'bad_line'
            WHEN is_withdrawn THEN 'deleted'
            WHEN NOT is_reddit AND (starts_with(whole, 'RT @') OR is_set(repost)) THEN 'retweet'
            WHEN whole IS NULL THEN CASE WHEN text IS NULL THEN 'no_text' ELSE 'deleted' END
            WHEN NOT regexp_matches(whole, $pattern, 'i') THEN 'no_entity'
            WHEN $known <> '' AND regexp_matches(whole, $known, 'i') THEN 'no_entity'
            WHEN list_contains($bots, lower(author)) OR CASE WHEN is_reddit OR starts_with(author, 'u/') THEN
                list_contains($bots, lower(author[3:])) OR regexp_matches(author, '[-_](?i:bot)\d*$|[a-z]Bot$|-ModTeam$')
            END THEN 'bot'
            WHEN length(whole) > {max_text} THEN 'too_long'
        END AS dropped,
        -- Only the content can tell two tables' "1" apart. The author and the link are hashed with the
        -- workspace's key, or the id would confirm a guess at the name. Tombstones hold this hash: it must not change.
        CASE WHEN {identify} AND NOT is_native AND coalesce(author, url) IS NOT NULL
            THEN md5($key || concat(lower(trim(author)), chr(31), url)) END AS signature,
        CASE WHEN {identify} AND NOT is_native THEN left(md5(concat_ws(
            chr(31), id, place, created,
            unpadded(replace(nullif(concat_ws(chr(10) || chr(10), title, body(text)), ''), chr(13), '')),
            CASE WHEN id IS NULL THEN signature END
        )), 16) END AS content,
        concat('file:', left(id, 64) || '~', content) AS content_id
    FROM natives
),

-- Every record but those that a dump drops gets what identity/ knows its copies by.
detailed AS (
    SELECT *,
        dropped IS NULL OR NOT ({is_dump} AND is_native) AS is_detailed,
        CASE WHEN is_detailed THEN CASE WHEN {is_dump} THEN author /*<*/ ELSE author_name(author) /*>*/ END END AS name,
        CASE WHEN is_reddit THEN NULL::VARCHAR /*<*/ WHEN is_detailed AND is_native
            THEN author_name(coalesce(account, CASE WHEN starts_with(address, 'at://') THEN within END)) /*>*/ END AS number_of_author,
        CASE
            WHEN dropped IS NOT NULL THEN NULL
            WHEN is_native AND NOT coalesce(is_personal(id), false) THEN coalesce(id, own_id)
            WHEN NOT (is_personal(id) /*<*/ OR holds_name(id, name) OR holds_name(id, account) /*>*/) THEN id
        END AS row_id,
        CASE WHEN reddit_id IS NOT NULL AND dropped IS NULL THEN
            regexp_extract(url, '^(?:https?://(?:\w+\.)?reddit\.com)?/r/[\w.]+/comments/[^?#]+') END AS permalink
    FROM judged
)

SELECT
    number,
    dropped,
    CASE
        WHEN dropped = 'bad_line' THEN coalesce(problem, 'it is not a JSON object with a text')
        WHEN created IS NOT NULL THEN NULL
        -- Small numbers are turns of a dialogue, or -1 for unknown.
        WHEN NOT (is_blank(time) OR coalesce(epoch < 1900, false)) THEN 'its time cannot be read'
    END AS problem,
    CASE
        WHEN reddit_id IS NOT NULL THEN reddit_key(kind, reddit_id)
        WHEN status IS NOT NULL THEN x_key(first_status)
        WHEN {identify} THEN md5_number_lower(coalesce(other_id, content_id))
    END AS key,
    coalesce({community_name}, CASE
        WHEN is_reddit THEN place /*<*/ WHEN NOT (is_personal(place) OR holds_name(place, name)) THEN tidy(place) /*>*/
    END) AS community,
    created,
    CASE WHEN coalesce(edited, retrieved, original) IS NOT NULL AND dropped IS DISTINCT FROM 'no_text' THEN greatest(
        machine_time(retrieved),
        CASE WHEN is_set(edited) THEN coalesce(machine_time(edited), created + INTERVAL 1 SECOND, 'epoch') END,
        CASE WHEN first_status <> status THEN epoch_ms(((try_cast(status AS UBIGINT) >> 22) + 1288834974657)::BIGINT) END
    ) END AS revised,
    is_withdrawn AS withdrawn,
    -- In a list, so that the records without them cost nothing to hand over.
    CASE WHEN is_detailed THEN [struct_pack(
        id_kind := CASE WHEN is_native THEN 'native' WHEN is_rounded THEN 'rounded' ELSE 'table' END,
        wording := CASE WHEN {identify} THEN wording(coalesce(whole, text, '')) END,
        row_mark := CASE WHEN {identify} THEN row_mark(coalesce(status, own_id)) END,
        link_mark := CASE WHEN NOT is_native THEN md5_number_lower(url) END,
        platform := CASE
            WHEN is_reddit THEN 'reddit'
            WHEN status IS NOT NULL THEN 'x'
            WHEN {is_declared} THEN coalesce(site, {platform})
            ELSE coalesce(stated, 'file')
        END,
        author := coalesce(name, number_of_author /*<*/, author_name(account) /*>*/),
        account := number_of_author,
        post := CASE WHEN dropped IS NULL THEN struct_pack(
            id := CASE
                WHEN is_native THEN coalesce('reddit:t' || kind || '_' || reddit_id, 'x:' || first_status, other_id)
                WHEN NOT {identify} THEN NULL
                WHEN id IS NULL OR own_id IS NOT NULL AND row_id IS NOT NULL THEN content_id
                ELSE 'file:' || left(md5(concat(content, $key || lower(name))), 16)
            END,
            content := content,
            signature := signature,
            row_id := row_id,
            url := CASE
                WHEN status IS NOT NULL THEN 'https://x.com/i/status/' || status
                WHEN reddit_id IS NULL THEN {link}
                -- A permalink spells out the title, and may be on somebody's own page.
                WHEN contains(permalink, '/' || reddit_id) AND NOT contains(permalink, '/r/u_') AND NOT coalesce(
                    strlen(name) > 2 AND contains(lower(permalink), lower(name)) OR regexp_matches(title, '\bu/|@'), false
                ) THEN CASE WHEN starts_with(permalink, '/') THEN 'https://www.reddit.com' || permalink ELSE permalink END
                WHEN kind = '3' THEN 'https://www.reddit.com/comments/' || reddit_id || '/'
                WHEN thread IS NOT NULL
                    THEN 'https://www.reddit.com/comments/' || replace(thread, 't3_', '') || '/_/' || reddit_id || '/'
                -- Without its thread, a comment has no page, but Reddit can still look it up.
                ELSE 'https://www.reddit.com/api/info?id=t1_' || reddit_id
            END,
            own_url := CASE WHEN {identify} AND NOT is_native THEN regexp_replace(url, '^/r/', 'https://www.reddit.com/r/') END,
            -- Texts are read as Markdown, where a quote runs on. On other platforms it ends with its line.
            text := CASE WHEN NOT is_reddit AND (is_native OR site <> 'reddit')
                THEN regexp_replace(whole, '(?m)^((?:>|&gt;).*\n)\n?', '\1' || chr(10), 'g') ELSE whole END,
            columns := map_from_entries([pair FOR pair IN kept IF pair.value <> ''])
        ) END
    )] END AS details
FROM detailed
