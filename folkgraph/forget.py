"""Removing posts and authors from everything that the workspace holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from folkgraph.graph.build.builds import open_build
from folkgraph.graph.build.publish import publish, remove_old_graphs
from folkgraph.ingest.cleanup import remove_unclaimed_parts
from folkgraph.ingest.parts import erase_forgotten, register_tombstones
from folkgraph.ingest.pipeline import register
from folkgraph.ingest.registry import registered_sources
from folkgraph.ingest.runner import Runner
from folkgraph.ingest.sources.identity.forgetting import with_copies
from folkgraph.ingest.sources.stored import author_pseudonym
from folkgraph.jobs.queue import cancel, discard_upload
from folkgraph.jobs.records import ACTIVE, list_jobs
from folkgraph.jobs.runner import upload_offer
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.splits.forget import forget as forget_in_splits
from folkgraph.workspace.engine import engine, literal
from folkgraph.workspace.files import remove_unfinished
from folkgraph.workspace.hypotheses import withdraw_derived
from folkgraph.workspace.ratings import forget_triples
from folkgraph.workspace.tombstones import add_tombstones, tombstones
from folkgraph.workspace.workspace import Workspace

OUT_OF_REACH = (
    "source files, exports, corpora and rating sheets written earlier, trained models, backups, "
    "Neo4j's logs and freed pages, and a Neo4j that is not in use now"
)

_HOST = r"(?:https?://)?(?:\w+\.)?"
_REDDIT_LINK = re.compile(
    rf"{_HOST}(?:redd\.it|reddit\.com(?:/\w+/[\w-]+)?/comments)/(\w+)(?:/[^/?#]*/(\w+))?"
)
_X_LINK = re.compile(rf"{_HOST}(?:twitter|x)\.com/[\w/]+/status/(\d+)")

#: Of Bluesky, Mastodon, Threads, TikTok and YouTube, whose links name the author and so are not stored.
_LINK_ENDING_IN_ID = re.compile(
    r"(?:at://.+/|https://(?:bsky\.app/.+/|[^/]+/(?:@|users/).+/|.+[?&]lc=))([\w.-]+)/?(?:[?&].*)?"
)


@dataclass(frozen=True)
class Forgotten:
    posts: int
    statements: int


def forget(
    ws: Workspace, posts: Sequence[str] = (), authors: Sequence[str] = (), progress: Progress = silent
) -> Forgotten:
    """Erase posts (by id or link) and authors (by name), and keep them out of later ingests.

    If it is cut short, the tombstones already keep them out of the next build; run it again to erase them.
    """
    pseudonyms = {_author(ws, name) for name in authors}
    with ws.using_parts(alone=True):
        _empty_uploads(ws, progress)
        with engine(ws.root) as db:
            found, unseen = _find_posts(ws, db, posts, pseudonyms)
            meant = with_copies(db, ws.written("parts"), found | unseen, pseudonyms)
            held = len(meant.posts | (found - meant.copies))
            statements, orphans = _evidence(ws, db, found | meant.posts)
            with ws.ledger.write() as ledger:
                add_tombstones(ledger, *meant.tombstones)
                forget_triples(ledger, [*orphans, *withdraw_derived(ledger, {*orphans, *orphans.values()})])
            remove_unclaimed_parts(ws, older_than=0)
            for part in ws.written("parts"):
                erase_forgotten(ws, db, part)
        forget_in_splits(ws, *tombstones(ws))
        Runner(ws, progress).build(lambda: registered_sources(ws), prune=True)
        publish(ws, progress)
        with ws.lock("publish"):
            remove_old_graphs(ws, kept=0)
            _remove_leftovers(ws)
        ws.ledger.erase_log()
    return Forgotten(held, statements)


def _author(ws: Workspace, name: str) -> str:
    if found := author_pseudonym(ws.key, name):
        return found
    raise FolkgraphError(f"{name!r} is no author's name")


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


def _empty_uploads(ws: Workspace, progress: Progress) -> None:
    """Turn waiting uploads into parts, which can be rewritten. One that cannot be read is discarded."""
    for job in list_jobs(ws, ["queued", "failed", *ACTIVE]):
        if job.kind == "ingest":
            try:
                register(ws, upload_offer(ws, job), progress)
            except FolkgraphError:
                cancel(ws, job.id)
            discard_upload(ws, job.id)
    waiting = {job.id for job in list_jobs(ws, ["queued", *ACTIVE])}
    for folder in ws.written("uploads"):  # a kill may have left one without a job
        if folder.name not in waiting:
            discard_upload(ws, folder.name)


def _find_posts(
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


def _evidence(ws: Workspace, db: duckdb.DuckDBPyConnection, posts: set[str]) -> tuple[int, dict[str, str]]:
    """The posts' number of statements, and the triples that no other post makes, with their claims."""
    if not (build := ws.build_folder()):
        return 0, {}
    open_build(db, build)
    rows = db.execute(
        """SELECT triple, claim, count(*) FILTER (post IN $posts) AS theirs, theirs = count(*)
           FROM built_statements GROUP BY triple, claim HAVING theirs > 0""",
        {"posts": sorted(posts)},
    ).fetchall()
    return sum(row[2] for row in rows), {triple: claim for triple, claim, _, alone in rows if alone}


def _remove_leftovers(ws: Workspace) -> None:
    """What killed runs left may hold any text. Other workspaces below this one are spared."""
    remove_unfinished(ws.root)
    for kind in ("builds", "cache", "graphs", "parts", "splits", "uploads"):
        for folder in list(ws.folder(kind).glob("**/")):
            remove_unfinished(folder)
