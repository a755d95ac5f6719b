-- The posts that count, and the number of all posts read in each community and month.
CREATE TABLE counted AS
SELECT community, month, count(*) AS posts FROM (
    SELECT min(community) AS community, date_trunc('month', min(created))::DATE AS month FROM copies GROUP BY post
    UNION ALL
    SELECT min(community), min(month) FROM stored_census ANTI JOIN tokens USING (key) GROUP BY key
) GROUP BY ALL;

-- "askreddit" and "AskReddit" are one community, which goes by its commonest spelling.
CREATE TABLE communities AS
SELECT lower(community) AS folded, arg_min(community, (-posts, community)) AS usual
FROM (SELECT community, sum(posts) AS posts FROM counted GROUP BY ALL) GROUP BY ALL;
CREATE TABLE census AS SELECT usual AS community, month, sum(posts) AS posts
FROM counted LEFT JOIN communities ON folded = lower(community) GROUP BY ALL;

CREATE TABLE posts AS
SELECT coalesce(new_id, id) AS id, platform, usual AS community, person AS author, created, url, source, row_id,
    columns, text_key AS key
FROM judged_posts LEFT JOIN renamed USING (post) LEFT JOIN communities ON folded = lower(community)
WHERE dropped IS NULL;
CREATE VIEW post_texts AS
SELECT judged_posts.text_key AS key, text FROM judged_posts JOIN stored_posts USING (part, place) WHERE dropped IS NULL;
