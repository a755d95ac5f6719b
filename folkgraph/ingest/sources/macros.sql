-- What posts.sql, the survey and the upgrade of stored parts share.

-- The time, where it is counted from 1970 (the unit shows in the size), ISO 8601 or Twitter's.
CREATE OR REPLACE MACRO counted_time(epoch) AS CASE
    WHEN epoch BETWEEN 1e8 AND 5e9 THEN make_timestamp(epoch::BIGINT * 1000000)
    WHEN epoch BETWEEN 5e11 AND 5e12 THEN make_timestamp((epoch / 1e3)::BIGINT * 1000000)
    WHEN epoch BETWEEN 5e14 AND 5e15 THEN make_timestamp((epoch / 1e6)::BIGINT * 1000000)
    WHEN epoch BETWEEN 5e17 AND 5e18 THEN make_timestamp((epoch / 1e9)::BIGINT * 1000000)
END;
CREATE OR REPLACE MACRO spelt_time(time) AS CASE
    WHEN regexp_matches(time, '^(19|20)\d\d-\d\d-\d\d([T ][\d:.]+(Z|[+-][\d:]+)?)?$')
        THEN try_cast(time AS TIMESTAMPTZ)::TIMESTAMP
    ELSE try_strptime(time, '%a %b %d %H:%M:%S +0000 %Y')
END;
CREATE OR REPLACE MACRO machine_time(time) AS coalesce(counted_time(try_cast(time AS DOUBLE)), spelt_time(time));

-- A Mac may save "é" as a letter and an accent, and joining them would stop at a NUL. Trimming is slow, and
-- most cells need none of this.
CREATE OR REPLACE MACRO tidy(cell) AS CASE
    WHEN strlen(cell) = length(cell) AND NOT (starts_with(cell, ' ') OR ends_with(cell, ' ') OR contains(cell, chr(0)))
    THEN cell ELSE nfc_normalize(trim(replace(cell, chr(0), ' ')))
END;
CREATE OR REPLACE MACRO unpadded(text) AS CASE
    WHEN text[1] > ' ' AND right(text, 1) > ' ' THEN text ELSE trim(text, ' ' || chr(9) || chr(10))
END;

-- What programs write for a missing value.
CREATE OR REPLACE MACRO is_blank(cell) AS
    cell IS NULL OR lower(trim(cell)) IN ('', '-', 'na', 'n/a', 'nan', 'nat', 'none', 'null', '\n');
CREATE OR REPLACE MACRO is_set(flag) AS CASE
    WHEN flag IS NULL OR flag = 'false' THEN false
    ELSE NOT (is_blank(flag) OR lower(flag) IN ('false', 'no', '0', '0.0'))
END;
-- A spreadsheet shows a long number as 1.29403E+18.
CREATE OR REPLACE MACRO is_scientific(id) AS coalesce(regexp_matches(id, '^\d([.,]\d+[eE]\+?|[eE]\+)\d+$'), false);

CREATE OR REPLACE MACRO body(text) AS
    CASE WHEN text IN ('[deleted]', '[removed]', '[ Removed by Reddit ]') THEN NULL ELSE text END;
CREATE OR REPLACE MACRO author_name(author) AS CASE
    WHEN is_blank(author) OR is_scientific(author) THEN NULL
    WHEN lower(author) NOT IN ('[deleted]', 'u/[deleted]', 'anonymous', 'unknown', 'deleted account')
        THEN regexp_replace(nfc_normalize(author), '^(\d+)\.0$', '\1')
END;

-- Whether an id or a community names a person: it is a handle or an address, or it holds the author's name.
CREATE OR REPLACE MACRO is_personal(text) AS regexp_matches(text, '@|://|\.[a-z]+/|^/?u/|^did:|^UC[\w-]{22}$');
CREATE OR REPLACE MACRO spaced(text) AS regexp_replace(' ' || lower(text) || ' ', '[[:punct:]\s]+', ' ', 'g');
CREATE OR REPLACE MACRO holds_name(text, name) AS CASE
    WHEN name IS NULL OR regexp_full_match(name, '.|\d{1,5}') THEN false
    WHEN length(name) > 4 THEN contains(replace(spaced(text), ' ', ''), replace(spaced(name), ' ', ''))
    ELSE contains(spaced(text || ' ' || translate(text, '0123456789', '          ')), spaced(name))
END;

-- A text without what saving it again may change: spaces, quotes, HTML escapes, and the characters that a
-- wrong encoding garbles.
CREATE OR REPLACE MACRO wording(text) AS md5_number_lower(replace(regexp_replace(
    text, '&(amp;)*(amp|gt|lt|quot|nbsp|#\w+);|[\t\r\n''"&<>\x{80}-\x{2FF}\x{2000}-\x{2BFF}\x{FE0F}\x{1F000}-\x{1FAFF}]', '', 'g'
), ' ', ''));
-- An id without the same: a spreadsheet drops leading zeros, and Reddit's prefix comes and goes.
CREATE OR REPLACE MACRO row_mark(id) AS md5_number_lower(regexp_replace(id, '^(0+|t[13]_)', ''));

-- A platform's own id as a number. Hashing every one would take a fifth of a scan, and most fit as they are.
CREATE OR REPLACE MACRO reddit_key(kind, id) AS
    CASE WHEN strlen(id) < 8 THEN encode(kind || id)::BIT::UBIGINT ELSE md5_number_lower(kind || id) END;
CREATE OR REPLACE MACRO x_key(id) AS coalesce(try_cast(id AS UBIGINT), md5_number_lower(id));
