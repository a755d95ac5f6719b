"""Fitting `posts.sql` to one file's fields."""

from pathlib import Path

from folkgraph.ingest.sources.columns import ROLES, Layout
from folkgraph.ingest.sources.dates import MACHINE_TIME, NO_TIME
from folkgraph.ingest.sources.records import Records, plain_name
from folkgraph.workspace.engine import literal

#: Reddit allows 40,000 and X 25,000.
MAX_TEXT_CHARACTERS = 100_000

_POSTS = (Path(__file__).parent / "posts.sql").read_text(encoding="utf-8")


def fields_query(records: Records, layout: Layout) -> str:
    """Selects a column for each role from the table `slab`."""
    if records.pointers is None:
        cells = {name: f"f{place}" for place, name in enumerate(layout.fields)}
        filled = " OR ".join(f"trim({cell}) <> ''" for cell in cells.values())
        header = " AND ".join(f"{cell} = {literal(name)}" for name, cell in cells.items())
        rows = f"SELECT * FROM slab WHERE problem IS NOT NULL OR ({filled})"
        if records.unit == "row":  # files joined end to end repeat their header
            rows += f" AND ({header}) IS NOT true"
        # A Mac may save "é" as a letter and an accent. Joining them would stop at a NUL.
        cells = {name: f"nfc_normalize(trim(replace({cell}, chr(0), ' ')))" for name, cell in cells.items()}
    else:
        cells = {name: f"cells[{place}]" for place, name in enumerate(layout.fields, 1)}
        pointers = (records.pointers.get(name, "/" + name.replace(".", "/")) for name in layout.fields)
        paths = ", ".join(map(literal, pointers))
        rows = f"SELECT number, problem, try(json_extract_string(f0, [{paths}])) AS cells FROM slab"
    values = {
        role: ", ".join(f"nullif({cells[name]}, '')" for name in layout.roles.get(role, [])) for role in ROLES
    }
    columns = ", ".join(f"coalesce({value or 'NULL::VARCHAR'}) AS {role}" for role, value in values.items())
    kept = ", ".join(f"({literal(name)}, {cells[field]})" for name, field in layout.kept.items())
    pairs = f"[{kept}]::STRUCT(k VARCHAR, v VARCHAR)[]"
    fields = f"SELECT number, problem, {columns}, {pairs} AS kept FROM ({rows})"
    if records.titles:
        return f"SELECT f.* REPLACE (t.title AS title) FROM ({fields}) f LEFT JOIN titles t USING (id)"
    return fields


def posts_query(records: Records, layout: Layout, *, machine_times: bool) -> str:
    # Ids of 18 or 19 digits beside a "text" are tweets' even where no other field says so.
    like_tweets = {plain_name(name) for name in layout.roles["text"]} & {"text", "tweet", "fulltext"}
    tweet_id = r"\d{10,19}" if layout.platform == "x" else r"\d{18,19}" if like_tweets else ""
    return _POSTS.format(
        fields=fields_query(records, layout),
        is_reddit=layout.platform == "reddit",
        is_json=records.pointers is not None,
        tweet_id=literal(tweet_id),
        no_time=NO_TIME,
        machine_time=MACHINE_TIME if machine_times else "NULL",
        max_text=MAX_TEXT_CHARACTERS,
    )
