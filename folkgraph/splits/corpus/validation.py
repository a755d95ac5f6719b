"""Does group-ness find the right people? Their own words say (SPLITS!, section 3.3 and figure 3)."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from folkgraph.analysis.groupness import separating_threshold
from folkgraph.models.roles.judge import Judge
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.answers import cached_answers, require_verdicts
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.demographics import Demographic
from folkgraph.splits.corpus.dumps import Dumps
from folkgraph.splits.corpus.identification import identifies, phrase_pattern
from folkgraph.splits.corpus.members import Users, find_users, overlap, summary
from folkgraph.splits.index.store import changing_splits
from folkgraph.workspace.engine import engine

PERCENTILES = range(0, 100, 5)


@dataclass(frozen=True)
class Validation:
    #: For each demographic: its users and members, and the `suggested` percentile, missing where the curves
    #: do not separate.
    demographics: pd.DataFrame
    #: For each demographic and percentile, of the users at or above it: their posts, how many of them say
    #: that they belong or do not, such posts per thousand of all, and the posts with a phrase that were
    #: `unjudged`, since the judge's reply was neither yes nor no. The judge reads a `share_read` of the users
    #: who write a phrase: the counts are those of that sample, and the rates are estimates for all.
    curves: pd.DataFrame
    overlap: pd.DataFrame


def validate(context: Context, paths: Sequence[Path], demographics: Mapping[str, Demographic]) -> Validation:
    for name, each in demographics.items():
        if not (each.affirmations and each.denials):
            raise FolkgraphError(f"{name!r} needs identities, or self_id_phrases and anti_self_id_phrases")
    with changing_splits(context.ws) as scratch, engine(scratch) as db:
        users = find_users(Dumps(context, db, paths), demographics)
        curves = {name: _curve(context, db, name, each) for name, each in users.items()}
    best = [
        separating_threshold(list(each["self_users"]), list(each["anti_users"])) for each in curves.values()
    ]
    suggested = pd.array([None if place is None else PERCENTILES[place] for place in best], "Int64")
    joined = pd.concat(curves.values(), ignore_index=True)
    return Validation(summary(users).assign(suggested=suggested), joined, overlap(users))


def _curve(context: Context, db: duckdb.DuckDBPyConnection, name: str, users: Users) -> pd.DataFrame:
    phrases = {"self": users.definition.affirmations, "anti": users.definition.denials}
    found, share = _posts_with_phrases(context, db, users, [*phrases["self"], *phrases["anti"]])
    judged = {kind: _identifications(context, found, own) for kind, own in phrases.items()}
    rows = []
    for percentile in PERCENTILES:
        above = users.above(percentile)
        posts = int(above["posts"].sum())
        row = {"demographic": name, "percentile": percentile, "users": len(above), "posts": posts}
        unjudged = 0
        for kind, everyones in judged.items():
            theirs = everyones[everyones["author"].isin(above.index)]
            meant = theirs["author"][theirs["verdict"] >= 0.5]
            # For each user, over their mean chattiness: so a rate for each post.
            row |= {f"{kind}_users": meant.nunique(), f"{kind}_rate": 1000 * len(meant) / share / posts}
            unjudged += int(theirs["verdict"].isna().sum())
        rows.append(row | {"unjudged": unjudged, "share_read": share})
    return pd.DataFrame(rows)


def _posts_with_phrases(
    context: Context, db: duckdb.DuckDBPyConnection, users: Users, phrases: list[str]
) -> tuple[pd.DataFrame, float]:
    """The `author` and `text` of such posts for a random sample of their authors, and the sample's share."""
    db.register("users", users.table.reset_index())
    # A pseudonym differs from one workspace to the next, so an author is drawn by the ids of their posts.
    found = db.execute(
        """WITH phrased AS (
               SELECT id, min(author) AS author, min(text) AS text FROM posts SEMI JOIN users USING (author)
               WHERE regexp_matches(text, $pattern) GROUP BY id),
           drawn AS (
               SELECT author, count(*) OVER () AS authors FROM phrased
               GROUP BY author ORDER BY md5(min(id)) LIMIT $most)
           SELECT author, text, authors FROM phrased JOIN drawn USING (author)""",
        {
            "pattern": phrase_pattern(phrases).replace(r"\b", ""),  # DuckDB's boundaries are those of ASCII
            "most": context.ws.settings.splits.validated_users,
        },
    ).df()
    return found, found["author"].nunique() / found["authors"].max() if len(found) else 1.0


def _identifications(context: Context, posts: pd.DataFrame, phrases: list[str]) -> pd.DataFrame:
    """The posts that hold one of the phrases, with the judge's `verdict` on whether the author means it."""
    pattern, judge = phrase_pattern(phrases), Judge(context.ws.settings, context.model_progress)
    posts = posts.loc[[bool(re.search(pattern, text)) for text in posts["text"]]]
    question, ask = ("identifies", judge.fingerprint, pattern), partial(identifies, judge, pattern)
    verdicts = cached_answers(context, "Verifying phrases", question, list(posts["text"]), ask, float, 256)
    require_verdicts(len(verdicts) - verdicts.count(None), len(verdicts))
    return posts.assign(verdict=np.array(verdicts, float))
