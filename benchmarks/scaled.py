"""The real dumps at another size. Copies differ in every id and every text, so no cache can serve them."""

from pathlib import Path

import duckdb

from folkgraph.workspace.engine import literal

# Each copy adds a word of its own to every sentence, so that it has other sentences and other claims.
_SWAPS = """
    regexp_replace(
        regexp_replace(text, '\\b(are|is|have|has|love|hate|want) ', '\\1 ' || $word || ' ', 'g'),
        '([.?!]( |$)|$)', ' ' || $word || '\\1', 'g')
"""
WORDS = "abroad today locally indoors online daily openly nowadays everywhere overseas outdoors publicly"


def dumps(data: Path) -> list[Path]:
    return sorted(data.glob("reddit_*/*.ndjson.zst"))


def write_copy(data: Path, target: Path, copy: int, share: tuple[float, float] = (0, 1)) -> int:
    """Write a share of the posts as a zstd dump, and return their number. Copy 0 is the posts as they are."""
    fields = dict.fromkeys(
        ("id", "author", "subreddit", "created_utc", "title", "selftext", "body"), "VARCHAR"
    )
    text = _SWAPS.replace("$word", literal(WORDS.split()[copy - 1])) if copy else "text"
    [(count,)] = duckdb.execute(f"""
        SET enable_progress_bar = false;
        COPY (
            SELECT id || 'c{copy}' AS id, author, subreddit, created_utc, {text} AS body FROM (
                SELECT *, coalesce(body, concat_ws(chr(10) || chr(10), title, selftext)) AS text,
                       md5_number_lower(id) / 2 ** 64 AS place
                FROM read_ndjson([{", ".join(map(literal, dumps(data)))}], columns = {fields})
            ) WHERE place >= {share[0]} AND place < {share[1]}
        ) TO {literal(target)} (FORMAT json, COMPRESSION zstd)
    """).fetchall()
    return count
