"""What a file's first records show of its columns: they are not always what their names say."""

from dataclasses import dataclass

import duckdb

from folkgraph.ingest.sources.columns import Layout
from folkgraph.ingest.sources.records import Records, plain_name
from folkgraph.schema.errors import FolkgraphError

SURVEYED_ROWS = 2_000

_IDS = """
    SELECT sum(records) FILTER (differ) / sum(records) FROM (
        SELECT count(*) AS records,
            count(DISTINCT coalesce(account, lower(author_name(author)))) > 1
            OR count(DISTINCT coalesce(machine_time(time)::VARCHAR, time)) > 1 AND count(original) = 0
            OR count(DISTINCT body(text)) > 1 AND count(coalesce(author, time, edited, retrieved)) = 0
            AS differ
        FROM surveyed WHERE id IS NOT NULL GROUP BY id, submission IS NULL
    )"""
_TITLES = """
    SELECT sum(records) FILTER (sayers > 1) / sum(records) FROM (
        SELECT count(*) AS records, count(DISTINCT coalesce(author, text)) AS sayers
        FROM surveyed WHERE title IS NOT NULL AND body(text) IS NOT NULL GROUP BY title
    )"""
#: A spreadsheet keeps 15 digits of a number, and JavaScript 17. A few true ids end in zeros too.
_ROUNDED = r"""
    SELECT bool_and(ends_with(id, '0000')) OR bool_and(ends_with(id, '00')) AND count(DISTINCT id) > 3
    FROM surveyed WHERE regexp_full_match(id, '\d{17,}') AND tweet IS NULL"""
_GLANCE = r"""
    SELECT count(DISTINCT id) < count(id), count(DISTINCT title) < count(title), max(length(id)) > 16,
        count(title) = 0 AND bool_and(regexp_full_match(text, '[-+\d.,:/ ]*\d')),
        avg(regexp_matches(text, '^\[?\{["''].*\}\]?$')::INT) > 0.5
    FROM surveyed"""


@dataclass(frozen=True)
class Survey:
    thread_ids: bool = False  # the ids are those of threads, and not the rows' own
    rounded_ids: bool = False
    thread_titles: bool = False  # the titles are those of threads, and not the authors' words


def survey(db: duckdb.DuckDBPyConnection, fields: str, layout: Layout, records: Records) -> Survey:
    """Look at the records that the query `fields` selects."""
    names = set(map(plain_name, records.names))
    if records.pointers and layout.names("id") == ["id"] and names & {"linkid", "selftext"}:
        return Survey()  # a Reddit dump
    db.execute(f"CREATE OR REPLACE TABLE surveyed AS {fields}")

    def ask(query: str) -> float:
        return float(db.execute(query).fetchall()[0][0] or 0)

    ids_repeat, titles_repeat, has_long_ids, are_numbers, are_nested = db.execute(_GLANCE).fetchall()[0]
    if are_numbers or are_nested:
        held = "numbers" if are_numbers else "nested records"
        raise FolkgraphError(f"the text's column holds only {held}: name another with --text-column")
    if not layout.format.in_tables:  # a platform's own fields are what it says they are
        return Survey()
    id, text = (set(map(plain_name, layout.names(role))) & names for role in ("id", "text"))
    is_reddit, has_submissions = layout.format.platform == "reddit", "selftext" in names
    has_replies = bool(names & {"commentid", "parentid"})
    are_comments = any(name.startswith(("comment", "reply")) for name in text)
    thread_titles = not has_submissions and (
        are_comments or (has_replies and not is_reddit) or (titles_repeat and ask(_TITLES) > 0.1)
    )
    has_titles = has_submissions or ("title" in names and not thread_titles)
    names_threads = id == {"submissionid"} or (id == {"postid"} and (are_comments or "body" in text))
    thread_ids = (is_reddit and names_threads and not has_titles) or (ids_repeat and ask(_IDS) > 0.02)
    return Survey(thread_ids, bool(has_long_ids and ask(_ROUNDED)), thread_titles)
