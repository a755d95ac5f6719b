"""Does group-ness find the right people? Their own words say (SPLITS!, section 3.3 and figure 3)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb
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
    #: `unjudged`, since the judge's reply was neither yes nor no.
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
    db.register("users", users.table.reset_index())
    affirmed, unclear = _identifications(context, db, users.definition.affirmations)
    denied, also_unclear = _identifications(context, db, users.definition.denials)
    said, unjudged = {"self": affirmed, "anti": denied}, unclear + also_unclear
    rows = []
    for percentile in PERCENTILES:
        above = users.above(percentile)
        posts = int(above["posts"].sum())
        row = {"demographic": name, "percentile": percentile, "users": len(above), "posts": posts}
        for kind, counts in said.items():
            theirs = [count for author, count in counts.items() if author in above.index]
            # For each user, over their mean chattiness: so a rate for each post.
            row |= {f"{kind}_users": len(theirs), f"{kind}_rate": 1000 * sum(theirs) / posts}
        rows.append(row | {"unjudged": sum(unjudged[author] for author in unjudged if author in above.index)})
    return pd.DataFrame(rows)


def _identifications(
    context: Context, db: duckdb.DuckDBPyConnection, phrases: list[str]
) -> tuple[Counter[str], Counter[str]]:
    """Each user's posts that hold one of the phrases and mean it, and those without a verdict."""
    pattern, judge = phrase_pattern(phrases), Judge(context.ws.settings, context.model_progress)
    found = db.execute(
        """SELECT min(author), min(text) FROM posts SEMI JOIN users USING (author)
           WHERE regexp_matches(text, ?) GROUP BY id""",
        [pattern.replace(r"\b", "")],  # DuckDB knows only the boundaries of ASCII words
    ).fetchall()
    question, texts = ("identifies", judge.fingerprint, pattern), [text for _, text in found]
    verdicts = cached_answers(
        context, "Verifying phrases", question, texts, partial(identifies, judge, pattern), float, 64
    )
    require_verdicts(len(verdicts) - verdicts.count(None), len(verdicts))
    judged = [(author, verdict) for (author, _), verdict in zip(found, verdicts, strict=True)]
    meant = Counter(author for author, verdict in judged if verdict and verdict >= 0.5)
    return meant, Counter(author for author, verdict in judged if verdict is None)
