"""What is stored of a file's records: posts without names, and a census of all the rest."""

import html
import re
from dataclasses import dataclass

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from folkgraph.extraction.privacy import public_link
from folkgraph.schema.identifiers import pseudonym

#: What tells whether two records are copies of one post. Authors are pseudonyms, and marks are hashes.
_IDENTITY = [
    ("key", pa.uint64()),  # stands for the id
    ("id_kind", pa.string()),  # native (the platform's own), table, or rounded
    *((name, pa.uint64()) for name in ("wording", "row_mark", "link_mark")),
    *((name, pa.string()) for name in ("platform", "community", "author", "account")),
    *((name, pa.timestamp("us")) for name in ("created", "revised")),
]
POSTS = pa.schema(
    [
        *_IDENTITY,
        *((name, pa.string()) for name in ("id", "content", "signature", "url", "text", "source", "row_id")),
        ("columns", pa.map_(pa.string(), pa.string())),
        ("nth", pa.int64()),  # among the file's posts of this wording, where they have no native id
    ]
)
#: The readable records that are dropped. They count among the posts scanned, and may be a post's newest copy.
DROPPED = pa.schema([*_IDENTITY, ("withdrawn", pa.bool_())])
#: The same for a Reddit dump, whose ids can be trusted, and which is too large for more.
CENSUS = pa.schema(
    [
        *(DROPPED.field(name) for name in ("key", "community", "revised", "withdrawn")),
        ("month", pa.date32()),
    ]
)
#: The names that authors' numbers were seen with.
ACCOUNTS = pa.schema([("author", pa.string()), ("account", pa.string())])
#: The files of a part, each named after the table of a Slab that it holds.
TABLES = {
    "posts": POSTS.append(pa.field("text_key", pa.string())),
    "dropped": DROPPED,
    "census": CENSUS,
    "accounts": ACCOUNTS,
}

_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#x[\da-f]{1,6}|\w{2,8});", re.IGNORECASE)
_HTML = re.compile(r"<(?:p|br|a|span|div|blockquote)[\s/>]")
_UNCOUNTED = pa.array([None, "bad_line", "not_a_post"])  # among the dropped


@dataclass(frozen=True)
class Slab:
    """Some of a file's records."""

    records: pa.Table  # of each: its `number`, why it is `dropped`, any `problem`, and when it was `created`
    posts: pa.Table
    dropped: pa.Table
    census: pa.Table
    accounts: pa.Table
    unnamed: int  # how many of `dropped` name no group, and so may be posts in a wider search


def stored(db: duckdb.DuckDBPyConnection, judged: pa.Table, key: bytes, source: str) -> Slab:
    """What to store of a result of `posts.sql`."""
    is_detailed, outline = judged["details"].is_valid(), judged.drop_columns("details")
    rows = _with(outline.filter(is_detailed), **_fields(pc.list_flatten(judged["details"])))
    rows = _with(rows, name=rows["author"], **{role: pseudonyms(key, rows[role]) for role in ACCOUNTS.names})
    posts = rows.filter(rows["dropped"].is_null())
    posts = _with(posts, **_fields(posts["post"]))
    month = pc.floor_temporal(judged["created"], unit="month").cast(pa.date32())
    return Slab(
        judged.select(["number", "dropped", "problem", "created"]),
        numbered_posts(db, _with(posts, text=_plain(db, posts["text"])), source),
        _as(DROPPED, rows).filter(pc.invert(pc.is_in(rows["dropped"], _UNCOUNTED))),
        _as(CENSUS, _with(outline, month=month)).filter(pc.invert(is_detailed)),
        rows.select(ACCOUNTS.names).filter(pc.not_equal(rows["author"], rows["account"])),
        len(rows["dropped"].filter(pc.equal(rows["dropped"], "no_entity"))),
    )


def pseudonyms(key: bytes, names: pa.ChunkedArray) -> pa.Array:
    encoded = names.combine_chunks().dictionary_encode()
    distinct = [author_pseudonym(key, name) for name in encoded.dictionary.to_pylist()]
    return pa.array(distinct, pa.string()).take(encoded.indices)


def author_pseudonym(key: bytes, name: str) -> str | None:
    """The same for "@name", "u/name" and "name"."""
    return pseudonym(key, name.strip().removeprefix("@").removeprefix("/").removeprefix("u/"))


def unescaped(text: str) -> str:
    """Reddit and X escape text for HTML, and sometimes twice. In a text that is HTML, the escapes belong.

    >>> unescaped("&gt; fish &amp;amp; chips, at ?a=1&copy=2"), unescaped("<p>&lt;3</p>")
    ('> fish & chips, at ?a=1&copy=2', '<p>&lt;3</p>')
    """
    return text if _HTML.search(text) else _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)


def numbered_posts(db: duckdb.DuckDBPyConnection, rows: pa.Table, source: str) -> pa.Table:
    """Some of a file's posts as `POSTS`, in order. A table's `own_url` is kept only if it names nobody."""
    has_url = rows["own_url"].is_valid().combine_chunks()
    links = map(public_link, *(rows[name].filter(has_url).to_pylist() for name in ("own_url", "name")))
    url = pc.replace_with_mask(rows["url"].combine_chunks(), has_url, pa.array(links, pa.string()))
    posts = _with(rows, url=url, source=pa.repeat(source, len(rows)))
    return _as(POSTS, _numbered(db, posts) if posts["content"].null_count < len(posts) else posts)


def _plain(db: duckdb.DuckDBPyConnection, texts: pa.ChunkedArray) -> pa.Array:
    text = texts.combine_chunks()
    # DuckDB finds a character ten times as fast as Arrow.
    marked = db.from_arrow(pa.table({"text": text})).select("contains(text, '&') OR contains(text, chr(13))")
    is_odd = marked.to_arrow_table()[0].combine_chunks()
    plain = [unescaped(each).replace("\r\n", "\n") for each in text.filter(is_odd).to_pylist()]
    return pc.utf8_trim_whitespace(pc.replace_with_mask(text, is_odd, pa.array(plain, pa.string())))


def _numbered(db: duckdb.DuckDBPyConnection, posts: pa.Table) -> pa.Table:
    """Count the repeats of a wording through the file, and give identical anonymous rows ids of their own."""
    marks = posts.select(["id", "id_kind", "wording", "row_mark", "author"])
    db.register("unnumbered", marks.append_column("place", pa.arange(0, len(posts))))
    db.execute("CREATE TEMP TABLE IF NOT EXISTS earlier (id VARCHAR, wording UBIGINT)")
    numbers = db.sql("""
        WITH alike AS (FROM earlier SEMI JOIN unnumbered USING (wording))
        SELECT coalesce(wordings, 0) + row_number() OVER (PARTITION BY wording ORDER BY place) AS nth,
            coalesce(ids, 0) + row_number() OVER (PARTITION BY id ORDER BY place) AS repeat,
            CASE WHEN repeat > 1 AND (id_kind = 'rounded' OR coalesce(row_mark::VARCHAR, author) IS NULL)
                THEN id || '-' || repeat ELSE id END AS own_id
        FROM unnumbered
        LEFT JOIN (SELECT wording, count(*) AS wordings FROM alike GROUP BY ALL) USING (wording)
        LEFT JOIN (SELECT id, count(*) AS ids FROM alike GROUP BY ALL) USING (id)
        ORDER BY place
    """).to_arrow_table()
    db.execute("INSERT INTO earlier SELECT id, wording FROM unnumbered")
    return _with(posts, id=numbers["own_id"], nth=numbers["nth"])


def _fields(structs: pa.ChunkedArray) -> dict[str, pa.ChunkedArray]:
    return dict(zip(structs.type.names, structs.flatten(), strict=True))


def _with(table: pa.Table, **columns: pa.Array | pa.ChunkedArray) -> pa.Table:
    return pa.table(dict(zip(table.column_names, table.columns, strict=True)) | columns)


def _as(schema: pa.Schema, table: pa.Table) -> pa.Table:
    """The table with the schema's columns, empty where it lacks them."""
    lacking = {
        each.name: pa.nulls(len(table), each.type) for each in schema if each.name not in table.schema.names
    }
    return _with(table, **lacking).select(schema.names).cast(schema)
