"""`splits build`: from raw dumps to splits, in the four steps of the paper's figure 2."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from folkgraph.analysis.power import detectable_lift
from folkgraph.models.roles.topicality import topic_embedder
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.demographics import Demographic, save_demographics
from folkgraph.splits.corpus.dumps import Dumps
from folkgraph.splits.corpus.members import Users, default_demographics, find_users, overlap, summary
from folkgraph.splits.corpus.relevance import Relevance
from folkgraph.splits.corpus.topics import ALL_POSTS
from folkgraph.splits.hypotheses.batches import refresh
from folkgraph.splits.index.indexing import index_splits
from folkgraph.splits.index.ranking import Ranking, parse_lexica
from folkgraph.splits.index.segment import POSTS_FILE, Segment
from folkgraph.splits.index.store import Split, Splits, changing_splits, comparable, replace_splits
from folkgraph.splits.meanings import Meanings
from folkgraph.workspace.engine import engine, literal

Topics = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Built:
    demographics: pd.DataFrame
    overlap: pd.DataFrame
    #: For each topic and demographic: the posts `retrieved` and `topical`, why it was `dropped`, if so, and
    #: the posts that were `unjudged`, since the judge's reply was neither yes nor no. A split that
    #: was kept has the least `detectable_lift` over the others, unless it is too small for any.
    splits: pd.DataFrame


def build_splits(
    context: Context, paths: Sequence[Path], demographics: Mapping[str, Demographic] | None, topics: Topics
) -> Built:
    """Make the splits of these demographics on these topics, in place of any built before."""
    ws = context.ws
    with changing_splits(ws) as scratch, engine(scratch) as db:
        before, dumps = Splits(ws), Dumps(context, db, paths)
        if demographics is None:
            demographics = default_demographics(dumps)
        if len(demographics) < 2:
            raise FolkgraphError("splits compare demographics, so at least two are needed")
        demographics = {_as_known(name, before.demographics): each for name, each in demographics.items()}
        topics = {_as_known(name, list(before.topics)): keywords for name, keywords in topics.items()}
        replaced = [each for each in before.all if each.demographic in demographics and each.topic in topics]
        for split in replaced:
            if split.origin == "import":
                raise FolkgraphError(
                    f"{split.demographic!r} has imported posts on {split.topic!r}, which a build would "
                    "replace: use other names, or `splits remove` them first"
                )

        users = find_users(dumps, demographics)
        _gather_members(db, users)
        if searched := {name: keywords for name, keywords in topics.items() if keywords != ALL_POSTS}:
            for split in index_splits(context, db, "written", "build", scratch, scratch / "members"):
                _retrieve(context, db, split, searched, scratch)
        meanings = Meanings(topic_embedder(ws.settings, context.progress))
        report = pd.concat(
            _choose(context, db, name, Relevance(context, name, topics[name], meanings), list(users))
            if name in searched
            else _choose_all(context, db, name, list(users))
            for name in topics
        )
        splits = index_splits(context, db, "chosen", "build", scratch)
        if splits:  # a build that finds nothing, as from the wrong dumps, destroys nothing
            save_demographics(ws, demographics)
            replace_splits(ws, replaced, splits)
            refresh(context)
    return Built(summary(users), overlap(users), report.reset_index(drop=True))


def _as_known(name: str, known: Sequence[str]) -> str:
    return next((each for each in known if comparable(each) == comparable(name)), name)


def _gather_members(db: duckdb.DuckDBPyConnection, users: Mapping[str, Users]) -> None:
    """Define `written`, with all that each demographic's members wrote, and the tables that it fills."""
    members = (
        pd.DataFrame({"author": each.members.index, "demographic": name}) for name, each in users.items()
    )
    db.register("members", pd.concat(members))
    columns = "demographic VARCHAR, topic VARCHAR, id VARCHAR, author VARCHAR, text VARCHAR"
    db.execute(f"""
        CREATE TABLE candidates ({columns});
        CREATE TABLE chosen ({columns}, source INTEGER DEFAULT 0);
        -- Of two copies of a post that differ, the same one is taken whatever their order.
        CREATE TABLE copies AS
            SELECT id, min(md5(text)) AS kept FROM posts SEMI JOIN members USING (author)
            WHERE id IN (SELECT id FROM posts GROUP BY id HAVING count(*) > 1) GROUP BY id;
        CREATE VIEW written AS
            SELECT demographic, '' AS topic, id, author, text, 0 AS source
            FROM posts JOIN members USING (author) LEFT JOIN copies USING (id)
            WHERE kept IS NULL OR kept = md5(text)
    """)


def _retrieve(
    context: Context, db: duckdb.DuckDBPyConnection, split: Split, topics: Topics, scratch: Path
) -> None:
    """Add to `candidates` the demographic's posts that best match each topic's keywords, by BM25."""
    folders = [scratch / "members" / name for name in split.segments]
    ranking, most = Ranking([Segment(folder) for folder in folders]), context.ws.settings.splits.candidates
    db.execute("CREATE OR REPLACE TABLE retrieved (topic VARCHAR, post BIGINT, score FLOAT)")
    for topic, (posts, scores) in zip(
        topics, ranking.search(parse_lexica(list(topics.values()))), strict=True
    ):
        best = scores >= (np.partition(scores, -most)[-most] if len(scores) > most else 0)
        db.append("retrieved", pd.DataFrame({"topic": topic, "post": posts[best], "score": scores[best]}))
    files = ", ".join(literal(folder / POSTS_FILE) for folder in folders)
    db.execute(f"""
        CREATE OR REPLACE VIEW numbered AS
            SELECT *, {ranking.starts.tolist()}[file_index::INTEGER + 1] + file_row_number AS post
            FROM read_parquet([{files}]);
        INSERT INTO candidates
            SELECT {literal(split.demographic)}, topic, id, author, text FROM numbered JOIN (
                SELECT topic, post FROM retrieved JOIN numbered USING (post)
                QUALIFY row_number() OVER (PARTITION BY topic ORDER BY score DESC, id) <= {most}
            ) USING (post)
    """)


def _choose(
    context: Context,
    db: duckdb.DuckDBPyConnection,
    topic: str,
    relevance: Relevance,
    demographics: list[str],
) -> pd.DataFrame:
    """Add to `chosen` the topic's splits that are large enough, and account for each demographic."""
    fewest = context.ws.settings.splits.min_posts
    candidates = db.execute("FROM candidates WHERE topic = ?", [topic]).df()

    def sizes(posts: pd.DataFrame) -> pd.Series:
        return posts["demographic"].value_counts().reindex(demographics, fill_value=0)

    large, on_topic = sizes(candidates) >= fewest, pd.Series(dtype="Int64")
    if large.sum() >= 2:  # no model need read a topic that cannot give two splits
        posts = relevance.topical(candidates)
        if posts is None:
            large[:] = False
        else:
            on_topic, large = sizes(posts).astype("Int64"), sizes(posts) >= fewest
            if large.sum() >= 2:
                db.append("chosen", posts[posts["demographic"].map(large)], by_name=True)
    unjudged = sizes(candidates[candidates["text"].isin(relevance.unjudged)])
    return _account(topic, sizes(candidates), on_topic, large).assign(unjudged=unjudged.to_numpy())


def _choose_all(
    context: Context, db: duckdb.DuckDBPyConnection, topic: str, demographics: list[str]
) -> pd.DataFrame:
    counts = dict(db.execute("SELECT demographic, count(DISTINCT id) FROM written GROUP BY ALL").fetchall())
    sizes = pd.Series(counts, dtype="Int64").reindex(demographics, fill_value=0)
    large = (sizes >= context.ws.settings.splits.min_posts).astype(bool)
    if large.sum() >= 2:
        query = (
            "INSERT INTO chosen SELECT DISTINCT * REPLACE (? AS topic) FROM written WHERE demographic IN ?"
        )
        db.execute(query, [topic, list(large.index[large])])
    return _account(topic, sizes, sizes, large).assign(unjudged=0)


def _account(topic: str, retrieved: pd.Series, topical: pd.Series, large: pd.Series) -> pd.DataFrame:
    """The rows of `Built.splits` for one topic."""
    dropped = large.map({False: "too_few_posts", True: None if large.sum() >= 2 else "no_contrast"})
    kept = {name: int(topical[name]) for name in dropped.index[dropped.isna()]}
    lifts = {name: detectable_lift(posts, sum(kept.values()) - posts) for name, posts in kept.items()}
    report = {"topic": topic, "retrieved": retrieved, "topical": topical, "dropped": dropped}
    report["detectable_lift"] = pd.Series(lifts, dtype=float).round(2)
    return pd.DataFrame(report, index=pd.Index(large.index, name="demographic")).reset_index()
