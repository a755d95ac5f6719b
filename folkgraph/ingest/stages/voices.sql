-- From `statements`, their `origins` and `post_texts` to `voiced`: each statement with `voice` and `is_copy`.

-- Case, punctuation, links and handles vary between copies, so only the words count.
CREATE MACRO bare(text) AS
    regexp_replace(lower(text), '[''’]|https?://\S+|www\.\S+|@[\w.]+|\bu/[\w-]+|\[(user|link|phone)\]', '', 'g');
CREATE MACRO words_of(text) AS regexp_extract_all(bare(text), '\p{Han}|[\pL\pN]+');
CREATE MACRO joined(words) AS ' ' || array_to_string(words, ' ') || ' ';
-- People do not write ten words alike by chance.
CREATE MACRO is_long(words) AS len(words) >= 10;
-- Nor twenty around a shorter sentence, from some place in a post; a shorter post counts whole.
CREATE MACRO twenty(words, place) AS joined(words[greatest(1, least(place, len(words) - 19)):][:20]);

-- Few sentences share even their letters with another, which is much sooner told than their words.
CREATE TABLE alike AS
SELECT post, sentence FROM (SELECT DISTINCT post, sentence FROM statements WHERE mode <> 'imported')
QUALIFY count(*) OVER (PARTITION BY replace(regexp_replace(bare(sentence), '[^a-z ]+', '', 'g'), ' ', '')) > 1;

CREATE TABLE repeated AS
SELECT post, sentence, key, words_of(sentence) AS words, joined(words) AS wording,
       coalesce(author, post) AS own_voice, coalesce(author, url, created::STRING) IS NULL AS is_bare,
       row_number() OVER (ORDER BY created NULLS LAST, author IS NULL, url IS NULL, post, sentence) AS turn
FROM alike JOIN origins ON origins.id = post
QUALIFY count(DISTINCT post) OVER (PARTITION BY wording) > 1;

-- The long texts that each sentence stands in: itself, or else with what goes before it and with what follows.
CREATE TABLE long_texts AS
WITH placed AS (
    SELECT turn, wording, words, words_of(text) AS whole,
           len(words_of(left(joined(whole), strpos(joined(whole), wording)))) + 1 AS place
    FROM repeated JOIN (SELECT DISTINCT key, text FROM post_texts SEMI JOIN repeated USING (key)) USING (key)
    WHERE NOT is_long(words)
)
SELECT turn, wording, '' AS around FROM repeated WHERE is_long(words)
UNION ALL
SELECT turn, wording, unnest([twenty(whole, place), twenty(whole, place + len(words) - 20)])
FROM placed WHERE is_long(whole);

CREATE TABLE originals AS
WITH numbered AS (
    SELECT turn, wording, is_bare, row_number() OVER (PARTITION BY wording, is_bare ORDER BY turn) AS number
    FROM repeated WHERE len(words) >= 5
)
SELECT turn, min(original) AS original FROM (
    SELECT turn, min(turn) OVER (PARTITION BY wording, around) AS original FROM long_texts
    UNION ALL
    -- A row with no author, time or link that repeats five words or more of a post with one was taken from that
    -- post, as a list of titles is. A post accounts for one such row: forty equal answers to a survey stay forty.
    SELECT bare.turn, traced.turn FROM numbered bare JOIN numbered traced USING (wording, number)
    WHERE bare.is_bare AND NOT traced.is_bare
) GROUP BY turn;

-- An export says whose voice each of its statements is.
CREATE TABLE voiced AS
WITH copies AS (
    SELECT later.post, later.sentence, earlier.own_voice AS copied
    FROM repeated later JOIN originals USING (turn) JOIN repeated earlier ON earlier.turn = original
    WHERE earlier.post <> later.post
)
SELECT statements.* REPLACE (
    coalesce(voice, copied, author, post) AS voice, coalesce(is_copy, copied IS NOT NULL) AS is_copy
)
FROM statements JOIN origins ON origins.id = post LEFT JOIN copies USING (post, sentence);
