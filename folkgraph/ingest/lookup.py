"""Finding the stored posts that a user names, by id, link or author."""

import re
from collections.abc import Sequence

import duckdb

from folkgraph.ingest.parts import register_tombstones
from folkgraph.ingest.sources.identity.forgetting import with_copies
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.engine import literal
from folkgraph.workspace.workspace import Workspace

_HOST = r"(?:https?://)?(?:\w+\.)?"
_REDDIT_LINK = re.compile(
    rf"{_HOST}(?:redd\.it|reddit\.com(?:/\w+/[\w-]+)?/comments)/(\w+)(?:/[^/?#]*/(\w+))?"
)
_X_LINK = re.compile(rf"{_HOST}(?:twitter|x)\.com/[\w/]+/status/(\d+)")

#: Of Bluesky, Mastodon, Threads, TikTok and YouTube, whose links name the author and so are not stored.
_LINK_ENDING_IN_ID = re.compile(
    r"(?:at://.+/|https://(?:bsky\.app/.+/|[^/]+/(?:@|users/).+/|.+[?&]lc=))([\w.-]+)/?(?:[?&].*)?"
)


def find_posts(
    ws: Workspace, db: duckdb.DuckDBPyConnection, names: Sequence[str], authors: set[str]
) -> tuple[set[str], set[str]]:
    """The ids of the stored posts that are meant, and those given that nothing stored has."""
    folders = [*ws.written("parts"), *ws.written("splits/index")]
    files = [
        file
        for folder in folders
        for name in ("posts", "imported")
        for file in folder.glob(f"{name}.parquet")
    ]
    files += ws.folder("splits").glob("dumps/posts/[!.]*/*.parquet")
    stored = "".join(f" UNION ALL BY NAME FROM read_parquet({literal(file)})" for file in files)
    register_tombstones(ws, db)  # so that a run that was cut short can be repeated
    db.execute(f"""
        CREATE TABLE stored AS SELECT DISTINCT id, url, author, row_id, link_mark
        FROM (
            SELECT id, NULL::STRING AS url, url AS author, url AS row_id, 0 AS link_mark FROM forgotten_posts
            {stored}
        )
        WHERE id IS NOT NULL
    """)
    ids = {
        id for (id,) in db.execute("SELECT id FROM stored WHERE author IN ?", [sorted(authors)]).fetchall()
    }
    unseen = set()
    for given in map(str.strip, names):
        name = _id_in_link(given)
        matches = db.execute(
            """SELECT DISTINCT id FROM stored
               WHERE $name IN (id, row_id, 'x:' || row_id, regexp_replace(id, '^[^:]*:', ''),
                               regexp_extract(id, '^[^:]*:(?:t\\d_)?([^~]+)', 1))
                  OR rtrim(url, '/') = rtrim($given, '/') OR link_mark = md5_number_lower($given)
               ORDER BY id""",
            {"name": name, "given": given},
        ).fetchall()
        if (
            len(matches) > 1
            and len(with_copies(db, ws.written("parts"), {id for (id,) in matches}, set()).posts) != 1
        ):
            raise FolkgraphError(
                f"{name!r} could be any of {', '.join(id for (id,) in matches[:5])}: give one"
            )
        if matches:
            ids.add(matches[0][0])
        elif ":" in name and "/" not in name:
            unseen.add(name)  # a full id, which a later ingest may hold
        else:
            raise FolkgraphError(
                f"no post has the id or link {name!r}; a full id looks like reddit:t1_c0ffee"
            )
    return ids, unseen


def _id_in_link(name: str) -> str:
    """A post of Reddit or X has many links, and one id. Any other name stays as it is.

    >>> _id_in_link("https://old.reddit.com/r/Baking/comments/l0af/loaves/c4ke1/?context=3")
    'reddit:t1_c4ke1'
    >>> _id_in_link("https://redd.it/l0af"), _id_in_link("https://twitter.com/someone/status/20?s=1")
    ('reddit:t3_l0af', 'x:20')
    """
    if found := _REDDIT_LINK.match(name):
        return f"reddit:t1_{found[2]}" if found[2] else f"reddit:t3_{found[1]}"
    if found := _LINK_ENDING_IN_ID.fullmatch(name):
        return found[1]
    return f"x:{found[1]}" if (found := _X_LINK.match(name)) else name
