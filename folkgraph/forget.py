"""Removing posts and authors from everything that the workspace holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import duckdb

from folkgraph.english.predicates import spell_out, stem
from folkgraph.english.tokens import words
from folkgraph.graph.build.builds import open_build
from folkgraph.graph.build.publish import publish, remove_old_graphs
from folkgraph.ingest.cleanup import remove_unclaimed_parts
from folkgraph.ingest.intake import workers_of
from folkgraph.ingest.lookup import find_posts
from folkgraph.ingest.parts import erase_forgotten
from folkgraph.ingest.pipeline import register
from folkgraph.ingest.registry import registered_sources
from folkgraph.ingest.runner import Runner
from folkgraph.ingest.sources.identity.forgetting import with_copies
from folkgraph.ingest.sources.stored import author_pseudonym
from folkgraph.ingest.traits.own import own_traits
from folkgraph.jobs.queue import cancel, discard_upload
from folkgraph.jobs.records import ACTIVE, list_jobs
from folkgraph.jobs.uploads import upload_offer
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent
from folkgraph.splits.forget import forget as forget_in_splits
from folkgraph.workspace.engine import engine
from folkgraph.workspace.files import remove_unfinished
from folkgraph.workspace.hypotheses import withdraw_derived
from folkgraph.workspace.ratings import forget_triples
from folkgraph.workspace.tombstones import add_tombstones, tombstones
from folkgraph.workspace.traits import forget_corrections, forget_examples
from folkgraph.workspace.workspace import Workspace

OUT_OF_REACH = (
    "source files, exports, corpora and rating sheets written earlier, trained models, backups, "
    "Neo4j's logs and freed pages, and a Neo4j that is not in use now"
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
            found, unseen = find_posts(ws, db, posts, pseudonyms)
            meant = with_copies(db, ws.written("parts"), found | unseen, pseudonyms)
            statements, orphans = _evidence(ws, db, found | meant.posts)
            copied = _copied_examples(ws, db, found | meant.posts)
            with ws.ledger.write() as ledger:
                forget_examples(ledger, copied)
                add_tombstones(ledger, *meant.tombstones)
                forget_corrections(ledger, orphans)
                forget_triples(ledger, [*orphans, *withdraw_derived(ledger, {*orphans, *orphans.values()})])
            remove_unclaimed_parts(ws, older_than=0)
            for part in ws.written("parts"):
                erase_forgotten(ws, db, part)
        sandbox = forget_in_splits(ws, *tombstones(ws))
        with workers_of(ws) as workers:
            Runner(ws, progress, workers).build(lambda: registered_sources(ws), prune=True)
        publish(ws, progress)
        with ws.lock("publish"):
            remove_old_graphs(ws, kept=0)
            _remove_leftovers(ws)
        ws.ledger.erase_log()
    known = set(map(_without_prefixes, meant.posts | meant.copies))
    others = set(map(_without_prefixes, found | sandbox.ids)) - known
    return Forgotten(len(meant.posts) + len(others) + sandbox.unnamed, statements)


def _author(ws: Workspace, name: str) -> str:
    if found := author_pseudonym(ws.key, name):
        return found
    raise FolkgraphError(f"{name!r} is no author's name")


def _without_prefixes(id: str) -> str:
    """As a table imported into the sandbox may give it."""
    return re.sub(r"^(\w+:)?(t\d_)?", "", id)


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


def _evidence(ws: Workspace, db: duckdb.DuckDBPyConnection, posts: set[str]) -> tuple[int, dict[str, str]]:
    """The posts' number of statements and mentions, and the triples that no other post has, by claim."""
    if not (build := ws.build_folder()):
        return 0, {}
    open_build(db, build)
    rows = db.execute(
        """SELECT triple, coalesce(min(claim), triple), count(*) FILTER (post IN $posts) AS theirs,
                  theirs = count(*)
           FROM (FROM built_statements UNION ALL BY NAME FROM built_mentions)
           GROUP BY triple HAVING theirs > 0""",
        {"posts": sorted(posts)},
    ).fetchall()
    return sum(row[2] for row in rows), {triple: claim for triple, claim, _, alone in rows if alone}


def _copied_examples(ws: Workspace, db: duckdb.DuckDBPyConnection, posts: set[str]) -> set[str]:
    """The examples of the researcher's traits that these posts say, and no others."""
    examples = {each for trait in own_traits(ws) for each in (*trait.examples, *trait.opposites)}
    if not (examples and ws.build_folder()):
        return set()
    said = "SELECT post, concat_ws(' ', sentence, text) FROM built_{}"
    rows = db.execute(f"{said.format('statements')} UNION {said.format('mentions')}").fetchall()
    theirs = "\n".join(_plain(text) for post, text in rows if post in posts)
    copied = {each for each in examples if _plain(each) in theirs}
    others = "\n".join(_plain(text) for post, text in rows if copied and post not in posts)
    return {each for each in copied if _plain(each) not in others}


def _plain(text: str) -> str:
    """An example is stored with its contractions spelt out and its verb in the plural."""
    return f" {' '.join(map(stem, words(spell_out(text))))} "


def _remove_leftovers(ws: Workspace) -> None:
    """What killed runs left may hold any text. Other workspaces below this one are spared."""
    remove_unfinished(ws.root)
    for kind in ("builds", "cache", "graphs", "parts", "splits", "uploads"):
        for folder in list(ws.folder(kind).glob("**/")):
            remove_unfinished(folder)
